// Cursor's own files. Its hooks, servers and plugins are as other hosts'.

import { choice, eachItem, eachMember, file, inert, keys, type Reader, rules } from "../readers.ts";
import { command } from "./shared.ts";

export const cursorSettings = file(keys({
  permissions: keys({ allow: rules("allow"), deny: rules("deny") }),
  approvalMode: choice({ widens: "unrestricted", neutral: "allowlist" }),
  "version editor display model hasChangedDefaultModel maxMode notifications attribution": inert,
}));

/** One command or a list of them, each named for the key. */
const commands: Reader = eachItem((field, into, name) => into.launches.addCommand(name, field));

/** What runs on the machine of a cloud agent as it starts. */
export const cursorEnvironment = file(keys({
  "install start": command,
  terminals: commands,
  "name snapshot": inert,
}));

/** What runs in a new worktree. Each key is for one system. */
export const cursorWorktrees = file(eachMember(commands));
