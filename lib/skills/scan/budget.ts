// A short name can stand for a long value, so code that repeats names could fill any memory.

import { MIB } from "../../core/limits.ts";

/** About as many bytes as reading the names of one script may give, in one pass over it. */
const BYTES_OF_A_PASS = 32 * MIB;
/** A value of up to this size is always followed. */
const SMALL = 100;

/** As many variables of one script as are followed. Any further one is unknown. */
export const MAX_VARIABLES = 200_000;

export class Budget {
  private left = BYTES_OF_A_PASS;

  /** Whether a value of about this many bytes may still be followed. If not, it is unknown. */
  allows(size: number): boolean {
    return size <= SMALL || (this.left -= size) >= 0;
  }
}
