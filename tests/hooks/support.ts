// A project, and agents in it whose events are those of fixtures/hooks with a few fields changed.

import { AGENTS } from "../../lib/agents/registry.ts";
import { peekRecord } from "../../lib/evidence/applies.ts";
import { installHooks } from "../../lib/hooks/install.ts";
import { gatherLive } from "../../lib/hooks/status.ts";
import { judgeRun } from "../../lib/project/judge_run.ts";
import { listRecords } from "../../lib/project/records.ts";
import { findProject } from "../../lib/project/settings.ts";
import { equal } from "../support/assert.ts";
import { REAL_HOST, runInProcess } from "../support/in_process.ts";
import { REPOSITORY, Scratch } from "../support/scratch.ts";

export const CHECK = "sh check.sh";

/** What a real host sent in one conversation. For Codex, lines of its rollout follow. */
export function captured(host: string) {
  return Deno.readTextFileSync(`${REPOSITORY}/fixtures/hooks/${host}.jsonl`).trim().split("\n")
    .map((line) => JSON.parse(line));
}

export class Workspace extends Scratch {
  /** @param settings Replaces top-level keys of a `waybill.json` with the one run `test`. */
  static async create(settings = {}) {
    const workspace = new Workspace();
    workspace.write("src/node.py", "RATE = 10\n");
    workspace.write("check.sh", "grep -q RATE src/node.py\n");
    workspace.configure(settings);
    await installHooks(REAL_HOST, workspace.project, { hosts: ["claude-code", "codex", "gemini"] });
    return workspace;
  }

  configure(settings) {
    const usual = { version: 1, runs: { test: { command: CHECK } }, gate: { tests: "test" } };
    this.write("waybill.json", JSON.stringify({ ...usual, ...settings }));
  }

  get project() {
    return findProject(REAL_HOST, this.dir);
  }

  edit(name = "src/node.py") {
    this.write(name, `RATE = "${crypto.randomUUID()}"\n`);
  }

  /** Each record's exit code, or else its outcome, the oldest first. */
  results(run = "test") {
    return listRecords(REAL_HOST, this.dir, run).reverse()
      .map(({ folder }) => peekRecord(REAL_HOST, folder).ending.result)
      .map(({ exit_code, outcome }) => exit_code ?? outcome);
  }

  async standing(run = "test") {
    return (await judgeRun(REAL_HOST, this.project, run)).status;
  }

  live() {
    return gatherLive(REAL_HOST, this.dir);
  }

  async failures() {
    return (await this.live()).hooks.flatMap(({ failures }) => failures);
  }

  /** An agent whose conversation and first turn have begun. */
  async agent(host = "claude-code") {
    const agent = new Agent(this, host);
    await agent.send(agent.event("conversation-start"));
    await agent.prompt();
    return agent;
  }
}

export function workspaceTest(
  name: string,
  settings,
  body: (workspace: Workspace) => Promise<void>,
) {
  Deno.test(name, async () => {
    using workspace = await Workspace.create(settings);
    await body(workspace);
  });
}

const LIVE = Object.fromEntries(
  await Promise.all(Object.entries(AGENTS).map(async ([name, { live }]) => [name, await live()])),
);

export class Agent {
  readonly session = crypto.randomUUID();
  /** What its hooks run on. A test may put a faulty one here. */
  machine = REAL_HOST;
  private readonly samples;

  constructor(readonly workspace: Workspace, readonly host: string) {
    this.samples = captured(host);
  }

  get transcript() {
    return this.workspace.path(`host/${this.session}.jsonl`);
  }

  /** The host's first payload of a kind, if need be for a command that starts with `command`. */
  event(kind: string, fields = {}, command = "") {
    const sample = this.samples.find((payload) =>
      LIVE[this.host].classify(payload)?.kind === kind &&
      (payload.tool_input?.command ?? "").startsWith(command)
    );
    const here = {
      session_id: this.session,
      cwd: this.workspace.dir,
      transcript_path: this.transcript,
    };
    return { ...sample, ...here, ...fields };
  }

  /** Returns the JSON that the hook answers with, if any. */
  async send(payload) {
    const stdin = typeof payload === "string" ? payload : JSON.stringify(payload);
    const { code, data } = await runInProcess(["hook", "--host", this.host], {
      host: this.machine,
      stdin,
    });
    equal(code, 0);
    return data;
  }

  prompt(prompt = "Go on.") {
    return this.send(this.event("prompt", { prompt }));
  }

  stop() {
    return this.send(this.event("stop"));
  }

  /**
   * Starts a shell call.
   *
   * @returns What ends it, as the captured command that starts with `like` ended.
   */
  async begin(command: string, fields = {}) {
    const call = { tool_input: { command }, tool_use_id: crypto.randomUUID(), ...fields };
    await this.send(this.event("shell-start", call));
    return (like = "echo passed", fields = {}) => {
      const line = this.samples.find(({ payload }) => payload?.item.command[2].startsWith(like));
      if (line) {
        const item = {
          ...line.payload.item,
          id: call.tool_use_id,
          command: ["bash", "-lc", command],
        };
        this.workspace.write("host/.keep", "");
        const text = `${JSON.stringify({ ...line, payload: { ...line.payload, item } })}\n`;
        Deno.writeTextFileSync(this.transcript, text, { append: true });
      }
      return this.send(this.event("shell-end", { ...call, ...fields }, like));
    };
  }

  /** A call that Claude Code leaves running as the task `job`, with `output` in its file so far. */
  async background(command: string, { output = "", ...fields } = {}) {
    const backgroundOutputPath = this.workspace.write("host/job.output", output);
    const end = await this.begin(command, fields);
    await end("sleep 1", { tool_response: { backgroundTaskId: "job", backgroundOutputPath } });
  }

  /** A whole call, with `during` standing for what its command does. */
  async shell(command: string, { like = undefined, during = () => {} } = {}) {
    const end = await this.begin(command);
    during();
    return end(like);
  }
}
