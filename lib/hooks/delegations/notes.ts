// What joins a subagent to the call that started it, and so to its folder.

import type { Field } from "../../core/json.ts";
import type { Notes } from "../conversation.ts";

export interface Delegation {
  /** The name of its folder. */
  name: string;
  /** As the event of its start gave them. */
  call: string;
  key: string;
  /** The subagent that delegated, if it was not the main agent. */
  parent?: string;
  /** Its id, once the host has given it away. */
  subagent?: string;
  /** There is a sign that the call was not denied. */
  started: boolean;
}

function decodeDelegation(field: Field): Delegation {
  const name = field.get("name");
  if (!/^\d+-[\w-]+$/.test(name.string())) throw name.invalid("must be a plain name");
  return {
    name: name.string(),
    call: field.get("call").string(),
    key: field.get("key").string(),
    parent: field.get("parent").optional()?.string(),
    subagent: field.get("subagent").optional()?.string(),
    started: field.get("started").boolean(),
  };
}

/** The oldest first. */
export const DELEGATIONS: Notes<Delegation[]> = {
  file: "delegations.json",
  decode: (field) => field?.items().map(decodeDelegation) ?? [],
};
