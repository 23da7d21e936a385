// A project whose every line can be found in what a model was sent, and audits of it.

import { createHash } from "node:crypto";
import { deepEqual, equal } from "../support/assert.ts";
import { runInProcess } from "../support/in_process.ts";
import { Scratch } from "../support/scratch.ts";
import type { HostName } from "./harness/install.ts";
import { LAUNCHERS } from "./harness/launch.ts";

export interface Shape {
  lines?: number;
  /** How much to pad each line. */
  width?: number;
  /** Makes the file from its lines. What it adds is not compared. */
  layout?(lines: string[]): string;
}

export class ReadingProject extends Scratch {
  readonly root = this.path("project");
  /** For each file, the lines that are compared. */
  private readonly files = new Map<string, { text: string; number: number }[]>();

  /** Writes a file in which no line is a part of another, and returns its path. */
  add(name: string, { lines: count = 60, width = 20, layout }: Shape = {}): string {
    const lines = Array.from({ length: count }, (_, at) => {
      const mark = createHash("sha256").update(name + at).digest("hex").slice(0, 8);
      return `${name} ${at + 1} ${"x".repeat(width)} ${mark}`;
    });
    const content = layout?.(lines) ?? `${lines.join("\n")}\n`, written = content.split("\n");
    let at = 0;
    this.files.set(
      name,
      lines.map((text) => {
        while (at < written.length && !written[at].includes(text)) at++;
        return { text, number: at + 1 };
      }),
    );
    return this.write(`project/${name}`, content);
  }

  /** Commits the files, and supplies them all to each of some delegation folders. */
  async dispatch(...folders: string[]): Promise<void> {
    this.write("project/sub/empty", "Nothing.\n");
    await this.sh(`cd project; git init -q; git add .
      git -c user.name=a -c user.email=a@example.com commit -qm Start`);
    const inputs = [...this.files.keys()].flatMap((name) => ["--input", name]);
    for (const folder of folders) {
      await this.handoff("dispatch", folder, [
        "--task=t",
        "--instructions=i",
        "--root",
        this.root,
        ...inputs,
      ]);
    }
  }

  async handoff(command: string, folder: string, args: string[] = [], stdin = "") {
    const { code, data } = await runInProcess(["handoff", command, this.path(folder), ...args], {
      stdin,
    });
    if (command !== "audit") equal(code, 0, JSON.stringify(data));
    return data;
  }

  async installHook(host: HostName, folder: string): Promise<void> {
    const settings = await this.handoff("hook-config", folder, ["--host", host]);
    this.write(`project/${LAUNCHERS[host].hookFile}`, JSON.stringify(settings));
  }

  claimAll(folder: string): void {
    const claims = Object.fromEntries([...this.files.keys()].map((ref) => [ref, { mode: "full" }]));
    const block = JSON.stringify({ reported_review_scope: claims });
    this.write(`${folder}/r1-response.md`, `\`\`\`json\n${block}\n\`\`\`\n`);
  }

  /** For each file, how the lines credited in a folder compare with those in what a model was told. */
  async compare(folder: string, told: string) {
    const { inputs, findings } = await this.handoff("audit", folder);
    return inputs.map(({ ref, observed }) => {
      const lines = this.files.get(ref), sent = lines.map(({ text }) => told.includes(text));
      const credited = lines.map(({ number }) =>
        observed?.lines.some(([first, last]) => first <= number && number <= last)
      );
      const count = (test) => sent.filter(test).length;
      return {
        ref,
        sent: count(Boolean),
        over: count((wasSent, at) => credited[at] && !wasSent),
        under: count((wasSent, at) => wasSent && !credited[at]),
        isWhole: sent.every(Boolean),
        hasGap: findings.some((found) => found.ref === ref && found.severity === "gap"),
      };
    });
  }

  /** Asserts that exactly the lines that were sent are credited, and returns how many by file. */
  async expectExact(folder: string, told: string) {
    const rows = await this.compare(folder, told);
    deepEqual(rows.filter(({ over, under }) => over + under > 0), []);
    equal((await this.handoff("audit", folder)).provisional, undefined);
    return Object.fromEntries(rows.map(({ ref, sent }) => [ref, sent]));
  }
}
