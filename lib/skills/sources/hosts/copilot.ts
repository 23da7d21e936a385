// What VS Code's settings let Copilot do. Its hooks, servers and plugins are as other hosts'.

import { byShape, choice, eachMember, file, keys, widensIfTrue } from "../readers.ts";
import { wrappedServers } from "./shared.ts";

/** How the settings of agents start. The editor's other settings give an agent nothing. */
const AGENTS = "chat|github\\.copilot|mcp|claudeCode|chatgpt|geminicodeassist";
const AGENT_SETTING = new RegExp(`^(?:${AGENTS})(?:\\.|$)`);
/** An escape may spell any key. */
export const AGENT_SETTING_IN_TEXT = new RegExp(`"(?:${AGENTS})[."]|\\\\u00[2-7]`);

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
