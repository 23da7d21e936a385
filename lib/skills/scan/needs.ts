// What a skill's frontmatter says that it needs, under keys that no host acts on.

import type { Placed } from "../../core/tree.ts";
import { reportIfPlainlySecret } from "./report.ts";
import type { Scan } from "./scan.ts";
import { scanProgram } from "./shell/program.ts";

export interface Needs {
  programs: Placed[];
  /** The tools of a framework that is no agent host, such as a robot's. */
  tools: Placed[];
  /** Every key and value that is one word. Some name a credential's variable. */
  words: Placed[];
}

/** A word of a tool's name that says that something moves. */
const MOTION =
  /(?:^|[_.:/-])(?:move[jl]?|drive|walk|navigate|grasp|grip(?:per)?|pick|servo|joints?|actuate|takeoff|land|dock|teleop|cmd_vel)(?:$|[_.:/-])/i;

export function scanNeeds({ programs, tools, words }: Needs, scan: Scan): void {
  for (const { value, line } of programs) scanProgram({ argv: [value], line }, scan);
  for (const { value, line } of words) reportIfPlainlySecret(scan, value, line);
  for (const { value, line } of tools) {
    const isMotion = MOTION.test(value.replace(/(?<=[a-z])(?=[A-Z][a-z])/g, "_"));
    scan.since(2).report(isMotion ? "robot.actuate" : "tool.use", value, line);
  }
}
