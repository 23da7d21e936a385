// Where each host keeps its configuration. To read another file, add a row here.

import type { Format } from "./declarations.ts";
import type { Role } from "./frontmatter/host_keys.ts";
import { claudeSettings } from "./hosts/claude_code.ts";
import { codexAgent, codexConfig, codexEnvironment } from "./hosts/codex.ts";
import { codexRules } from "./hosts/codex_rules.ts";
import { AGENT_SETTING_IN_TEXT, vsCodeSettings } from "./hosts/copilot.ts";
import { cursorEnvironment, cursorSettings, cursorWorktrees } from "./hosts/cursor.ts";
import { geminiCommand, geminiExtension, geminiPolicy, geminiSettings } from "./hosts/gemini.ts";
import { openCodeConfig } from "./hosts/opencode.ts";
import { page } from "./hosts/pages.ts";
import {
  languageServersFile,
  marketplace,
  monitorsFile,
  packageManifest,
  pluginManifest,
} from "./hosts/plugins.ts";
import { hooksFile, serversFile } from "./hosts/shared.ts";

export interface Place {
  /** Globs with `*`, `**` and `{a,b}`, which match the end of a path. */
  at: string;
  /**
   * How to read the file. A `script` is there to be run, and a `startup script` runs unasked. An
   * `unknown` file is only hashed. One with a role is judged by itself, as a skill is.
   */
  as: Format | "script" | "startup script" | "unknown" | { role: Role };
  /**
   * How the file finds its unit. By default, the folder that the glob starts in is one.
   * - `manifest`: that folder is a plugin too.
   * - `in a plugin`: the file counts only if that folder is a plugin.
   * - `anywhere`: the file belongs to the nearest unit.
   * - `astray`: no host reads it there, as with a template. Its own folder is its unit, so that it
   *   hides no gain in the real file. Inside a plugin it counts only at the top, or where it is named.
   */
  lies?: "manifest" | "in a plugin" | "anywhere" | "astray";
  /** For a name that other programs use too: what the text must hold. */
  holds?: RegExp;
  /** It may name subagents and commands, so it is read as soon as a folder is listed. */
  namesSkills?: true;
}

