// Installs the pinned agent hosts outside the checkout. Running this file installs them.

import { existsSync } from "node:fs";

/** The npm package of each host, and the version that waybill is tested against. */
export const PINNED = {
  "claude-code": { name: "@anthropic-ai/claude-code", version: "2.1.358" },
  codex: { name: "@openai/codex", version: "0.177.3" },
  gemini: { name: "@google/gemini-cli", version: "0.72.0" },
};

export type HostName = keyof typeof PINNED;
export const HOSTS = Object.keys(PINNED) as HostName[];

const CACHE = Deno.env.get("XDG_CACHE_HOME") || `${Deno.env.get("HOME")}/.cache`;
const PREFIX = Deno.env.get("REALHOST_DIR") || `${CACHE}/waybill/agent-hosts`;
export const MODULES = `${PREFIX}/node_modules`;

export function isInstalled(host: HostName): boolean {
  const manifest = `${MODULES}/${PINNED[host].name}/package.json`;
  return existsSync(manifest) &&
    JSON.parse(Deno.readTextFileSync(manifest)).version === PINNED[host].version;
}

/** No install script runs, so that no host ever starts outside its namespace. */
async function install(): Promise<number> {
  console.error(`Installing the agent hosts (800 MB) into ${PREFIX}`);
  Deno.mkdirSync(PREFIX, { recursive: true });
  const packages = Object.values(PINNED).map(({ name, version }) => `${name}@${version}`);
  const flags = ["--ignore-scripts", "--save-exact", "--no-audit", "--no-fund"];
  const args = ["install", "--prefix", PREFIX, ...flags, ...packages];
  return (await new Deno.Command("npm", { args }).spawn().status).code;
}

if (import.meta.main && !HOSTS.every(isInstalled)) Deno.exit(await install());
