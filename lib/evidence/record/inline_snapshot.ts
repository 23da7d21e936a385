// Version 1 keeps a snapshot inside the manifest, laid out byte for byte as evidence.py does, so
// that the size of a finished manifest can be foreseen whichever tool finishes it.

import type { Field } from "../../core/json.ts";
import { byCodePoint } from "../../core/order.ts";
import type { Scope } from "../snapshot/scope.ts";
import type { Entry, Snapshot } from "../snapshot/model.ts";
import { asciiJson, decodeEnvironment, entryDecoder, refuseOtherKeys } from "./fields.ts";

/** No entry for a file is shorter than this. */
export const LEAST_FILE_SIZE = 150;

interface InlineSnapshot {
  json: string;
  /** One for each file, in order. An entry may hold no other key, so they are stored apart. */
  stamps: string;
}

/** `undefined` as soon as the text is longer than `budget`. */
export function encodeInline(snapshot: Snapshot, budget: number): InlineSnapshot | undefined {
  const members: string[] = [], stamps: string[] = [];
  let size = 0;
  for (const { path, kind, mode, sha256, target, stamp } of snapshot.entries()) {
    const member =
      `\n      ${asciiJson(path)}: {\n        "kind": "${kind}",\n        "mode": ${mode}` +
      (sha256 === undefined ? "" : `,\n        "sha256": "${sha256}"`) +
      (target === undefined ? "" : `,\n        "target": ${asciiJson(target)}`) + "\n      }";
    if ((size += member.length + 1) > budget) return undefined;
    members.push(member);
    if (stamp) stamps.push(stamp);
  }
  const environment = asciiJson(Object.fromEntries(snapshot.environment), 2);
  const files = members.length > 0 ? `{${members.join(",")}\n    }` : "{}";
  return {
    json: `{\n    "environment": ${environment},\n    "files": ${files}\n  }`,
    stamps: stamps.join(" "),
  };
}

export function decodeInline(
  field: Field,
  scope: Scope,
  roots: readonly string[],
  stamps = "",
): Snapshot {
  refuseOtherKeys(field, ["environment", "files"]);
  const decode = entryDecoder(scope, []);
  const entries: Entry[] = field.get("files").members()
    .map(([path, entry]) => decode(path, entry, undefined))
    .sort((a, b) => byCodePoint(a.path, b.path));
  const files = entries.filter((entry) => entry.sha256), list = stamps.split(" ");
  if (list.length === files.length) files.forEach((entry, index) => entry.stamp = list[index]);
  const environment = decodeEnvironment(field.get("environment"), scope);
  return { roots, environment, entries: () => entries };
}
