// Runs the evidence commands. Each imports its own code, as they run around every test run.

import type { Host } from "../../core/host.ts";
import { formatJson } from "../../core/json.ts";
import type { EvidenceReport } from "../../evidence/judge/report.ts";
import * as evidence from "../../project/evidence.ts";
import { printableJson } from "../../render/text.ts";
import type { Outcome } from "../command.ts";

const EXIT_CODES = { open: 0, consistent: 0, changed: 1, incomplete: 2 } as const;
const TESTS_EXIT_CODES = { "no-failures": 0, failures: 1, inconclusive: 2 } as const;

/**
 * @param given The record's folder, if the command line names it.
 * @param writer The command, if it is one that writes.
 */
function outcome(
  report: EvidenceReport & evidence.Located,
  given?: string,
  writer?: string,
): Outcome {
  const wasRefused = report.observed.started_at === undefined, folder = folderOf(report, given);
  const exitCode = EXIT_CODES[report.record_status];
  return {
    exitCode,
    data: report,
    async render(_format, style) {
      if (writer && report.run !== undefined && exitCode === 0) {
        return (await import("../../render/project/cycle_text.ts")).cycleText(
          report,
          folder,
          style,
        );
      }
      const { evidenceText, refusalText } = await import("../../render/evidence/text.ts");
      return writer && wasRefused
        ? refusalText(report, writer, style)
        : evidenceText(report, folder, style);
    },
  };
}

function folderOf({ record }: evidence.Located, given: string | undefined): string {
  return record ?? given ?? "the run";
}

export async function begin(host: Host, options: evidence.BeginRunOptions): Promise<Outcome> {
  return outcome(await evidence.begin(host, options), options.output, "begin");
}

export async function finish(host: Host, options: evidence.FinishRunOptions): Promise<Outcome> {
  return outcome(await evidence.finish(host, options), options.record, "finish");
}

export async function inspect(host: Host, options: evidence.InspectRunOptions): Promise<Outcome> {
  return outcome(await evidence.inspect(host, options), options.record);
}

export async function tests(host: Host, options: evidence.TestsRunOptions): Promise<Outcome> {
  const report = await evidence.tests(host, options), folder = folderOf(report, options.record);
  return {
    exitCode: TESTS_EXIT_CODES[report.tests_status],
    data: report,
    render: async (_format, style) =>
      (await import("../../render/evidence/text.ts")).testsText(report, folder, style),
  };
}

export async function exportRecord(
  host: Host,
  { format, ...where }: evidence.Located & { format?: string },
): Promise<Outcome> {
  const options = { record: await evidence.recordToExport(host, where) };
  if (format === "repos") {
    const repos = (await import("../../evidence/git/repos.ts")).exportRepos(host, options);
    const { reposYaml } = await import("../../render/checkouts.ts");
    return { exitCode: 0, data: repos, render: () => reposYaml(repos) };
  }
  const statement = (await import("../../evidence/export.ts")).exportStatement(host, options);
  return { exitCode: 0, data: statement, render: () => printableJson(formatJson(statement)) };
}
