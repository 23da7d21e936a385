// Runs a real agent host against the scripted model.
//
// Each run has its own network and PID namespace, a cleared environment, an empty home folder and
// a dummy key. The file system is shared, so machine-wide settings of a host would still be read.

import { existsSync, readdirSync } from "node:fs";
import { dirname } from "node:path";
import { shellWord } from "../../../lib/core/errors.ts";
import { ok } from "../../support/assert.ts";
import { BASE_ENV, PROGRAM, REPOSITORY, Scratch } from "../../support/scratch.ts";
import { type HostName, isInstalled, MODULES } from "./install.ts";
import { type Launch, LAUNCHERS } from "./launch.ts";
import type { Exchange } from "./model.ts";
import { cue, type Scripts, type Step } from "./script.ts";

export interface HostOptions extends Partial<Launch> {
  cwd: string;
  /** More arguments and variables for the host. */
  args?: string[];
  env?: Record<string, string>;
  /** Adds a hook to the project's settings that keeps every payload, for `events`. */
  spy?: boolean;
  timeoutSeconds?: number;
}

const ISOLATE = ["unshare", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"];
const DENO_DIR = BASE_ENV.DENO_DIR ??
  `${BASE_ENV.XDG_CACHE_HOME ?? `${BASE_ENV.HOME}/.cache`}/deno`;

/** A finished run. Disposing of it removes the host's home folder, with its transcripts. */
export class HostRun extends Scratch {
  code = 0;
  stdout = "";
  stderr = "";
  /** What each agent sent to its model, in the order of arrival. */
  requests: Exchange[] = [];
  /** Full paths. */
  transcripts: string[] = [];
  /** Hook payloads in the order of arrival, under `spy`. */
  events: Record<string, unknown>[] = [];

  requestsOf(script: string): Exchange[] {
    return this.requests.filter((request) => request.script === script);
  }

  /** All the text, in results or messages, that one agent's model ever received. */
  told(script = "main"): string {
    const texts = this.requestsOf(script).flatMap(({ told }) => told.map(({ text }) => text));
    return [...new Set(texts)].join("\n");
  }

  /** Each call's result as that agent's model first received it, by the call's id. */
  results(script = "main"): Map<string, string> {
    const results = new Map<string, string>();
    for (const { call, text } of this.requestsOf(script).flatMap(({ told }) => told)) {
      if (call && !results.has(call)) results.set(call, text);
    }
    return results;
  }
}

/** `waybill` on the host's PATH is the program under test. */
export async function runHost(
  host: HostName,
  scripts: Scripts | Step[],
  { cwd, prompt = "Go.", mcp = {}, settings, ...options }: HostOptions,
): Promise<HostRun> {
  ok(isInstalled(host), `${host} is not in ${MODULES}. \`tools/task hosts\` installs it.`);
  const run = new HostRun();
  if (options.spy) addSpy(host, cwd, run);
  const job = {
    host,
    scripts: Array.isArray(scripts) ? { main: scripts } : scripts,
    launch: { cwd, prompt: `${prompt} ${cue("main")}`, mcp, settings },
    args: options.args ?? [],
    env: { ...await prepareEnvironment(run), ...options.env },
    log: run.write("requests.jsonl", ""),
  };
  const { code, stdout, stderr } = await run.exec([
    ...["env", "-C", cwd, "timeout", "-s", "KILL", String(options.timeoutSeconds ?? 240)],
    ...ISOLATE,
    ...Deno.uid() === 0 ? [] : ["--map-root-user"],
    ...[Deno.execPath(), "run", "-A", "--no-config", `${REPOSITORY}/tests/hosts/harness/inside.ts`],
    run.write("job.json", JSON.stringify(job)),
  ], { env: { REALHOST_DIR: dirname(MODULES), PATH: `${BASE_ENV.PATH}:/usr/sbin:/sbin` } });

  const below = (folder: string) => readdirSync(run.path(folder), { recursive: true }).sort();
  return Object.assign(run, {
    code,
    stdout,
    stderr,
    requests: run.read("requests.jsonl").split("\n").filter(Boolean).map((line) =>
      JSON.parse(line)
    ),
    transcripts: below("home").filter((name) => LAUNCHERS[host].transcripts.test(name))
      .map((name) => run.path(`home/${name}`)),
    // A host may end without waiting for its last hook.
    events: below("events").map((name) => run.read(`events/${name}`)).filter(Boolean)
      .map((text) => JSON.parse(text)),
  });
}

async function prepareEnvironment(run: HostRun): Promise<Record<string, string>> {
  const waybill = `DENO_DIR=${shellWord(DENO_DIR)} exec ${PROGRAM.map(shellWord).join(" ")} "$@"`;
  Deno.chmodSync(run.write("bin/waybill", `#!/bin/sh\n${waybill}\n`), 0o755);
  await run.sh('mkdir home tmp events; ln -s "$(command -v node)" bin/node');
  return {
    HOME: run.path("home"),
    TMPDIR: run.path("tmp"),
    PATH: `${run.path("bin")}:/usr/bin:/bin`,
    SHELL: "/bin/bash",
    LANG: "C.UTF-8",
  };
}

function addSpy(host: HostName, cwd: string, run: HostRun): void {
  const { hookFile, events } = LAUNCHERS[host], path = `${cwd}/${hookFile}`;
  const settings = existsSync(path) ? JSON.parse(Deno.readTextFileSync(path)) : {};
  const command = `cat > ${shellWord(run.path("events"))}/$(date +%s%N).json`;
  settings.hooks ??= {};
  for (const event of events) {
    (settings.hooks[event] ??= []).push({ hooks: [{ type: "command", command }] });
  }
  Deno.mkdirSync(dirname(path), { recursive: true });
  Deno.writeTextFileSync(path, JSON.stringify(settings, null, 2));
}
