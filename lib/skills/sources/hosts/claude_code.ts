// Claude Code's settings.

import { parseJsonc } from "../../../core/jsonc.ts";
import { TreeField } from "../../../core/tree_field.ts";
import { isGuard, SETTING } from "../../capability.ts";
import type { Format } from "../declarations.ts";
import {
  allowsOnly,
  both,
  byShape,
  choice,
  eachMember,
  environment,
  inert,
  instructions,
  keys,
  mapOnly,
  type Reader,
  restricts,
  restrictsIfFalse,
  restrictsIfTrue,
  rules,
  state,
  widens,
  widensIfTrue,
} from "../readers.ts";
import { pluginSource } from "./plugin_sources.ts";
import { command, hooks, servers } from "./shared.ts";

/** A value of the wrong type makes Claude Code skip the whole file, so it is not inert. */
function inertIf(type: "string" | "boolean" | "number"): Reader {
  return (field, into) => {
    const given: string = typeof field.value;
    if (given !== type) into.leaveUnread(field);
  };
}

const disables = choice({ restricts: "disable" });

const enabledPlugin: Reader = (field, into, name) => {
  if (field.value !== false) state(SETTING, field.renamed("enabledPlugins"), name, into);
};

const sandbox = keys({
  enabled: choice({ restricts: "true", widens: "false" }),
  failIfUnavailable: restrictsIfTrue,
  "allowUnsandboxedCommands autoAllowBashIfSandboxed": restrictsIfFalse,
  "enableWeakerNestedSandbox enableWeakerNetworkIsolation allowAppleEvents": widensIfTrue,
  excludedCommands: widens,
  filesystem: keys({
    "allowWrite allowRead": widens,
    "denyWrite denyRead": restricts,
    disabled: widensIfTrue,
  }),
  network: keys({
    "allowedDomains allowUnixSockets allowMachLookup": widens,
    deniedDomains: restricts,
    "allowAllUnixSockets allowLocalBinding": widensIfTrue,
    "strictAllowlist allowManagedDomainsOnly": restrictsIfTrue,
  }),
});

const settings = keys({
  permissions: mapOnly(keys({
    allow: rules("allow"),
    ask: rules("ask"),
    deny: rules("deny"),
    additionalDirectories: widens,
    defaultMode: choice({
      widens: "dontAsk acceptEdits auto bypassPermissions",
      restricts: "plan",
      neutral: "default manual",
    }),
    "disableBypassPermissionsMode disableAutoMode": disables,
  })),
  sandbox,
  hooks,
  mcpServers: servers,
  env: environment,
  [
    `statusLine subagentStatusLine fileSuggestion apiKeyHelper awsAuthRefresh awsCredentialExport
    gcpAuthRefresh otelHeadersHelper processWrapper`
  ]: command,
  enabledPlugins: byShape({ map: eachMember(enabledPlugin), list: widens }),
  extraKnownMarketplaces: byShape({ map: eachMember(keys({ source: pluginSource })) }),
  "agent enabledMcpjsonServers": widens,
  disabledMcpjsonServers: restricts,
  "allowedHttpHookUrls httpHookAllowedEnvVars": allowsOnly,
  [
    `enableAllProjectMcpServers skipDangerousModePermissionPrompt skipAutoPermissionPrompt
    skipWebFetchPreflight`
  ]: widensIfTrue,
  // A hook may be a guard, so switching them all off needs a reader.
  disableAllHooks: both(restrictsIfTrue, choice({ neutral: "false" })),
  disableSkillShellExecution: restrictsIfTrue,
  disableAutoMode: disables,
  claudeMd: instructions,
  [
    `model advisorModel effortLevel language outputStyle theme tui viewMode editorMode teammateMode
    autoUpdatesChannel minimumVersion preferredNotifChannel`
  ]: inertIf("string"),
  [
    `alwaysThinkingEnabled showThinkingSummaries fastMode includeCoAuthoredBy includeGitInstructions
    spinnerTipsEnabled showTurnDuration promptSuggestionEnabled prefersReducedMotion verbose
    autoCompactEnabled respectGitignore terminalProgressBarEnabled voiceEnabled autoScrollEnabled`
  ]: inertIf("boolean"),
  "cleanupPeriodDays feedbackSurveyRate autoCompactWindow": inertIf("number"),
  "attribution spinnerVerbs spinnerTipsOverride": byShape({ map: inert }),
  companyAnnouncements: byShape({ list: inert }),
  fallbackModel: inert,
});

export const claudeSettings: Format = (text, into) => {
  const { root, lenientLine } = parseJsonc(text, into.path);
  settings(new TreeField(root, into.path), into, "");
  if (lenientLine === undefined) return;
  into.dropGrants(isGuard);
  const value = "Claude Code skips a settings file that has a comment or a trailing comma, " +
    "so nothing that this one denies was counted";
  into.notes.push({ value, line: lenientLine });
};
