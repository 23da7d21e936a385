/**
 * The `waybill` command. `waybill --help` lists what it does.
 *
 * @module
 */

import { main } from "./lib/cli/main.ts";
import { runProgram } from "./lib/host/terminal.ts";

if (import.meta.main) await runProgram(main);
