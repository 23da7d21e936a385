// A project with two packages and a named run, and commands run in it without starting a process.

import { resolve } from "node:path";
import { parseArguments } from "../../lib/cli/parse.ts";
import { findCommand } from "../../lib/cli/table.ts";
import { createStyle } from "../../lib/render/text.ts";
import { equal } from "./assert.ts";
import { REAL_HOST, runInProcess } from "./in_process.ts";
import { Scratch } from "./scratch.ts";

export const TEST_RUN = { command: "colcon test", testResults: ["build"], only: ["files"] };
export const BUILD_AND_TEST = {
  build: { command: "colcon build", produced: ["install"], only: ["files", "produced"] },
  test: { ...TEST_RUN, follows: "build", only: ["files", "produced"] },
};

/** A Host whose current folder is `dir`. Tests share one process, so none may really go there. */
export function hostIn(dir: string, base = REAL_HOST) {
  const at = (path) => resolve(dir, path);
  const takesPath = [
    ...["lstat", "stat", "list", "readLink", "realPath", "open", "create", "append"],
    ...["makeDirectory", "remove", "syncDirectory", "withLock"],
  ];
  return {
    ...base,
    ...Object.fromEntries(
      takesPath.map((name) => [name, (path, ...rest) => base[name](at(path), ...rest)]),
    ),
    rename: (from, to) => base.rename(at(from), at(to)),
    cwd: () => dir,
  };
}

/** JUnit test cases, from words such as `a b:failure c:skipped`. */
function junit(cases: string) {
  const elements = cases.split(" ").filter(Boolean).map((word) => {
    const [name, child] = word.split(":");
    return `<testcase name="${name}">${child ? `<${child} message="it broke"/>` : ""}</testcase>`;
  });
  return `<testsuite>${elements.join("")}</testsuite>`;
}

export class Project extends Scratch {
  constructor() {
    super();
    this.configure({ test: TEST_RUN });
    for (const name of ["arm", "nav"]) {
      this.write(`src/${name}/package.xml`, `<package><name>${name}</name></package>\n`);
      this.write(`src/${name}/node.py`, "RATE = 10\n");
    }
  }

  configure(runs: object, more = {}) {
    this.write("waybill.json", JSON.stringify({ version: 1, runs, ...more }, null, 2));
  }

  /** Returns what `--json` would print. `host` overrides some of the Host. */
  async call(line: string, exit = 0, { cwd = ".", host = {} } = {}) {
    const { code, data } = await runInProcess(line.split(" "), {
      host: { ...hostIn(this.path(cwd)), ...host },
    });
    equal(code, exit, `${line}: ${JSON.stringify(data).slice(0, 3000)}`);
    return data;
  }

  /** Returns what the command prints in a format for people. */
  async show(line: string, format = "text", host = {}) {
    const { command, rest } = findCommand(line.split(" "));
    const context = { host: { ...hostIn(this.dir), ...host } };
    const outcome = await command.run(parseArguments(command, rest), context);
    return await outcome.render(format, createStyle(false));
  }

  edit(rate: number) {
    this.write("src/nav/node.py", `RATE = ${rate}\n`);
  }

  /** Records one test run, and returns its folder. `cases` are of `arm`, or else by package. */
  async test(cases: string | Record<string, string> = "holds", { code = 0, begin = "" } = {}) {
    await this.call(`evidence begin test ${begin}`.trim());
    for (const [name, own] of Object.entries(typeof cases === "string" ? { arm: cases } : cases)) {
      this.write(`build/${name}/pytest.xml`, junit(own));
    }
    return (await this.call(`evidence finish --exit-code ${code}`)).record;
  }

  /** Records one build, which installs a copy of a source file. */
  async build(code = 0) {
    await this.call("evidence begin build");
    this.write("install/nav/node.py", this.read("src/nav/node.py"));
    return (await this.call(`evidence finish --exit-code ${code}`)).record;
  }

  records() {
    return this.list(".waybill/runs");
  }
}

export function projectTest(name: string, body: (project: Project) => void | Promise<void>) {
  Deno.test(name, async () => {
    using project = new Project();
    await body(project);
  });
}
