// Strict assertions. In Deno 2.9.6 the named exports of `node:assert/strict` are the loose ones,
// for which 1 equals "1" and null equals undefined. Those of its default export are strict.

import assert from "node:assert/strict";

export const { deepEqual, doesNotMatch, equal, match, notEqual, ok, rejects, throws } = assert;
