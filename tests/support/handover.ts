// A project with one item of each kind, all of which hold.

import { equal } from "./assert.ts";
import { Workspace } from "./evidence.ts";
import { runInProcess } from "./in_process.ts";

export class Handover extends Workspace {
  /** Runs a command quickly, for setting up. `@` stands for the folder. */
  async setUp(line: string, exit = 0) {
    const { code, data } = await runInProcess(
      line.split(" ").map((word) => word.replace("@", this.dir)),
    );
    equal(code, exit, `${line}: ${JSON.stringify(data)}`);
    return data;
  }

  async addRecord(
    folder: string,
    { begin = "", finish = "--exit-code 0", during = () => {} } = {},
  ) {
    await this.setUp(
      `evidence begin --workspace @/ws --output @/${folder} --scope s --command c ${begin}`.trim(),
    );
    during();
    this.write("run.log", "done\n");
    await this.setUp(`evidence finish @/${folder} --log @/run.log ${finish}`);
  }

  bytes(name: string) {
    return Deno.readFileSync(this.path(name));
  }

  static async create() {
    const project = new Handover();
    await project.addRecord("rec");
    project.write("skills/s/SKILL.md", "---\nname: s\n---\nHello.\n");
    await project.setUp("skill record @/skills");
    await project.setUp(
      "handoff dispatch @/job --root @/ws --task t --instructions i --input @/ws/src/arm/node.py",
    );
    await project.setUp("handoff attest @/job --id r --input src/arm/node.py --mode full");
    return project;
  }
}

export function handoverTest(name: string, body: (project: Handover) => void | Promise<void>) {
  Deno.test(name, async () => {
    using project = await Handover.create();
    await body(project);
  });
}

/** Each item as `KIND PATH STATUS`. */
export const statuses = (report) =>
  report.items.map(({ kind, path, status }) => `${kind} ${path} ${status}`);
