import type { Host } from "../../core/host.ts";
import { init, type InitOptions } from "../../hooks/init.ts";
import { initText } from "../../render/project/init_text.ts";
import type { Outcome } from "../command.ts";

export async function runInit(host: Host, options: InitOptions): Promise<Outcome> {
  const data = await init(host, options);
  return { exitCode: 0, data, render: (_format, style) => initText(data, style) };
}
