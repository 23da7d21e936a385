// Gemini CLI's settings, extensions, commands and policies.

import { lineFinder } from "../../../core/markdown.ts";
import { basename } from "../../../core/paths.ts";
import { TreeField } from "../../../core/tree_field.ts";
import { RESTRICTION, SETTING } from "../../capability.ts";
import { expandRule } from "../../grants.ts";
import {
  allowsOnly,
  both,
  byShape,
  choice,
  decided,
  type Decision,
  eachItem,
  file,
  inert,
  instructions,
  keys,
  paths,
  type Reader,
  restricts,
  restrictsIfPresent,
  restrictsIfTrue,
  state,
  unitName,
  widens,
  widensIfFalse,
  widensIfTrue,
} from "../readers.ts";
import type { Format } from "../declarations.ts";
import { page } from "./pages.ts";
import { pluginSource } from "./plugin_sources.ts";
import { command, hooks, servers } from "./shared.ts";

/** In `run_shell_command(git)` the detail is a prefix of the command. Its class names it too. */
function toolRules(decision: Decision): Reader {
  return (field, into) => {
    for (const { value, line } of field.items("a list of tools").map((item) => item.text())) {
      const written = value.replace(/^ShellTool\b/, "run_shell_command").replace(/\)$/, " *)");
      for (const rule of expandRule(written)) {
        into.grant(decided(decision, rule, line));
      }
    }
  };
}

/** Gemini CLI denies every tool that is not on this list, and approves those that are. */
const coreTools = both(restrictsIfPresent, toolRules("allow"));

/** It is on or off, or names the program that makes the sandbox. */
const sandbox: Reader = byShape({
  scalar: (field, into) =>
    /^(?:false|0|)$/i.test(field.scalar().value)
      ? state(SETTING, field, "false", into)
      : state(RESTRICTION, field, "true", into),
});

function renamed(key: string, reader: Reader): Reader {
  return (field, ...rest) => reader(field.renamed(key), ...rest);
}

export const geminiSettings = file(keys({
  mcpServers: servers,
  hooks,
  // A hook may be a guard, so switching one off needs a reader.
  hooksConfig: keys({ enabled: choice({ neutral: "true" }), notifications: inert }),
  tools: keys({
    allowed: toolRules("allow"),
    confirmationRequired: toolRules("ask"),
    exclude: toolRules("deny"),
    core: coreTools,
    sandbox,
    sandboxAllowedPaths: widens,
    "sandboxNetworkAccess autoAccept": widensIfTrue,
    "discoveryCommand callCommand": command,
    "useRipgrep truncateToolOutputThreshold disableLLMCorrection": inert,
  }),
  // The same, as settings were written before they were nested.
  allowedTools: toolRules("allow"),
  excludeTools: toolRules("deny"),
  coreTools: renamed("tools.core", coreTools),
  sandbox: renamed("tools.sandbox", sandbox),
  autoAccept: renamed("tools.autoAccept", widensIfTrue),
  mcp: keys({ serverCommand: command, allowed: allowsOnly, excluded: restricts }),
  general: keys({
    defaultApprovalMode: choice({
      widens: "auto_edit yolo",
      restricts: "plan",
      neutral: "default",
    }),
    [
      `preferredEditor vimMode enableAutoUpdate enableAutoUpdateNotification enableNotifications
      checkpointing sessionRetention maxAttempts previewFeatures`
    ]: inert,
  }),
  context: keys({
    includeDirectories: widens,
    fileName: paths(page),
    "discoveryMaxDirs includeDirectoryTree importFormat": inert,
  }),
  contextFileName: paths(page),
  security: keys({
    "disableYoloMode disableAlwaysAllow toolSandboxing blockGitExtensions": restrictsIfTrue,
    "enablePermanentToolApproval autoAddToPolicyByDefault": widensIfTrue,
    folderTrust: keys({ enabled: widensIfFalse }),
    environmentVariableRedaction: keys({
      enabled: restrictsIfTrue,
      allowed: widens,
      blocked: restricts,
    }),
  }),
  policyPaths: paths((...args) => geminiPolicy(...args)),
  [
    `ui theme output ide model contextManagement useWriteTodos preferredEditor vimMode
    hasSeenIdeIntegrationNudge checkpointing`
  ]: inert,
}));

