// Frontmatter as its author meant it, which is how a host that forgives mistakes reads it.

import { attempt, quote, WaybillError } from "../../../core/errors.ts";
import { malformed } from "../../../core/json.ts";
import type { Placed, TreeNode } from "../../../core/tree.ts";
import { parseYaml } from "../../../core/yaml/parse.ts";
import { needsQuotes, withoutTabs } from "./claude_reading.ts";

const SHARED_KEYS = "name|tools|network|filesystem|scope|hooks";
const GRANTING_KEYS = "(?:dis)?allowed-?tools|mcpServers|permissionMode|permission";
/** evolveguard's keys, which may not be repeated. */
const SHARED_KEY = new RegExp(`^(?:${SHARED_KEYS})$`, "i");
/** The keys whose structure matters, so that a broken value cannot be taken as text. */
const STRUCTURED_KEY = new RegExp(`^(?:${SHARED_KEYS}|${GRANTING_KEYS})$`, "i");
/** Such a key that is wrongly indented or lacks its space. It must not vanish into some text. */
const MISPLACED_KEY = new RegExp(`^\\s*(?:${SHARED_KEYS}|${GRANTING_KEYS}):`);
const TOP_LEVEL_KEY = /^["']?([\w-]+)["']?[ \t]*:(?=\s|$)/;

export interface MeantReading {
  root: TreeNode;
  /** The mistakes that were forgiven. */
  slips: Placed[];
}

/** One key at the top level, with the lines up to the next. */
interface Section {
  key?: string;
  lines: string[];
  line: number;
}

export function readAsMeant(yaml: string, path: string, line: number): MeantReading {
  // Text that was pasted from a web page has no-break spaces.
  const text = yaml.replaceAll("\u00a0", " "),
    root = attempt(() => parseYaml(text, path, { line }));
  if (!(root instanceof WaybillError)) return { root, slips: [] };
  if (root.code === "limit-exceeded") throw root;
  const entries = new Map<string, TreeNode>(), slips: Placed[] = [];
  for (const section of sectionsOf(withoutTabs(text), line)) {
    const { key, lines, line } = section;
    const parsed = attempt(() => parseYaml(lines.join("\n"), path, { line }));
    if (key === undefined) {
      if (lines.some((text) => /^\s*[^\s#]/.test(text))) throw root;
      continue;
    }
    if (entries.has(key)) {
      const problem = `duplicate key ${quote(key)}`, remedy = "Keep one of the two";
      if (SHARED_KEY.test(key)) throw malformed({ path, line, remedy }, problem);
      slips.push({ line, value: `${problem}; the last one counts` });
    }
    if (parsed instanceof WaybillError) {
      entries.set(key, asText(key, section, parsed));
      slips.push({ line, value: `the value of ${key} is not valid YAML; it was read as text` });
    } else if (parsed.kind === "map") parsed.entries.forEach((node, key) => entries.set(key, node));
  }
  return { root: { kind: "map", entries, line }, slips };
}

function sectionsOf(yaml: string, firstLine: number): Section[] {
  const sections: Section[] = [{ lines: [], line: firstLine }];
  yaml.split("\n").forEach((text, index) => {
    const key = TOP_LEVEL_KEY.exec(text)?.[1];
    if (key === undefined) sections.at(-1)?.lines.push(text);
    else sections.push({ key, lines: [text], line: firstLine + index });
  });
  return sections;
}

/** A value that does not parse, as text. Where that could hide a grant, `error` is thrown. */
function asText(key: string, { lines, line }: Section, error: WaybillError): TreeNode {
  const [first = "", ...rest] = lines.filter((text) => !/^(?:#|\s*$)/.test(text));
  const text = [first.replace(TOP_LEVEL_KEY, ""), ...rest].join("\n").trim();
  const isUnclosedQuote = /^["']/.test(text) && text.lastIndexOf(text.charAt(0)) === 0 &&
    !needsQuotes(text);
  const hidesStructure = STRUCTURED_KEY.test(key)
    ? rest.length > 0 || (SHARED_KEY.test(key) && /^[[{"']/.test(text))
    : key !== "metadata" && rest.some((text) => MISPLACED_KEY.test(text));
  if (isUnclosedQuote || hidesStructure) throw error;
  return { kind: "scalar", text, plain: false, line };
}
