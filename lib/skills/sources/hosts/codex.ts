// Codex's `config.toml`, its subagents, and the policy that a skill keeps for it.

import { basename } from "../../../core/paths.ts";
import { AGENT, SETTING } from "../../capability.ts";
import {
  allowsOnly,
  both,
  byShape,
  choice,
  eachItem,
  eachMember,
  endpoint,
  environment,
  file,
  inert,
  instructions,
  keys,
  paths,
  type Reader,
  restricts,
  restrictsIfFalse,
  restrictsIfTrue,
  state,
  unless,
  widens,
  widensIfTrue,
} from "../readers.ts";
import type { Format } from "../declarations.ts";
import { page } from "./pages.ts";
import { command, hooks, switchableServers } from "./shared.ts";

/** A path or a domain of a permission profile, with how far it is open. */
const access: Reader = byShape({
  scalar: choice({ widens: "read write allow true", restricts: "none deny", neutral: "false" }),
  map: (...args) => eachMember(access)(...args),
});

const secretName: Reader = (field, into) => {
  const { value, line } = field.scalar();
  into.grant({ tool: "secret.read", detail: value, line });
};

const plugin: Reader = (field, into, name) => state(SETTING, field.renamed("plugins"), name, into);

/** The two switches that came before `web_search = "live"`. */
const olderWebSearch: Reader = (field, into, name) => {
  if (field.value !== true) return widensIfTrue(field, into, name);
  state(SETTING, field.renamed(field.key.replace(/\w+\.\w+$/, "web_search")), "live", into);
};

const config: Reader = keys({
  approval_policy: choice({
    widens: "on-failure never",
    restricts: "untrusted",
    neutral: "on-request",
  }),
  approvals_reviewer: choice({ widens: "auto_review guardian_subagent", neutral: "user" }),
  sandbox_mode: choice({ widens: "workspace-write danger-full-access", restricts: "read-only" }),
  sandbox_workspace_write: keys({
    network_access: widensIfTrue,
    writable_roots: widens,
    "exclude_tmpdir_env_var exclude_slash_tmp": restrictsIfTrue,
  }),
  default_permissions: (field, ...rest) =>
    (field.value === ":read-only" ? restricts : widens)(field, ...rest),
  permissions: eachMember(byShape({ map: keys({ description: inert, extends: widens }, access) })),
  web_search: choice({ widens: "live", restricts: "disabled", neutral: "cached" }),
  tools: keys({ web_search: olderWebSearch, view_image: inert }),
  features: keys({ web_search_request: olderWebSearch }),
  "analytics feedback": keys({ enabled: choice({ neutral: "false" }) }),
  allow_login_shell: restrictsIfFalse,
  shell_environment_policy: keys({
    inherit: choice({ restricts: "none core", neutral: "all" }),
    ignore_default_excludes: choice({ widens: "true", restricts: "false" }),
    exclude: restricts,
    include_only: allowsOnly,
    set: environment,
  }),
  mcp_servers: switchableServers,
  hooks,
  notify: command,
  "instructions developer_instructions compact_prompt": instructions,
  "model_instructions_file experimental_instructions_file": paths(page, true),
  profile: widens,
  profiles: eachMember((...args) => config(...args)),
  projects: eachMember(
    keys({ trust_level: choice({ widens: "trusted", restricts: "untrusted" }) }),
  ),
  plugins: eachMember(both(unless("enabled", false, plugin), keys({ enabled: inert }))),
  agents: keys(
    { "max_threads max_depth job_max_runtime_seconds": inert },
    byShape({
      map: keys({
        config_file: paths((...args) => codexAgent(...args), true),
        "description nickname_candidates": inert,
      }),
    }),
  ),
  "openai_base_url chatgpt_base_url": endpoint,
  model_providers: eachMember(
    keys({ base_url: endpoint, env_key: secretName, "name wire_api": inert }),
  ),
  [
    `name description nickname_candidates model review_model model_reasoning_effort
    model_verbosity model_supports_reasoning_summaries
    plan_mode_reasoning_effort model_reasoning_summary model_context_window personality service_tier
    model_auto_compact_token_limit project_doc_max_bytes tool_output_token_limit file_opener tui
    notice hide_agent_reasoning show_raw_agent_reasoning check_for_update_on_startup
    suppress_unstable_features_warning`
  ]: inert,
});

export const codexConfig = file(config);

/** A subagent is a configuration of its own, whose settings are named for it. */
export const codexAgent: Format = file((field, into) => {
  const name = field.get("name")?.scalar().value ?? basename(into.file).replace(/\.toml$/, "");
  into.grant({ tool: AGENT, detail: name, line: 1 });
  config(field.renamed(`${AGENT}.${name}`), into, name);
});

const scripts: Reader = keys({ script: command }, byShape({ map: (...args) => scripts(...args) }));

/** What the Codex app runs in a new worktree, and the commands that it offers there. */
export const codexEnvironment = file(keys({
  "version name": inert,
  "setup cleanup": scripts,
  actions: eachItem((action, into) =>
    keys({ command, "name icon platform": inert })(action.renamed("actions"), into, "")
  ),
}));

/** A skill's `agents/openai.yaml`. */
export const codexSkillPolicy = file(keys({
  interface: inert,
  policy: keys({ allow_implicit_invocation: restrictsIfFalse, products: inert }),
  dependencies: keys({
    tools: eachItem((tool, into) => {
      const name = tool.get("type")?.value === "mcp" && tool.get("value")?.scalar();
      if (name) into.launches.serverNames.push(name);
      const url = tool.get("url");
      if (url) endpoint(url, into, "url");
    }),
  }),
}));
