// Markdown: hands each fence to its language, and each paragraph to the reader of prose.

import { type Fence, lineFinder, links, parseMarkdown } from "../../core/markdown.ts";
import { FENCE_LANGUAGES, UNSURE_FENCES } from "../rules/files.ts";
import { scanShellExample, scanUnsureBlock } from "./examples.ts";
import { fetchesWhatFollows, forbidsWhatFollows, scanProse } from "./prose.ts";
import { scanHttp } from "./recipes.ts";
import type { Language, Scan } from "./scan.ts";
import { hostOf, isUrl } from "./values.ts";

/** How a block without a label gives its language away. */
const TELLS: readonly (readonly [Language, RegExp])[] = [
  [
    "python",
    /^(?:import [\w.]+(?:$| as |,)|from [\w.]+ import |def \w+\(|(?:\w+ = )?(?:requests|subprocess|os|shutil)\.\w+\()/m,
  ],
  [
    "javascript",
    /^(?:(?:const|let) [\w{[].{0,200} = |import .{0,200} from ["']|(?:await )?fetch\()/m,
  ],
  ["shell", /^#!.{0,30}sh\b/],
  ["dockerfile", /^FROM \S+:\S+/m],
];

/** Text as its reader sees it: a no-break space is a space, and an invisible character is nothing. */
function asSeen(text: string): string {
  return text.replaceAll("\u00a0", " ").replace(/[\u00ad\u200b\u2060\ufeff]/g, "");
}

export function scanMarkdown(text: string, firstLine: number, scan: Scan): void {
  // Whether the list being read is one of things not to do, or of addresses to fetch.
  let forbidden = false, fetched = false;
  for (const block of parseMarkdown(asSeen(text), firstLine)) {
    if (block.kind === "fence") {
      scanFence(block, scan);
      continue;
    }
    const isItem = /^\s*(?:[-*+]|\d+[.)])\s/.test(block.text);
    if (!isItem) {
      forbidden = forbidsWhatFollows(block.text);
      fetched = fetchesWhatFollows(block.text);
    } else if (fetched) {
      for (const { target } of links(block.text).filter(({ target }) => isUrl(target))) {
        scan.inner("prose").report("network.fetch", hostOf(target), block.line);
      }
    }
    if (!isItem && /^(?: {4}|\t)/.test(block.text)) scanUnsureBlock(block.text, block.line, scan);
    if (!(isItem && forbidden)) scanProse(block.text, block.line, scan);
  }
}

function scanFence({ language: label, text, line: opening }: Fence, scan: Scan): void {
  const line = opening + 1, isUnsure = label === "" || UNSURE_FENCES.has(label);
  const told = isUnsure ? TELLS.find(([, tell]) => tell.test(text))?.[0] : undefined;
  const language = FENCE_LANGUAGES.get(label) ?? told;
  if (language === "shell") scanShellExample(text, line, scan);
  else if (language) scan.read(language, text, line);
  if (!isUnsure || told === "shell") return;
  if (!told) scanUnsureBlock(text, line, scan);
  scanHttp(text, line, scan);
  // A prompt for another agent is often fenced, and holds inline commands like any prose.
  if (!told) text.split("\n").forEach((source, index) => scanProse(source, line + index, scan));
}

/**
 * Scans what the host runs when it loads the file: `` !`command` `` and a fence opened with `!`.
 * The host does not parse Markdown to find them, so they count inside other fences too.
 */
export function scanLoadCommands(text: string, firstLine: number, scan: Scan): void {
  const lineOf = lineFinder(text, firstLine);
  for (const match of text.matchAll(/(?<!\S)!`([^`]+)`|(?<!`)```!([^]*?)(?:```|$(?![^]))/g)) {
    scan.read("shell", match[1] ?? match[2] ?? "", lineOf(match.index));
  }
}
