// Folders of configuration, and what waybill makes of them, in few words.

import { describe } from "../../../lib/skills/capability.ts";
import { diffSkill } from "../../../lib/skills/diff.ts";
import { scanSkill } from "../../../lib/skills/inventory.ts";
import { changesOf, reportsIn, widens } from "../../../lib/skills/verdict.ts";
import { host } from "../support.ts";

export const PLUGIN = { ".claude-plugin/plugin.json": { name: "notes" } };
export const sh = (code) => `#!/bin/sh\n${code}\n`;
export const hook = (command, more = {}, event = "Stop") => ({
  hooks: { [event]: [{ hooks: [{ type: "command", command, ...more }] }] },
});

let written = 0;

/** Writes files into a new folder, objects as JSON, and returns its path. `null` writes nothing. */
export function folder(s, files) {
  const name = `folder ${written++}`;
  s.write(`${name}/README.md`, "");
  for (const [file, content] of Object.entries(files)) {
    const isRaw = typeof content === "string" || content instanceof Uint8Array;
    if (content !== null) {
      s.write(`${name}/${file}`, isRaw ? content : JSON.stringify(content, null, 1));
    }
  }
  return s.path(name);
}

export const scan = (s, files, options = {}) =>
  scanSkill(host, { path: folder(s, files), ...options });

/** The capabilities of a folder's units. */
export function listed(s, files) {
  const { config, errors } = scan(s, files);
  if (errors) throw new Error(errors[0].error.message);
  return config.flatMap(({ capabilities }) => capabilities.map(describe));
}

/** Compares two folders. `after` holds only the files that differ. */
export function compare(s, before, after) {
  const sides = { old: folder(s, before), new: folder(s, { ...before, ...after }) };
  const report = diffSkill(host, { ...sides, allowNarrowing: true });
  if (report.errors) throw new Error(report.errors[0].error.message);
  const reports = reportsIn(report);
  return {
    verdict: report.verdict,
    gains: reports.flatMap(changesOf).filter(widens).map(describe).sort(),
    toRead: reports.flatMap(({ review }) => review.map(({ message }) => message)),
    notes: reports.flatMap(({ notes }) => notes),
  };
}
