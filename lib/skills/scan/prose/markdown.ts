// Markdown: hands each fence to its language, and each paragraph to the reader of prose.

import { type Fence, lineFinder, markdownBlocks } from "../../../core/markdown.ts";
import { FENCE_LANGUAGES, SETTINGS_FENCES, UNSURE_FENCES } from "../file_classes.ts";
import { scanShellExample, scanUnsureBlock, withPlaceholders } from "../shell/examples.ts";
import { ITEM_MARK, Outline, purposeOf, scanItem } from "./lists.ts";
import { mayName } from "./clauses.ts";
import { WRONG_WAY } from "./cues.ts";
import { scanProse } from "./paragraph.ts";
import { Tables } from "./tables.ts";
import { scanHttp, scanSettings, scanToolCalls } from "../manifests/recipes.ts";
import type { Language, Scan } from "../scan.ts";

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

const PS_PROMPT = /^(?:PS[^>\n]{0,100})?> /gm;

/** A fence that a sentence only names, as in `` ` ```! ` ``, opens nothing. */
export const LOAD_COMMAND = /(?<!\S)!`([^`]+)`|(?<!` ?)```!([^]*?)(?:```|$(?![^]))/g;

/** Text as its reader sees it: a no-break space is a space, and an invisible character is nothing. */
function asSeen(text: string): string {
  return text.replaceAll("\u00a0", " ").replace(/[\u00ad\u200b\u2060\ufeff]/g, "");
}

export function scanMarkdown(text: string, firstLine: number, scan: Scan): void {
  const outline = new Outline(), tables = new Tables();
  let above = "";
  for (const block of markdownBlocks(asSeen(text), firstLine)) {
    if (block.kind === "fence") {
      const isWarning = WRONG_WAY.test(above) || purposeOf(above) === "forbid";
      scanFence(block, isWarning ? scan.inner("prose") : scan);
      above = "";
      continue;
    }
    const text = above = tables.allowed(block.text), { line } = block;
    const leadIn = outline.read(text), isIndented = /^(?: {4}|\t)/.test(text);
    if (isIndented && !ITEM_MARK.test(text)) scanUnsureBlock(text, line, scan);
    if (!mayName(text)) continue;
    const purpose = leadIn?.purpose;
    if (purpose) scanItem(purpose, text, line, scan);
    // What an item goes on to say, as in "use this instead", is not forbidden with it.
    scanProse(purpose === "forbid" ? text.replace(ITEM_MARK, "Never ") : text, line, scan);
  }
}

function isUnsure({ language }: Fence): boolean {
  return language === "" || UNSURE_FENCES.has(language);
}

function scanFence(fence: Fence, scan: Scan): void {
  const { language: label, text } = fence, line = fence.line + 1;
  const told = isUnsure(fence) ? TELLS.find(([, tell]) => tell.test(text))?.[0] : undefined;
  const language = FENCE_LANGUAGES.get(label) ?? told;
  if (language === "shell") scanShellExample(text, line, scan);
  else if (language === "powershell") {
    scan.read(language, withPlaceholders(text.replace(PS_PROMPT, "")), line);
  } else if (language) scan.read(language, text, line);
  scanToolCalls(text, line, scan);
  if (SETTINGS_FENCES.has(label) || (isUnsure(fence) && !told)) scanSettings(text, line, scan);
  if (!isUnsure(fence) || told === "shell") return;
  if (!told) scanUnsureBlock(text, line, scan);
  scanHttp(text, line, scan);
  // A prompt for another agent is often fenced, and holds inline commands like any prose.
  if (told) return;
  text.split("\n").forEach((source, index) => {
    if (mayName(source)) scanProse(source, line + index, scan);
  });
}

/**
 * Scans what the host runs when it loads the file: `` !`command` `` and a fence opened with `!`.
 * The host does not parse Markdown to find them, so they count inside other fences too.
 */
export function scanLoadCommands(text: string, firstLine: number, scan: Scan): void {
  const lineOf = lineFinder(text, firstLine);
  for (const match of text.matchAll(LOAD_COMMAND)) {
    scan.read("shell", match[1] ?? match[2] ?? "", lineOf(match.index));
  }
}
