// Passes over records of other files by their notes alone. A manifest names every test, so opening
// each of hundreds would cost more than the scan.

import { attempt, WaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { fingerprintNow } from "../evidence/applies.ts";
import type { StoredRecord } from "../evidence/record/model.ts";
import type { Scanner } from "../evidence/snapshot/scan.ts";
import type { Terms } from "./flags.ts";
import { basisOf, editedKeys, readOrigin } from "./origin.ts";
import type { Run } from "./run_settings.ts";

export class Sieve {
  /** The fingerprint of the files as they are, by its basis. */
  readonly #now = new Map<string, string>();

  constructor(
    private readonly host: Host,
    private readonly run: Run,
    private readonly terms: Terms,
    private readonly scanner: Scanner,
  ) {}

  /** Whether a record certainly does not apply. Any doubt lets it through. */
  rulesOut(folder: string): boolean {
    const origin = attempt(() => readOrigin(this.host, folder));
    if (origin instanceof WaybillError || !origin?.files) return false;
    const { basis, fingerprint } = origin.files;
    return editedKeys(origin, this.run).length > 0 ||
      (this.#now.get(basis) ?? fingerprint) !== fingerprint;
  }

  /** Also teaches the sieve to judge every record on the same basis as this one. */
  async hasSameFiles(record: StoredRecord): Promise<boolean> {
    const { workspace, only = [], map = [] } = this.terms;
    if (map.length > 0 || (only.length > 0 && !only.includes("files"))) return false;
    try {
      const now = await fingerprintNow(this.host, record, workspace, this.scanner);
      this.#now.set(basisOf(this.host, record), now);
      return now === record.findings.fingerprints?.files;
    } catch (error) {
      if (error instanceof WaybillError) return false;
      throw error;
    }
  }
}