/** A setting that the user is asked for, which the extension gets as a variable. */
const extensionSetting: Reader = (field, into) => {
  const variable = field.get("envVar")?.scalar();
  if (!variable) return;
  const { value, line } = variable;
  if (field.get("sensitive")?.value === true) {
    into.grant({ tool: "secret.read", detail: value, line });
  } else {
    into.environment.push({ name: value, value: `$${value}`, line });
    into.unknown.push({ key: `settings.${value}`, value: "", line });
  }
};

export const geminiExtension = file(keys({
  mcpServers: servers,
  hooks: byShape({ map: hooks }),
  excludeTools: toolRules("deny"),
  contextFileName: paths(page),
  settings: eachItem(extensionSetting),
  migratedTo: pluginSource,
  name: unitName,
  "version description author license homepage repository keywords themes": inert,
}));

/** The commands in `!{…}`, whose braces may nest, and the files in `@{…}`. */
const injections: Reader = (field, into) => {
  const { value: text, line: firstLine } = field.scalar(), lineOf = lineFinder(text, firstLine);
  let start = 0, depth = 0;
  for (const { 0: mark, index } of text.matchAll(/[!@]?\{|\}/g)) {
    if (depth === 0 && mark.length === 1) continue;
    if (depth === 0) start = index;
    if ((depth += mark === "}" ? -1 : 1) > 0) continue;
    const value = text.slice(start + 2, index).trim(), line = lineOf(start);
    if (text[start] === "@") {
      into.references.push({ value, line, as: page });
      if (!/\.md$/.test(value)) into.grant({ tool: "fs.read", detail: value, line });
    } else {
      const shell = new TreeField({ kind: "scalar", text: value, plain: false, line }, into.path);
      into.launches.addCommand(`/${basename(into.file).replace(/\.toml$/, "")}`, shell);
    }
  }
};

export const geminiCommand = file(
  keys({ prompt: both(instructions, injections), "name description": inert }),
);

const DECISIONS = new Map<unknown, Decision>([
  ["allow", "allow"],
  ["ask_user", "ask"],
  ["deny", "deny"],
]);

const policyRule: Reader = (rule, into) => {
  const decision = DECISIONS.get(rule.get("decision")?.value);
  if (!decision) return into.leaveUnread(rule);
  const listed = (key: string): string[] => rule.get(key)?.leaves().map(({ value }) => value) ?? [];
  const [server] = listed("mcpName");
  const details = [
    ...listed("commandPrefix").map((prefix) => `${prefix.trim()} *`),
    ...listed("commandRegex").map((pattern) => `/${pattern}/`),
    ...listed("argsPattern").map((pattern) => `arguments /${pattern}/`),
  ];
  const implied = rule.get("commandPrefix") || rule.get("commandRegex") ? "run_shell_command" : "*";
  for (const name of rule.get("toolName") ? listed("toolName") : [implied]) {
    const tool = server ? `mcp_${server}_${name}` : name;
    for (const detail of details.length > 0 ? details : [undefined]) {
      into.grant({
        ...decided(decision, { tool, detail }, rule.node.line),
        availableOnly: undefined,
      });
    }
  }
  // Its priority and its modes decide which of two rules wins, which only a reader can weigh.
  ruleConditions(
    rule.renamed(`rule(${[server ?? [], listed("toolName"), details].flat().join(" ")})`),
    into,
    "",
  );
};

const ruleConditions = keys({
  "decision toolName mcpName commandPrefix commandRegex argsPattern denyMessage deny_message":
    inert,
});

export const geminiPolicy: Format = file(keys({ rule: eachItem(policyRule) }));
