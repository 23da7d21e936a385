// The settings of Cursor's command line. Its hooks, servers and plugins are as other hosts'.

import { choice, file, inert, keys, rules } from "../readers.ts";

export const cursorSettings = file(keys({
  permissions: keys({ allow: rules("allow"), deny: rules("deny") }),
  approvalMode: choice({ widens: "unrestricted", neutral: "allowlist" }),
  "version editor display model hasChangedDefaultModel maxMode notifications attribution": inert,
}));
