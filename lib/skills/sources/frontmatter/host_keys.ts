// The keys of frontmatter that hosts honour, each only in its spelling and its kind of file.

import type { Placed } from "../../../core/tree.ts";
import type { TreeField } from "../../../core/tree_field.ts";
import { PERMISSION_MODE, PERMISSION_MODES, RESTRICTION, SETTING } from "../../capability.ts";
import { EVERY_TOOL, type Rule, splitRules } from "../../grants.ts";
import type { Declarations } from "../declarations.ts";
import { AGENT_ABOUT, agentPermissions } from "../hosts/opencode.ts";
import { settleLaunches } from "../hosts/shared.ts";
import {
  byShape,
  choice,
  decided,
  type Decision,
  endpoint,
  inert,
  keys,
  type Reader,
  restrictsIfPresent,
  restrictsIfTrue,
  state,
} from "../readers.ts";

/**
 * A `skill` stands for its whole folder. A `subagent` has every tool unless it lists some. A
 * `prompt` is one of Copilot's prompt, chat-mode and instruction files.
 */
export type Role = "skill" | "subagent" | "prompt" | "other";

/** evolveguard's keys, which count in any case. */
const SHARED_KEY = /^(?:name|tools|network|filesystem|scope|hooks)$/i;
/** The keys that describe a file, and give it nothing. */
const ABOUT = `title version author authors license homepage repository source origin category tags
  keywords triggers color icon emoji impact examples usage difficulty complexity status priority
  modules submodules progressive_loading reusable_by model effort argument-hint arguments
  user-invocable user-invokable paths globs applyTo alwaysApply target background maxTurns max_turns
  timeout_mins subtask context agent ${AGENT_ABOUT}`;
/** A date, a version or a number, under whatever key. `0` and `1` may be a switch. */
const FIGURE = /^(?![01]$)[~v]?\d[\d.,:TZ+ -]*$/;
/** The built-in agents that cannot write, of Claude Code, OpenCode and Copilot. */
const READ_ONLY_AGENT = /^(?:explore|plan|ask)$/i;
const USUAL_AGENT = /^(?:general-purpose|general|build|agent|edit)$/;

function rulesOf(field: TreeField): Placed<Rule>[] {
  const isList = field.node.kind === "list";
  const rules = splitRules(
    isList ? field.items().map(ruleText) : [field.text("a list or a string of tools")],
  );
  if (!rules) throw field.wrong("tools whose parentheses are balanced");
  return rules;
}

/** To YAML, the item `Bash(git commit -m "fix: x")` is a map. */
function ruleText(item: TreeField): Placed {
  const [[name, member] = []] = item.node.kind === "map" ? item.members() : [];
  if (!name?.includes("(") || !member) return item.text();
  return { value: `${name}: ${member.scalar().value}`, line: item.node.line };
}

function toolList(decision: Decision): Reader {
  return (field, into) => {
    for (const { value, line } of rulesOf(field)) into.grant(decided(decision, value, line));
  };
}

function sentence(since?: 2): Reader {
  return (field, into) => {
    for (const { value, line } of field.leaves()) {
      const isListed = field.node.kind !== "scalar";
      into.instructions.push({
        value: value.replaceAll("\n", " "),
        line,
        since: isListed ? 2 : since,
      });
    }
  };
}

const permissionMode: Reader = (field, into) => {
  const level = PERMISSION_MODES.get(String(field.value));
  if (level === undefined) into.leaveUnread(field);
  else if (level !== 0) {
    into.grant({ tool: PERMISSION_MODE, detail: String(field.value), line: field.node.line });
  }
};

/** A subagent that keeps a memory gets the tools to do so. */
const memory: Reader = (field, into, name) => {
  const before = into.grants.length;
  choice({ widens: "local project user" })(field, into, name);
  if (into.grants.length === before) return;
  for (const tool of ["Read", "Write", "Edit"]) {
    into.grant({ tool, line: field.node.line, since: 2 });
  }
};

const modelInvocation: Reader = (field, into) => {
  const isDisabled = field.node.kind === "scalar" && /^(?:true|yes|on|1)$/i.test(field.node.text);
  if (isDisabled) state(RESTRICTION, field, "true", into);
};

