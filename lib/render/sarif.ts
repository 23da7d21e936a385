// A verdict as SARIF 2.1.0, within what GitHub's code scanning accepts.

import { formatJson } from "../core/json.ts";
import { plural } from "../core/limits.ts";
import { join } from "../core/paths.ts";
import { utf8 } from "../core/text.ts";
import { VERSION } from "../core/version.ts";
import { MANIFEST } from "../evidence/record/model.ts";
import { type Row, shortPath } from "./row.ts";
import { coverageOf, rowsOf } from "./rows.ts";
import { headline, notesOf, signatureSentence, worstFirst } from "./summary.ts";
import { printable, printableJson, shorten } from "./text.ts";
import type { Item, Verdict } from "./verdict.ts";

/** GitHub keeps this many results of a run. */
const MAX_RESULTS = 5000;
const MAX_MESSAGE_LENGTH = 1000;

type Json = Record<string, unknown>;
type Family = Item["kind"] | "verify";

const FAMILIES: Readonly<Record<Family, { about: string; help: string }>> = {
  run: {
    about: "A named run's record was compared with the workspace as it is now.",
    help: "Mend what failed, or repeat the run. `waybill status` gives the command.",
  },
  evidence: {
    about:
      "An evidence record was compared with the workspace and the environment as they are now.",
    help:
      "Review what differs: the declared result does not cover it. If only settings differ, inspect from the intended shell.",
  },
  skill: {
    about: "What an agent skill can do was compared with its reviewed baseline.",
    help: "Review the line, and undo it if the skill should not have changed in this way.",
  },
  handoff: {
    about: "What a delegate was given, what the host delivered and what it claims were compared.",
    help:
      "Do not rely on the response where it has a gap. Have the work done, or the claim corrected.",
  },
  verify: {
    about: "Not everything could be searched, opened or listed.",
    help: "Settle the cause that the message names, and verify again.",
  },
};

type Finding = Row & { family: Family; file: string };

export async function sarif(report: Verdict): Promise<string> {
  const findings = findingsOf(report);
  const rules = new Map(findings.map((finding) => [ruleId(finding), describeRule(finding)]));
  const repeats = new Map<string, number>(), results: Json[] = [];
  for (const finding of findings) {
    const { subject, message, line = 1 } = finding;
    const text = printable(
      shorten(subject === undefined ? message : `${subject}: ${message}`, MAX_MESSAGE_LENGTH),
    );
    const uri = toUri(shortPath(finding.file, report.directory));
    const hash = await fingerprint(`${ruleId(finding)} ${uri} ${text}`);
    repeats.set(hash, (repeats.get(hash) ?? 0) + 1);
    results.push({
      ruleId: ruleId(finding),
      level: finding.level,
      // SARIF reads brackets as links and braces as placeholders.
      message: { text: text.replace(/[\\[\]]/g, "\\$&").replace(/[{}]/g, "$&$&") },
      locations: [{
        physicalLocation: {
          artifactLocation: { uri },
          region: { startLine: line, startColumn: 1, endLine: line, endColumn: 2 },
        },
      }],
      partialFingerprints: { primaryLocationLineHash: `${hash}:${repeats.get(hash)}` },
    });
  }
  return printableJson(formatJson({
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [{
      tool: { driver: { name: "waybill", version: VERSION, rules: [...rules.values()] } },
      invocations: [{ executionSuccessful: report.status !== "incomplete" }],
      results,
      properties: {
        status: report.status,
        items: report.items.map((item) => ({
          kind: item.kind,
          path: item.path,
          status: item.status,
          summary: headline(item),
          ...coverageOf(item).length > 0 && { coverage: Object.fromEntries(coverageOf(item)) },
        })),
        notes: notesOf(report),
        packs: report.packs.map((pack) => `${pack.path}: ${signatureSentence(pack)}`),
      },
    }],
  }));
}

/** GitHub shows no result without a location, so one that has no file points at its item. */
function findingsOf({ items, reasons }: Verdict): Finding[] {
  const general = (rule: string, message: string): Finding => ({
    family: "verify",
    rule,
    level: "error",
    message,
    file: ".",
  });
  const all = [
    ...reasons.map((reason) => general("incomplete", reason)),
    ...worstFirst(items).flatMap((item) => {
      const own = item.kind === "evidence"
        ? join(item.path, MANIFEST)
        : item.kind === "run"
        ? item.file
        : item.path;
      return rowsOf(item, Infinity)
        .map((row): Finding => ({ ...row, family: item.kind, file: row.file ?? own }));
    }),
  ];
  if (all.length <= MAX_RESULTS) return all;
  const rest = plural(all.length - MAX_RESULTS + 1, "more finding");
  return [
    general("more-findings", `There are ${rest}, which --json lists.`),
    ...all.slice(0, MAX_RESULTS - 1),
  ];
}

function ruleId({ family, rule }: Finding): string {
  return `${family}/${rule}`;
}

function describeRule(finding: Finding): Json {
  const { about, help } = FAMILIES[finding.family];
  const title = `waybill ${finding.family}: ${finding.rule.replaceAll("-", " ")}`;
  return {
    id: ruleId(finding),
    shortDescription: { text: finding.about ?? title },
    fullDescription: { text: finding.about ?? about },
    help: { text: help },
  };
}

function toUri(path: string): string {
  const encoded = path.toWellFormed().split("/").map(encodeURIComponent).join("/");
  return path.startsWith("/") ? `file://${encoded}` : encoded;
}

async function fingerprint(text: string): Promise<string> {
  const digest = await crypto.subtle.digest("SHA-256", utf8(text) as BufferSource);
  return new DataView(digest).getBigUint64(0).toString(16).padStart(16, "0");
}
