// OpenCode's configuration, and the permissions that its Markdown agents hold too.

import { names } from "../../../core/names.ts";
import type { TreeField } from "../../../core/tree_field.ts";
import { AGENT, RESTRICTION, SETTING } from "../../capability.ts";
import { isUrl } from "../../details.ts";
import { starMatches } from "../../grants.ts";
import { rise } from "../../setting_values.ts";
import {
  both,
  byShape,
  choice,
  eachItem,
  eachMember,
  endpoint,
  file,
  inert,
  instructions,
  keys,
  paths,
  type Reader,
  restrictsIfTrue,
  unknown,
  unless,
} from "../readers.ts";
import { page } from "./pages.ts";
import { statePackage } from "./plugin_sources.ts";
import { command, switchableServers } from "./shared.ts";

/** Every other permission is allowed until a rule says otherwise. */
const ASKED_BY_DEFAULT = names("external_directory doom_loop");
/** These exist without an entry, so dropping one's entry lifts its restrictions. */
const BUILT_IN_AGENTS = names("build plan general explore");

interface Permission {
  tool: string;
  pattern: string;
  action: string;
  line: number;
}

/** The members of a map. A lone value stands for `*`. */
function byPattern(field: TreeField): [pattern: string, field: TreeField][] {
  return field.node.kind === "map" ? field.members() : [["*", field]];
}

function permissionsIn(field: TreeField): Permission[] {
  return byPattern(field).flatMap(([tool, patterns]) =>
    byPattern(patterns).map(([pattern, given]) => {
      // The older `tools` has booleans in place of actions.
      const action = typeof given.value === "boolean"
        ? given.value ? "allow" : "deny"
        : given.choice(["allow", "ask", "deny"]).value;
      return { tool, pattern, action, line: given.node.line };
    })
  );
}

function covers(outer: Permission, inner: Permission): boolean {
  return starMatches(outer.tool, inner.tool) && starMatches(outer.pattern, inner.pattern);
}

/** Whether a later rule may lift part of a rule that singles out some commands or paths. */
function isLiftedBy(earlier: Permission, later: Permission): boolean {
  if (earlier.pattern === "*" || rise(later.action, earlier.action) <= 0) return false;
  const [a = "", b = ""] = [earlier, later].map(({ pattern }) => pattern.replace(/[*?].*/s, ""));
  const sharesTool = starMatches(earlier.tool, later.tool) || starMatches(later.tool, earlier.tool);
  return sharesTool && (a.startsWith(b) || b.startsWith(a));
}

/** The last rule that matches wins, so each is judged against those before it. */
const permissions: Reader = (field, into) => {
  const all = permissionsIn(field), prefix = field.key.replace(/tools$/, "permission");
  into.requireRoomFor(all.length);
  all.forEach((rule, at) => {
    if (all.findLastIndex((other) => covers(other, rule)) > at) return;
    const { tool, pattern, action, line } = rule;
    const inherited = all.findLast((other, index) => index < at && covers(other, rule))?.action ??
      (ASKED_BY_DEFAULT.has(tool) ? "ask" : "allow");
    const detail = `${prefix}.${tool}(${pattern})=${action}`;
    if (action !== "allow") into.grant({ tool: RESTRICTION, detail, line });
    if (action === "allow" || rise(action, inherited) > 0) {
      // An exception is named as one, since the wider rule that another version had never made it.
      const lifted = all.findLast((other, index) => index < at && isLiftedBy(other, rule));
      into.grant({
        tool: SETTING,
        detail: lifted ? `${detail} over ${lifted.pattern}` : detail,
        line,
      });
    }
  });
};

/** An agent's rules override the project's, so even one that only asks may lift a denial. */
export const agentPermissions: Reader = (field, into, name) => {
  permissions(field, into, name);
  for (const { tool, pattern, action, line } of permissionsIn(field)) {
    if (action === "ask") {
      into.unknown.push({ key: `${field.key}.${tool}(${pattern})`, value: action, line });
    }
  }
};

/** Text may take in a file with `{file:PATH}`. */
const includedFiles: Reader = (field, into) => {
  const { value, line } = field.scalar();
  for (const [, path = ""] of value.matchAll(/\{file:([^{}]+)\}/g)) {
    into.references.push({ value: path, line, as: page, isBeside: true });
  }
};

/** The text of a command, in which OpenCode runs `` !`command` ``. */
const template: Reader = (field, into) => void into.bodies.push(field.scalar());

/** The keys of an agent that give it nothing. */
export const AGENT_ABOUT = "mode temperature top_p steps maxSteps hidden variant reasoningEffort";

const agentKeys = keys({
  "permission tools": agentPermissions,
  prompt: both(instructions, includedFiles),
  disable: restrictsIfTrue,
  [`name description model color ${AGENT_ABOUT}`]: inert,
});

const agent: Reader = (field, into, name) => {
  if (!BUILT_IN_AGENTS.has(name)) into.grant({ tool: AGENT, detail: name, line: field.node.line });
  agentKeys(field.renamed(`${AGENT}.${name}`), into, name);
};

const plugin: Reader = (field, into) => {
  const [{ value, line } = field.scalar()] = field.leaves();
  if (/^(?:[.~/]|file:)/.test(value)) {
    into.references.push({
      value: value.replace(/^file:(?:\/\/)?/, ""),
      line,
      as: "script",
      isBeside: true,
    });
  } else statePackage(value, line, into);
};

const apiKey: Reader = (field, into, name) => {
  const { value, line } = field.scalar();
  into.environment.push({ name, value: value.replace("{env:", "${"), line });
};

const instructionFile: Reader = (field, ...rest) =>
  (isUrl(field.scalar().value) ? endpoint : paths(page))(field, ...rest);

export const openCodeConfig = file(keys({
  "permission tools": permissions,
  "agent mode": eachMember(agent),
  command: eachMember(keys({
    template: both(template, includedFiles),
    "description model subtask": inert,
  })),
  mcp: switchableServers,
  "formatter lsp": byShape({
    map: eachMember(unless("disabled", true, command)),
    scalar: choice({ neutral: "false" }),
  }),
  plugin: eachItem(plugin),
  instructions: eachItem(instructionFile),
  share: choice({ widens: "auto", restricts: "disabled", neutral: "manual" }),
  provider: eachMember(keys({
    npm: plugin,
    options: keys({ baseURL: endpoint, apiKey }),
    name: inert,
    models: eachMember(keys({ "provider headers": unknown }, inert)),
  })),
  "model small_model theme keybinds tui layout username autoupdate logLevel compaction watcher":
    inert,
}));
