// What VS Code's settings let Copilot do. Its hooks, servers and plugins are as other hosts'.

import { byShape, choice, eachMember, file, keys, widensIfTrue } from "../readers.ts";
import { wrappedServers } from "./shared.ts";

/** The other settings of the editor give an agent nothing. */
const AGENT_SETTING = /^(?:chat|github\.copilot|mcp)\./;

const approvals = byShape({
  scalar: widensIfTrue,
  map: eachMember(choice({ widens: "true", restricts: "false" })),
});

export const vsCodeSettings = file(keys({
  [
    `chat.tools.autoApprove chat.tools.global.autoApprove chat.tools.terminal.autoApprove
    chat.tools.edits.autoApprove chat.tools.urls.autoApprove`
  ]: approvals,
  mcp: wrappedServers,
}, (field, into, name) => {
  if (AGENT_SETTING.test(name)) into.leaveUnread(field);
}));
