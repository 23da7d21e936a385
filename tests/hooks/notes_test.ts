// A conversation may outlast an upgrade of waybill, so the notes of each version must still open.

import { cpSync } from "node:fs";
import { Conversation, notesText, TELLTALES } from "../../lib/hooks/conversation.ts";
import { DELEGATIONS } from "../../lib/hooks/delegations/notes.ts";
import { OPEN_CALLS } from "../../lib/hooks/runs/open_calls.ts";
import { TURN } from "../../lib/hooks/turn.ts";
import { deepEqual, throws } from "../support/assert.ts";
import { REAL_HOST } from "../support/in_process.ts";
import { REPOSITORY, scratchTest } from "../support/scratch.ts";
import { eachRow } from "../support/table.ts";

scratchTest("notes of version 1 open whole, and later ones are refused", (scratch) => {
  const conversation = new Conversation(REAL_HOST, scratch.dir, "frozen");
  cpSync(`${REPOSITORY}/fixtures/hooks/notes-v1`, conversation.folder, { recursive: true });
  return eachRow([[TURN], [OPEN_CALLS], [DELEGATIONS], [TELLTALES]], ([notes]) => {
    const path = conversation.path(notes.file), stored = JSON.parse(Deno.readTextFileSync(path));
    deepEqual(JSON.parse(notesText(conversation.read(notes))), stored);
    Deno.writeTextFileSync(path, JSON.stringify({ ...stored, version: 2 }));
    throws(() => conversation.read(notes), /version 2/);
  });
});
