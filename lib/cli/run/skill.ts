import type { Host } from "../../core/host.ts";
import { renderSkillRecord, renderSkillReport, renderSkillScan } from "../../render/skill_text.ts";
import {
  checkSkill,
  type CheckSkillOptions,
  diffSkill,
  type DiffSkillOptions,
  readSkillReport,
} from "../../skills/check.ts";
import { recordSkill, type RecordSkillOptions, scanSkill } from "../../skills/record.ts";
import type { SkillFolderReport, SkillReport } from "../../skills/types.ts";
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
  return verdict(checkSkill(host, options));
}

export function diff(host: Host, options: DiffSkillOptions): Outcome {
  return verdict(diffSkill(host, options));
}

export function report(host: Host, options: { file?: string }): Outcome {
  return verdict(readSkillReport(host, options));
}

function verdict(data: SkillReport | SkillFolderReport): Outcome {
  return { exitCode: data.exitCode, data, render: (_, style) => renderSkillReport(data, style) };
}
