// Runs the evidence commands. Each imports its own code, as they run around every test run.

import type { Host } from "../../core/host.ts";
import { formatJson } from "../../core/json.ts";
import type { BeginOptions } from "../../evidence/begin.ts";
import type { FinishOptions } from "../../evidence/finish.ts";
import type { InspectOptions } from "../../evidence/inspect.ts";
import type { EvidenceReport } from "../../evidence/judge/report.ts";
import type { TestsOptions } from "../../evidence/tests.ts";
import { printableJson } from "../../render/text.ts";
import type { Outcome } from "../command.ts";

const EXIT_CODES = { open: 0, consistent: 0, changed: 1, incomplete: 2 } as const;
const TESTS_EXIT_CODES = { "no-failures": 0, failures: 1, inconclusive: 2 } as const;

/** @param writer The command, if it is one that writes. */
function outcome(report: EvidenceReport, folder: string, writer?: string): Outcome {
  const wasRefused = report.observed.started_at === undefined;
  return {
    exitCode: EXIT_CODES[report.record_status],
    data: report,
    async render(_format, style) {
      const { evidenceText, refusalText } = await import("../../render/evidence/text.ts");
      return writer && wasRefused
        ? refusalText(report, writer, style)
        : evidenceText(report, folder, style);
    },
  };
}

export async function begin(host: Host, options: BeginOptions): Promise<Outcome> {
  const { begin } = await import("../../evidence/begin.ts");
  return outcome(await begin(host, options), options.output, "begin");
}

export async function finish(host: Host, options: FinishOptions): Promise<Outcome> {
  const { finish } = await import("../../evidence/finish.ts");
  return outcome(await finish(host, options), options.record, "finish");
}

export async function inspect(host: Host, options: InspectOptions): Promise<Outcome> {
  const { inspect } = await import("../../evidence/inspect.ts");
  return outcome(await inspect(host, options), options.record);
}

export async function tests(host: Host, options: TestsOptions): Promise<Outcome> {
  const report = await (await import("../../evidence/tests.ts")).tests(host, options);
  return {
    exitCode: TESTS_EXIT_CODES[report.tests_status],
    data: report,
    render: async (_format, style) =>
      (await import("../../render/evidence/text.ts")).testsText(report, options.record, style),
  };
}

export async function exportRecord(
  host: Host,
  options: { record: string; format?: string },
): Promise<Outcome> {
  if (options.format === "repos") {
    const repos = (await import("../../evidence/git/repos.ts")).exportRepos(host, options);
    const { reposYaml } = await import("../../render/checkouts.ts");
    return { exitCode: 0, data: repos, render: () => reposYaml(repos) };
  }
  const statement = (await import("../../evidence/export.ts")).exportStatement(host, options);
  return { exitCode: 0, data: statement, render: () => printableJson(formatJson(statement)) };
}
