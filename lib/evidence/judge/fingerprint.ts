import { sha256Hex } from "../../core/digest.ts";
import type { Host } from "../../core/host.ts";
import { toBytes } from "../../core/write.ts";
import type { Snapshot } from "../snapshot/model.ts";
import { comparedText } from "./compare.ts";

/** A digest that two snapshots share exactly when their entries do not differ. */
export function fingerprint(host: Host, snapshot: Snapshot, portable: boolean): string {
  return sha256Hex(host, toBytes(comparedText(snapshot, portable)));
}
