import type { Damaged } from "../bytes.ts";
import { quote, WaybillError } from "../errors.ts";

/** The errors for one of git's own files, or for an object, that breaks its format. */
export function damagedGit(
  name: string,
  remedy = "Run `git fsck`, or clone the repository again",
): Damaged {
  return (problem) =>
    new WaybillError("malformed", `Git's ${quote(name)} is damaged: ${problem}`, { remedy });
}

export function unsupportedFormat(top: string, what: string, remedy: string): WaybillError {
  const message = `The repository ${quote(top)} uses ${what}, which waybill cannot read`;
  return new WaybillError("unsupported", message, { remedy });
}
