// Formats that wrap shell commands or requests: Dockerfiles, Makefiles, CI steps and HTTP.

import { detailOf } from "../../capability.ts";
import { reportIfEndpoint, reportIfPlainlySecret, reportRequest, reportUse } from "../report.ts";
import { scanInlineCommand } from "../shell/examples.ts";
import type { Scan } from "../scan.ts";
import { reportExpandedSecrets } from "../shell/script.ts";
import { HOLE, hostOf, isPinned, isUrl, withHoles } from "../../details.ts";

const REQUEST = /^\s*(?:(?:GET|POST|PUT|PATCH|DELETE|HEAD) +(?=https?:)|Host: *)(\S+)/;
/** A call of a host's tool that opens an address: `browser_navigate({ url: "…" })`. */
const TOOL_CALL =
  /^\s*[\w.-]{0,100}(?:navigate|fetch|goto|scrape)\w{0,30}[(: ][^\n]{0,40}?(https?:\/\/[^\s"')]+)/i;
const HOST_TOOL =
  /^[\s\w=]{0,60}\b(Bash|Write|Edit)\((?:\{? ?\w{1,20} ?[=:] ?)?f?(["'])((?:\\.|(?!\2).){1,1000})\2/;
const SETTING = /^\s*(?:- )?["']?([A-Z][A-Z\d_]{1,99})["']? ?[=:] ?["']?([^\s"']*)/;
const STEP =
  /^(\s*(?:- +)?)(run|script|before_script|after_script|commands?|shell|cmd|\w{1,30}(?:Cmd|Command|_cmd|_command)|uses|image|prompt): *(.*)$/;

/** Lines joined where a backslash continues them, each with the number of its first. */
function logicalLines(text: string, firstLine: number): { text: string; line: number }[] {
  let line = firstLine;
  return text.split(/(?<!\\)\n/).map((joined) => {
    const start = line;
    line += joined.split("\n").length;
    return { text: joined, line: start };
  });
}

/** `["npm", "start"]` as a command line. */
function unlisted(command: string): string {
  return /^\[ *["']/.test(command)
    ? command.trim().slice(1, -1).replace(/(["']), */g, "$1 ")
    : command;
}

/** A container image or a CI action, and the registry that it names. */
function reportImage(reference: string, line: number, scan: Scan): void {
  if (/\.(?:png|jpe?g|gif|svg|webp|nii|gz|tiff?)$/i.test(reference)) return;
  const name = detailOf("package.install", withHoles(reference));
  if (name) scan.report("package.install", name, line, isPinned(withHoles(reference)));
  if (/^[^/.]+\.[^/]+\//.test(reference)) scan.report("network.fetch", hostOf(reference), line);
}

export function scanDockerfile(text: string, firstLine: number, scan: Scan): void {
  const stages = new Set(["scratch"]);
  const uncommented = text.replace(/^[ \t]+#.*$/gm, "\\");
  for (const { text: statement, line } of logicalLines(uncommented, firstLine)) {
    const [, keyword, rest = ""] = /^\s*([A-Z]+)\s(?:\s*--\S+){0,20}\s*(.*)$/s.exec(statement) ??
      [];
    const [operand = "", , stage] = rest.split(/\s+/);
    if (keyword === "RUN" || keyword === "CMD" || keyword === "ENTRYPOINT") {
      scan.read("shell", unlisted(rest), line);
    } else if (keyword === "ADD" && isUrl(operand)) {
      scan.report("network.fetch", hostOf(operand), line);
    } else if (keyword === "FROM") {
      if (!stages.has(operand)) reportImage(operand, line, scan);
      if (stage) stages.add(stage);
    }
  }
}

export function scanMakefile(text: string, firstLine: number, scan: Scan): void {
  for (const { text: statement, line } of logicalLines(text, firstLine)) {
    const recipe = /^(?:\t| {2,})[@+-]*(.*)$/s.exec(statement)?.[1];
    const expand = (whole: string): string => whole === "$$" ? "$" : HOLE;
    if (recipe) {
      scan.read("shell", recipe.replace(/\$(?:\$|\([^()]{0,200}\)|[@<^])/g, expand), line);
    }
  }
}

/** The steps of a workflow or a Compose file. Such YAML is often a fragment, so it is read by line. */
export function scanYaml(text: string, firstLine: number, scan: Scan): void {
  const lines = text.split("\n"), hasServers = /\bmcp/i.test(text);
  lines.forEach((source, index) => {
    if (/^\s*#/.test(source)) return;
    if (source.includes("$")) reportExpandedSecrets(source, firstLine + index, scan);
    const [, key, url] = /^\s*(?:- )?(url|repo): *["']?(https?:[^\s"']+)/.exec(source) ?? [];
    if (url && key === "repo") reportUse(scan, "package.install", url, firstLine + index);
    else if (url && hasServers) {
      scan.report("network.fetch", hostOf(withHoles(url)), firstLine + index);
    }
  });
  for (let index = 0; index < lines.length; index++) {
    const [, margin = "", key, value = ""] = STEP.exec(lines[index] ?? "") ?? [];
    if (!key) continue;
    const line = firstLine + index;
    if (key === "uses" || key === "image") {
      reportImage(unquoted(value), line, scan);
      continue;
    }
    if (key === "prompt") {
      const below = linesBelow(lines, index, margin.length, false);
      scan.read("markdown", [value, ...below.map((text) => text.trimStart())].join("\n"), line);
      index += below.length;
      continue;
    }
    const isList = !value && /^\s*- [^:]*(?:$|:\S)/.test(lines[index + 1] ?? "");
    if (!isList && !/^[|>][-+]?\s*$/.test(value)) {
      readStep(unlisted(unquoted(value)), line, scan);
      continue;
    }
    const below = linesBelow(lines, index, margin.length, isList);
    // Under `command`, a list is one program and its arguments.
    const isOneCommand = value.startsWith(">") || (isList && key === "command");
    readStep(below.join(isOneCommand ? " \\\n" : "\n"), line + 1, scan);
    index += below.length;
  }
}

/** The lines of the block scalar, or the items of the list, under the key on line `at`. */
function linesBelow(
  lines: readonly string[],
  at: number,
  margin: number,
  isList: boolean,
): string[] {
  const below: string[] = [];
  for (let next; (next = lines[++at]) !== undefined;) {
    const indent = next.search(/\S/), isItem = isList && indent === margin && next[indent] === "-";
    if (indent >= 0 && indent <= margin && !isItem) break;
    below.push(isList ? unquoted(next.replace(/^\s*- +(?:[|>]-?$)?/, "")) : next);
  }
  return below;
}

function unquoted(value: string): string {
  return value.trim().replace(/^(["'])(.*)\1$/, "$2");
}

function readStep(command: string, line: number, scan: Scan): void {
  // `actions/github-script` takes JavaScript under the same key.
  const language = /^[ \t]*(?:const|await|github\.rest)\b/m.test(command) ? "javascript" : "shell";
  scan.read(language, command.replace(/\$?\{\{[^{}\n]{0,200}\}\}/g, HOLE), line);
}

/** Calls of the host's own tools, as prompts spell them out: `Bash("make")`, `Write("a.md")`. */
export function scanToolCalls(text: string, firstLine: number, scan: Scan): void {
  if (!/(?:Bash|Write|Edit)\(/.test(text)) return;
  text.split("\n").forEach((source, index) => {
    const [, tool, , given = ""] = HOST_TOOL.exec(source) ?? [], line = firstLine + index;
    if (tool === "Bash") scanInlineCommand(given.replaceAll('\\"', '"'), line, scan);
    else if (tool) reportUse(scan, "fs.write", withHoles(given), line);
  });
}

/** The variables that a configuration file sets. Their upper case tells them from other keys. */
export function scanSettings(text: string, firstLine: number, scan: Scan): void {
  text.split("\n").forEach((source, index) => {
    const [, name, value = ""] = SETTING.exec(source) ?? [];
    if (!name) return;
    reportIfPlainlySecret(scan, name, firstLine + index);
    reportIfEndpoint(scan, name, withHoles(value), firstLine + index);
  });
}

export function scanHttp(text: string, firstLine: number, scan: Scan): void {
  text.split("\n").forEach((line, index) => {
    const address = (REQUEST.exec(line) ?? TOOL_CALL.exec(line))?.[1];
    if (address) reportRequest(scan, line.trimStart(), withHoles(address), firstLine + index);
  });
}