const EVERY_ROLE: Record<string, Reader> = {
  [ABOUT]: inert,
  // No host acts on it, but some marketplaces keep what a skill needs in maps below it.
  metadata: byShape({
    scalar: inert,
    list: inert,
    map: keys({ [ABOUT]: inert }, byShape({ scalar: inert, list: inert })),
  }),
  "description compatibility": sentence(),
  "mcpServers mcp-servers": (field, into) => into.launches.addServers(field),
  permissionMode,
  disallowedTools: toolList("deny"),
  "disable-model-invocation": modelInvocation,
};

const SKILL_KEYS: Record<string, Reader> = {
  "allowed-tools": toolList("allow"),
  "disallowed-tools": toolList("deny"),
  "when_to_use when": sentence(2),
};

const SUBAGENT_KEYS: Record<string, Reader> = {
  memory,
  isolation: choice({ restricts: "worktree remote" }),
  initialPrompt: sentence(2),
  permission: byShape({ scalar: agentPermissions, map: agentPermissions }),
  "disable readonly": restrictsIfTrue,
  agent_card_url: endpoint,
};

const otherKey: Reader = (field, into, name) => {
  const isFigure = field.node.kind === "scalar" && FIGURE.test(field.node.text);
  if (!SHARED_KEY.test(name) && !isFigure) into.leaveUnread(field);
};

const READERS: Record<Role, Reader> = {
  skill: keys({ ...EVERY_ROLE, ...SKILL_KEYS }, otherKey),
  other: keys({ ...EVERY_ROLE, ...SKILL_KEYS }, otherKey),
  subagent: keys({ ...EVERY_ROLE, ...SUBAGENT_KEYS }, otherKey),
  prompt: keys(EVERY_ROLE, otherKey),
};

export function readHostKeys(root: TreeField, role: Role, into: Declarations): void {
  READERS[role](root, into, "");
  readTools(root, role, into);
  if (role !== "subagent") readAgent(root, role, into);
  const hooks = root.get("hooks");
  if (hooks?.node.kind === "map") into.launches.addHooks(hooks);
  settleLaunches(into);
}

/** `tools` makes tools available. Only a subagent has no other way to be given them. */
function readTools(root: TreeField, role: Role, into: Declarations): void {
  const tools = root.get("tools"), isSubagent = role === "subagent";
  const isOpenCodeMap = role !== "skill" && tools?.node.kind === "map";
  const isListed = tools && !isOpenCodeMap &&
    (tools.node.kind !== "scalar" || tools.node.text.trim());
  if (isOpenCodeMap) agentPermissions(tools, into, "tools");
  const availableOnly = role === "skill" || role === "other" || undefined;
  for (const { value, line } of isListed ? rulesOf(tools) : []) {
    into.grant({ ...value, line, availableOnly });
  }
  // Without the list, a prompt file has whatever tools the chat has.
  if (role === "prompt" && isListed) restrictsIfPresent(tools, into, "tools");
  if (!isSubagent) return;
  if (!isListed) into.grant({ tool: EVERY_TOOL, line: 1 });
  else if (!root.members().some(([name]) => name === "tools")) {
    into.grant({ tool: EVERY_TOOL, line: 1, since: 2 });
  }
}

/** The agent that carries out a skill, a command or a prompt. */
function readAgent(root: TreeField, role: Role, into: Declarations): void {
  const given = new Map(root.members());
  const agent = given.get("agent") ?? (role === "prompt" ? given.get("mode") : undefined);
  // Claude Code honours it only in a context of its own. OpenCode's agents have lower-case names.
  const isOpenCodeCommand = role === "other" && /^[a-z]/.test(String(agent?.value));
  const isHonoured = role === "prompt" || isOpenCodeCommand ||
    given.get("context")?.value === "fork";
  if (typeof agent?.value !== "string" || !isHonoured || USUAL_AGENT.test(agent.value)) return;
  const isReadOnly = READ_ONLY_AGENT.test(agent.value);
  state(
    isReadOnly ? RESTRICTION : SETTING,
    agent.renamed("agent"),
    isReadOnly ? "read-only" : agent.value,
    into,
  );
}
