import type { Host } from "../../core/host.ts";
import { initProject } from "../../project/init.ts";
import { initText } from "../../render/project/init_text.ts";
import type { Outcome } from "../command.ts";

export function runInit(host: Host): Outcome {
  const data = initProject(host);
  return { exitCode: 0, data, render: (_format, style) => initText(data, style) };
}
