import type { Host } from "../../core/host.ts";
import { renderVerify } from "../../render/formats.ts";
import { skillComment } from "../../render/markdown.ts";
import { renderSkillReport } from "../../render/skills/report_text.ts";
import {
  renderSkillApproval,
  renderSkillRecord,
  renderSkillScan,
} from "../../render/skills/text.ts";
import { approveSkill, type ApproveSkillOptions } from "../../skills/approve.ts";
import { checkSkill, type CheckSkillOptions, readSkillReport } from "../../skills/check.ts";
import { type DiffSkillOptions, diffVersions } from "../../skills/diff_revisions.ts";
import { type ScanSkillOptions, scanSkillOrArchive } from "../../skills/inventory.ts";
import { recordSkill, type RecordSkillOptions } from "../../skills/record.ts";
import { REPORT_NAME } from "../../skills/store/files.ts";
import type { SkillFolderReport, SkillReport } from "../../skills/types.ts";
import { skillItem, summarize } from "../../verify/report.ts";
import type { Outcome } from "../command.ts";

export function record(host: Host, options: RecordSkillOptions): Outcome {
  const data = recordSkill(host, options);
  const exitCode = "errors" in data ? 2 : 0;
  return { exitCode, data, render: (_, style) => renderSkillRecord(data, style) };
}

export function approve(host: Host, options: ApproveSkillOptions): Outcome {
  const data = approveSkill(host, options);
  return { exitCode: 0, data, render: (_, style) => renderSkillApproval(data, style) };
}

export async function scan(host: Host, options: ScanSkillOptions): Promise<Outcome> {
  const data = await scanSkillOrArchive(host, options);
  return {
    exitCode: data.errors ? 2 : 0,
    data,
    render: (_, style) => renderSkillScan(data, style),
  };
}

export function check(host: Host, options: CheckSkillOptions): Outcome {
  return verdict(host, options.path, checkSkill(host, options));
}

export async function diff(host: Host, options: DiffSkillOptions): Promise<Outcome> {
  const path = options.new ?? options.path ?? options.old ?? ".";
  return verdict(host, path, await diffVersions(host, options));
}

export function report(host: Host, options: { file?: string }): Outcome {
  return verdict(host, options.file ?? REPORT_NAME, readSkillReport(host, options));
}

function verdict(host: Host, path: string, data: SkillReport | SkillFolderReport): Outcome {
  return {
    exitCode: data.exitCode,
    data,
    render(format, style) {
      if (format === "text") return renderSkillReport(data, style);
      const item = skillItem(path, data);
      if (format === "markdown") return skillComment(item, host.cwd());
      return renderVerify(summarize(host.cwd(), [item]), format, style);
    },
  };
}
