import type { Host } from "../../core/host.ts";
import { pack, type PackRunOptions } from "../../project/pack_run.ts";
import { packText } from "../../render/pack_text.ts";
import type { Outcome } from "../command.ts";

export async function runPack(host: Host, options: PackRunOptions): Promise<Outcome> {
  const report = await pack(host, options);
  return { exitCode: 0, data: report, render: (_format, style) => packText(report, style) };
}
