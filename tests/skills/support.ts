// Skills written to a scratch folder, and what waybill makes of them, in few words.

import { createHost } from "../../lib/host/host.ts";
import { describe } from "../../lib/skills/capability.ts";
import { diffSkill } from "../../lib/skills/diff.ts";
import { changesOf, reportsIn } from "../../lib/skills/verdict.ts";
import { shownSubcommands } from "../../lib/skills/scan/shell/examples.ts";
import { startScan } from "../../lib/skills/scan/languages.ts";

export const host = await createHost();

export const skill = (front = "", body = "Hello.") => `---\nname: a\n${front}\n---\n${body}\n`;
export const fence = (label, code) => `\`\`\`${label}\n${code}\n\`\`\``;

/** What scanning text finds. Markdown is read as an example, and all else as a script. */
export function findings(language, text) {
  const found = [], collect = (finding) => found.push(finding);
  const strength = language === "markdown" ? "example" : "script";
  const subcommands = new Set(shownSubcommands(text));
  startScan({ path: "x", strength, localNames: new Set(), subcommands, collect }).read(
    language,
    text,
    1,
  );
  return found;
}

/** The distinct details that scanning finds for one tool. */
export function details(language, text, tool) {
  const found = findings(language, text).filter((finding) => finding.tool === tool);
  return [...new Set(found.map(({ detail }) => detail))];
}

let written = 0;

/** Writes the text of `main`, or a map of files, into a new folder. Returns the path of `main`. */
export function put(s, files, main = "SKILL.md") {
  const folder = `side ${written++}`;
  const all = typeof files === "string" ? { [main]: files } : { [main]: skill(), ...files };
  for (const [name, content] of Object.entries(all)) s.write(`${folder}/${name}`, content);
  return s.path(`${folder}/${main}`);
}

/** An edit's changes as `+name` or `-name`, and its exit codes: plain, narrowing allowed, strict. */
export function outcome(s, before, after, main?) {
  const sides = { old: put(s, before, main), new: put(s, after, main) };
  const reports = [{}, { allowNarrowing: true }, { strict: true }]
    .map((policy) => diffSkill(host, { ...sides, ...policy }));
  const changes = changesOf(reports[0]).map((change) =>
    (change.direction === "widened" ? "+" : "-") + describe(change).replace(/ sha256:.*/, "")
  );
  return { changes, exits: reports.map(({ exitCode }) => exitCode).join("") };
}

/** Writes a map of files into a folder of the scratch, and returns the folder's path. */
export function tree(s, folder, files) {
  for (const [name, content] of Object.entries(files)) {
    if (content === null) s.remove(`${folder}/${name}`);
    else {s.write(
        `${folder}/${name}`,
        typeof content === "string" ? content : JSON.stringify(content),
      );}
  }
  return s.path(folder);
}

/** A folder report in few words: its verdict, its exit code, and the code of each change and line. */
export function gist(report) {
  const reports = reportsIn(report);
  return [
    `${report.verdict} ${report.exitCode}`,
    ...reports.flatMap(changesOf).map((change) => `${change.code}: ${describe(change)}`),
    ...[..."skills" in report ? [report] : [], ...reports].flatMap(({ review }) => review)
      .map(({ code, file, line }) => `${code} ${file.split("/").at(-1)}${line ? `:${line}` : ""}`),
  ];
}
