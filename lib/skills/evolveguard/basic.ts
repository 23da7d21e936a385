// The basic surface. Its rules are crude, and are kept exactly so that evolveguard agrees.

import { lineAt } from "../../core/text.ts";
import { DEFAULT_SCOPE, type Document, type Frontmatter } from "../sources/frontmatter.ts";
import type { BasicEntry } from "../types.ts";

const NETWORK =
  /\b(?:fetch|axios|https?\.request|requests\.(?:get|post|put|delete)|urllib\.request|urlopen|socket\.socket|curl|wget)\b/i;
const WRITE =
  /\b(?:fs\.(?:writeFile|writeFileSync|appendFile|unlink)|os\.(?:remove|rmdir)|shutil\.rmtree)\b|>\s*\/|rm\s+-rf/i;

/** Each gives the offset of its first match, or -1. */
const INFERRED: readonly [tool: string, search: (text: string) => number][] = [
  ["network.fetch", (text) => text.search(NETWORK)],
  ["fs.write", (text) => {
    const offsets = [text.search(WRITE), searchOpenForWriting(text)].filter((at) => at >= 0);
    return offsets.length > 0 ? Math.min(...offsets) : -1;
  }],
];

function searchOpenForWriting(text: string): number {
  for (const call of text.matchAll(/open\([^)]*/gi)) {
    if (/['"]w\b/i.test(call[0])) return call.index;
  }
  return -1;
}

/** What `network` and `filesystem` grant, each with the line that says so. */
export function declaredAccess(
  { network, filesystem, scope }: Frontmatter,
): { tool: string; scope?: string; line: number }[] {
  const tools = filesystem?.value === "read-write"
    ? ["fs.read", "fs.write"]
    : filesystem?.value === "read-only"
    ? ["fs.read"]
    : [];
  const place = { scope: scope?.value ?? DEFAULT_SCOPE, line: (scope ?? filesystem)?.line ?? 1 };
  return [
    ...network?.value ? [{ tool: "network.fetch", line: network.line }] : [],
    ...tools.map((tool) => ({ tool, ...place })),
  ];
}

export function basicSurface(
  { frontmatter, body }: Document,
  hooks: readonly { file: string; text: string }[],
): BasicEntry[] {
  const entries = new Map<string, BasicEntry>();
  for (const tool of frontmatter.listedTools) entries.set(tool, { tool, source: "declared" });
  for (const { tool, scope } of declaredAccess(frontmatter)) {
    entries.set(tool, { tool, source: "declared", ...scope === undefined ? {} : { scope } });
  }
  for (const [tool, search] of INFERRED) {
    if (entries.has(tool)) continue;
    const evidence = [{ file: "(body)", text: body }, ...hooks].flatMap(({ file, text }) => {
      const at = search(text);
      return at < 0 ? [] : [{ file, line: lineAt(text, at) }];
    });
    if (evidence.length > 0) entries.set(tool, { tool, source: "inferred", evidence });
  }
  return [...entries.values()];
}
