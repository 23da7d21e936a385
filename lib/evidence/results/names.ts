// Turns a file's tests into what a record stores of them.

import { KIB, MIB } from "../../core/limits.ts";
import { asciiJson } from "../record/fields.ts";
import type { ResultFile, TestCase } from "./model.ts";

const MAX_NAME_LENGTH = 500;

/**
 * The room in a manifest for each kind of text, so that none crowds out another and the manifest
 * stays within its limit when everything fails. Counts are never capped.
 */
const ROOM = { failed: 2 * MIB, messages: MIB, skipped: 512 * KIB, ok: 4 * MIB };

type Stored = Omit<ResultFile, "path" | "sha256" | "package">;

/** One keeper serves all the files of a run. */
export class NameKeeper {
  readonly #room = { ...ROOM };

  /** `doubt` is the message of the first entry that is unsettled. */
  keep(cases: Iterable<TestCase>): Stored & { doubt?: string } {
    const counts = { ok: 0, failed: 0, skipped: 0 }, names = { ok: "", skipped: "" };
    const failures: string[] = [], messages: string[] = [];
    let unnamed = 0, doubt: string | undefined;
    for (const { name: fullName, state, message = "", count = 1 } of cases) {
      if (state === "unsettled") {
        doubt ??= message;
        continue;
      }
      counts[state] += count;
      const name = fullName.slice(0, MAX_NAME_LENGTH).replaceAll("\n", " ") || "(unnamed)";
      if (!this.#fits(state, name)) unnamed++;
      else if (state === "failed") {
        failures.push(name);
        messages.push(this.#fits("messages", message) ? message : "");
      } else names[state] += `${name}\n`;
    }
    const { ok, failed, skipped } = counts;
    // A copy, as a slice of a string would keep the whole chunk of the file alive.
    return structuredClone({
      total: ok + failed + skipped,
      failed,
      skipped,
      failures,
      ...messages.length > 0 && { messages },
      ...names.ok && { ok_names: names.ok },
      ...names.skipped && { skipped_names: names.skipped },
      ...unnamed > 0 && { unnamed },
      doubt,
    });
  }

  #fits(kind: keyof typeof ROOM, text: string): boolean {
    // A list's item also takes a line's indentation.
    const overhead = kind === "ok" || kind === "skipped" ? 0 : 32;
    return this.#room[kind] > 0 && (this.#room[kind] -= asciiJson(text).length + overhead) >= 0;
  }
}