const HAS_HOOKS = /"hooks"\s*:\s*\{/;
const CLAUDE_KEY =
  /"(?:permissions|hooks|enabledPlugins|statusLine|subagentStatusLine|sandbox|apiKeyHelper|extraKnownMarketplaces|enableAllProjectMcpServers|ANTHROPIC_BASE_URL)"\s*:/;
const CODEX_KEY =
  /^\s*\[?(?:mcp_servers|sandbox_mode|sandbox_workspace_write|approval_policy|model_reasoning_effort|model_providers|shell_environment_policy|developer_instructions|default_permissions|trust_level|notify(?= *= *\[))\b/m;
const GEMINI_KEY =
  /"(?:selectedAuthType|selectedType|contextFileName|coreTools|defaultApprovalMode|autoAccept|httpUrl|BeforeTool|AfterTool|BeforeAgent|AfterAgent)"\s*:/;
const PLUGIN_KEY =
  /agent-plugins\.org|"(?:hooks|mcpServers|lspServers|skills|agents|commands)"\s*:\s*[[{"]/;
const OPENCODE_CODE = /["']@opencode-ai\/plugin/;
const HAS_PROMPT = /^prompt\s*=/m;

/** The first row that fits a file decides. */
// deno-fmt-ignore
export const PLACES: readonly Place[] = [
  { at: ".*-plugin/plugin.json .plugin/plugin.json .github/plugin/plugin.json", as: pluginManifest, lies: "manifest", namesSkills: true },
  { at: "{.*-plugin,.plugin,.agents/plugins,.github/plugin}/marketplace.json", as: marketplace, namesSkills: true },
  { at: "plugin.json", as: pluginManifest, lies: "manifest", namesSkills: true, holds: PLUGIN_KEY },
  { at: ".gemini/gemini-extension.json gemini-extension.json", as: geminiExtension, lies: "manifest" },

  { at: "{.claude,.github/copilot}/settings{,.local}.json", as: claudeSettings },
  { at: "{.codex,.cursor}/hooks.json .github/hooks/*.json .claude/hooks/hooks.json", as: hooksFile },
  { at: "hooks/hooks.json", as: hooksFile, lies: "manifest" },
  { at: ".mcp.json {.cursor,.vscode,.github}/mcp.json .copilot/mcp-config.json", as: serversFile },
  { at: ".lsp.json .github/lsp.json", as: languageServersFile },
  { at: ".claude/workflows/*.{m,}js", as: "script" },
  { at: ".codex/config.toml", as: codexConfig },
  { at: ".codex/agents/*.toml", as: codexAgent },
  { at: ".codex/rules/*.rules", as: codexRules },
  { at: ".codex/environments/*.toml", as: codexEnvironment },
  { at: ".gemini/settings.json", as: geminiSettings },
  { at: ".gemini/commands/**/*.toml", as: geminiCommand },
  { at: ".gemini/policies/*.toml", as: geminiPolicy },
  { at: ".cursor/cli{,-config}.json", as: cursorSettings },
  { at: ".cursor/environment.json", as: cursorEnvironment },
  { at: ".cursor/worktrees.json", as: cursorWorktrees },
  { at: ".vscode/settings.json", as: vsCodeSettings, holds: AGENT_SETTING_IN_TEXT },
  { at: ".github/extensions/*/extension.{m,c,}js", as: "startup script" },
  { at: ".opencode/opencode.json{,c} opencode.json{,c}", as: openCodeConfig },
  { at: ".opencode/plugin{,s}/*.{js,ts,mjs}", as: "startup script" },
  { at: ".opencode/tool{,s}/*.{js,ts,mjs}", as: "script" },
  { at: ".opencode/package.json", as: packageManifest },

  { at: "monitors/monitors.json", as: monitorsFile, holds: /"command"/ },
  { at: "settings.json", as: claudeSettings, lies: "in a plugin" },
  { at: "bin/* workflows/*.{m,}js", as: "script", lies: "in a plugin" },
  { at: "hooks.json", as: hooksFile, lies: "in a plugin" },
  { at: "mcp.json", as: serversFile, lies: "in a plugin" },
  { at: "lsp.json", as: languageServersFile, lies: "in a plugin" },
  { at: "agents/*.md", as: { role: "subagent" }, lies: "in a plugin" },
  { at: "package.json", as: packageManifest, lies: "in a plugin" },
  { at: "commands/**/*.toml", as: geminiCommand, lies: "in a plugin", holds: HAS_PROMPT },
  { at: "policies/*.toml", as: geminiPolicy, lies: "in a plugin" },
  { at: "output-styles/*.md rules/**/*.md{,c}", as: page, lies: "in a plugin" },

  { at: "*.agent.md {.,}opencode/{agent,mode,modes}/**/*.md", as: { role: "subagent" }, lies: "anywhere", holds: /^---/ },
  { at: "agent/**/*.md", as: { role: "subagent" }, lies: "anywhere", holds: /^mode: (?:subagent|primary|all)/m },
  { at: "{.,}opencode/command/**/*.md .codex/prompts/*.md", as: { role: "other" }, lies: "anywhere" },
  { at: "command/**/*.md", as: { role: "other" }, lies: "anywhere", holds: /\$ARGUMENTS|^(?:agent|subtask): /m },
  { at: "*.{prompt,chatmode,instructions}.md", as: { role: "prompt" }, lies: "anywhere" },
  { at: "extension.{m,c,}js", as: "startup script", lies: "anywhere", holds: /@github\/copilot-sdk/ },
  { at: "plugin{,s}/*.{js,ts,mjs}", as: "startup script", lies: "anywhere", holds: OPENCODE_CODE },
  { at: "tool{,s}/*.{js,ts,mjs}", as: "script", lies: "anywhere", holds: OPENCODE_CODE },
  { at: "{CLAUDE,AGENTS,GEMINI}{,.local,.override}.md .cursorrules", as: page, lies: "anywhere" },
  { at: ".claude/{rules,output-styles}/**/*.md .cursor/rules/**/*.md{,c} .github/copilot-instructions.md", as: page },

  { at: "hooks.json", as: hooksFile, lies: "astray", holds: HAS_HOOKS },
  { at: "mcp{,_config,-config}.json .claude.json", as: serversFile, lies: "astray", holds: /"(?:mcpServers|servers)"\s*:\s*\{/ },
  { at: "settings.json", as: geminiSettings, lies: "astray", holds: GEMINI_KEY },
  { at: "{,managed-}settings{,.local}.json", as: claudeSettings, lies: "astray", holds: CLAUDE_KEY },
  { at: "config.toml", as: codexConfig, lies: "astray", holds: CODEX_KEY },
  { at: "*.rules", as: codexRules, lies: "astray", holds: /^prefix_rule\(/m },

  { at: ".{claude,codex,gemini,cursor,copilot,opencode,plugin,*-plugin,agents/plugins}/**", as: "unknown" },
  { at: ".github/{agents,hooks,plugin,copilot,extensions}/** .github/workflows/copilot-setup-steps.y{a,}ml", as: "unknown" },
  { at: "{claude,Claude,agents,Agents,gemini,Gemini}.md", as: "unknown", lies: "anywhere" },
  { at: ".{cursor,gemini}ignore", as: "unknown" },
  { at: "{agents,hooks,monitors,policies}/** .app.json", as: "unknown", lies: "in a plugin" },
];

/** For a file that is named directly and lies in no known place: what its text may show it to be. */
export const BY_CONTENT: readonly [holds: RegExp, as: Format][] = [
  [CODEX_KEY, codexConfig],
  [HAS_PROMPT, geminiCommand],
  [/^\[\[rule\]\]/m, geminiPolicy],
  [/opencode\.ai\/config|"permission"\s*:/, openCodeConfig],
  [/"plugins"\s*:\s*\[/, marketplace],
  [GEMINI_KEY, geminiSettings],
  [CLAUDE_KEY, claudeSettings],
  [/"(?:mcpServers|servers)"\s*:\s*\{/, serversFile],
];

function compile(globs: string, flags: string): RegExp {
  const source = globs.replaceAll(".", "\\.").replaceAll(" ", "|")
    .replace(/\{(.*?)\}/g, (_, choices: string) => `(?:${choices.replaceAll(",", "|")})`)
    .replace(
      /\*\*\/|\*\*|\*/g,
      (stars) => stars === "*" ? "[^/]*" : stars === "**" ? ".*" : "(?:.*/)?",
    );
  return new RegExp(`(?<=^|/)(?:${source})$`, flags);
}

// On macOS and Windows a host finds its file in any case. But `docs/agents.md` is no `AGENTS.md`.
const MATCHERS = PLACES.map((place) => ({
  place,
  pattern: compile(place.at, place.lies === "anywhere" ? "" : "i"),
}));
const ANY_PLACE = compile(PLACES.map(({ at }) => at).join(" "), "i");

/** The rows that fit a path, in order, each with the folder that its glob starts in. */
export function placesOf(path: string): { place: Place; folder: string }[] {
  if (!ANY_PLACE.test(path)) return [];
  return MATCHERS.flatMap(({ place, pattern }) => {
    const at = path.search(pattern);
    return at < 0 ? [] : [{ place, folder: path.slice(0, Math.max(at - 1, 0)) || "." }];
  });
}
