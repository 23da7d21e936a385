import type { Host } from "../../core/host.ts";
import { packText } from "../../render/pack_text.ts";
import { pack, type PackOptions } from "../../verify/pack/pack.ts";
import type { Outcome } from "../command.ts";

export async function runPack(host: Host, options: PackOptions): Promise<Outcome> {
  const report = await pack(host, options);
  return { exitCode: 0, data: report, render: (_format, style) => packText(report, style) };
}
