import { MIB } from "../limits.ts";

/** One file, tree or commit, inflated. GitHub accepts no file above 100 MiB. */
export const MAX_OBJECT_SIZE: number = 128 * MIB;
/** Git writes chains of at most 4,095 deltas. */
export const MAX_DELTA_DEPTH = 10_000;
/** All that one chain of deltas may produce on its way to an object. */
export const MAX_DELTA_OUTPUT: number = 8192 * MIB;
/** A configuration, ignore or attributes file, or a single reference. */
export const MAX_TEXT_SIZE: number = 16 * MIB;
/** The index, `packed-refs`, or a reference's log. */
export const MAX_TABLE_SIZE: number = 256 * MIB;
/** Of symbolic references, tags of tags, and alternates. */
export const MAX_INDIRECTION = 10;
/** For one checkout, with all that they include. */
export const MAX_CONFIG_FILES = 100;
