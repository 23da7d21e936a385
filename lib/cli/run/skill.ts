import type { Host } from "../../core/host.ts";
import { renderVerify } from "../../render/formats.ts";
import { renderSkillRecord, renderSkillReport, renderSkillScan } from "../../render/skills/text.ts";
import {
  checkSkill,
  type CheckSkillOptions,
  diffSkill,
  type DiffSkillOptions,
  readSkillReport,
} from "../../skills/check.ts";
import { recordSkill, type RecordSkillOptions, scanSkill } from "../../skills/record.ts";
import type { SkillFolderReport, SkillReport } from "../../skills/types.ts";
import { REPORT_NAME } from "../../skills/store/stored.ts";
import { skillItem, summarize } from "../../verify/report.ts";
import type { Outcome } from "../command.ts";

export function record(host: Host, options: RecordSkillOptions): Outcome {
  const data = recordSkill(host, options);
  const exitCode = "errors" in data ? 2 : 0;
  return { exitCode, data, render: (_, style) => renderSkillRecord(data, style) };
}

export function scan(host: Host, options: { path: string }): Outcome {
  const data = scanSkill(host, options);
  return {
    exitCode: data.errors ? 2 : 0,
    data,
    render: (_, style) => renderSkillScan(data, style),
  };
}

export function check(host: Host, options: CheckSkillOptions): Outcome {
  return verdict(host, options.path, checkSkill(host, options));
}

export function diff(host: Host, options: DiffSkillOptions): Outcome {
  return verdict(host, options.new, diffSkill(host, options));
}

export function report(host: Host, options: { file?: string }): Outcome {
  return verdict(host, options.file ?? REPORT_NAME, readSkillReport(host, options));
}

function verdict(host: Host, path: string, data: SkillReport | SkillFolderReport): Outcome {
  return {
    exitCode: data.exitCode,
    data,
    render: (format, style) =>
      format === "text"
        ? renderSkillReport(data, style)
        : renderVerify(summarize(host.cwd(), [skillItem(path, data)]), format, style),
  };
}
