// The library's way into an operation. Scripts are untyped at run time, so their options pass the
// same checks as flags do, against the same table.

import { asWaybillError, WaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { createHost } from "../host/host.ts";
import { IS_DENO_1 } from "../host/runtime.ts";
import { COMMANDS } from "./table.ts";
import { checkValues } from "./values.ts";

/** Runs `operation` on the Deno host. Whatever it throws is a `WaybillError`. */
export async function callAs<Options, Result>(
  commandName: string,
  options: Options,
  operation: (host: Host, options: Options) => Result | Promise<Result>,
): Promise<Result> {
  if (IS_DENO_1) {
    throw new WaybillError("unsupported", "The library needs Deno 2: Deno 1 overlooks some files", {
      remedy: "Upgrade Deno, or use the waybill executable",
    });
  }
  try {
    const command = COMMANDS.find(({ name }) => name === commandName);
    if (!command) throw new Error(`the table has no command ${commandName}`);
    checkValues(command.options, options, {
      name: (key) => key,
      remedy: `The options are ${Object.keys(command.options).join(", ")}`,
    });
    return await operation(await createHost(), options);
  } catch (error) {
    throw asWaybillError(error);
  }
}
