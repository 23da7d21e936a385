// The docs' examples. Blocks tagged `sh` run, page by page, in the folder that the demo leaves.

import { existsSync, readdirSync } from "node:fs";
import { dirname } from "node:path";
import { parseArguments } from "../../lib/cli/parse.ts";
import { COMMANDS, findCommand } from "../../lib/cli/table.ts";
import { deepEqual, ok } from "../support/assert.ts";
import { REPOSITORY, Scratch, scratchTest } from "../support/scratch.ts";

const PAGES = readdirSync(`${REPOSITORY}/docs`, { recursive: true })
  .filter((name) => name.endsWith(".md")).map((name) => `docs/${name}`).concat(
    "README.md",
    "CONTRIBUTING.md",
  )
  .map((path) => ({ path, text: Deno.readTextFileSync(`${REPOSITORY}/${path}`) }));

const blocks = (text, tag) =>
  Array.from(text.matchAll(/^```(\w*)\n([^]*?)^```$/gm)).filter((block) => tag.test(block[1])).map((
    block,
  ) => block[2]);

/** A command must exit 0, unless a comment such as `# exits 1` ends it. */
const withExpectations = (script) =>
  script.replace(/ +# exits (\d).*$/gm, " && exit 99 || [ $? = $1 ]");

Deno.test("the examples run as written", async (t) => {
  using scratch = new Scratch();
  await scratch.exec([Deno.execPath(), "run", "-A", `${REPOSITORY}/tools/demo.ts`, "demo"], {
    exit: 0,
  });
  await scratch.sh("mv demo clean");
  for (const { path, text } of PAGES) {
    // tests/integration runs all that needs colcon, and this suite cannot run the task that runs it.
    const script = blocks(text, /^sh$/).filter((block) => !/colcon |tools\/task/.test(block)).join(
      "",
    );
    if (!script || path === "docs/guides/ros-workspace.md") continue;
    await t.step(path, async () => {
      await scratch.sh("rm -rf demo; cp -Rp clean demo");
      await scratch.sh(withExpectations(script), { cwd: "demo" });
    });
  }
});

scratchTest("every other command line in the docs and in --help parses", async (scratch) => {
  const lines = [
    ...COMMANDS.flatMap(({ examples }) => examples),
    ...PAGES.flatMap(({ text }) => blocks(text, /^(text|yaml)$/)).flatMap((block) =>
      block.replaceAll("\\\n", "").split("\n")
    ),
  ].flatMap((line) =>
    /(?:^|\$ +|run: |<\()waybill (?!sent you)([^[|<>)#]*)(?:$|[|<>)#])/.exec(line)?.[1] ?? []
  );
  ok(lines.length > COMMANDS.length);
  const { stdout } = await scratch.sh(
    `set -f\n${lines.map((line) => `printf '%s\\t' ${line}; echo`).join("\n")}`,
  );
  for (const words of stdout.trimEnd().split("\n").map((line) => line.trimEnd().split("\t"))) {
    const { command, rest } = findCommand(words);
    ok(command, words.join(" "));
    parseArguments(command, rest);
  }
});

Deno.test("every link between pages leads somewhere", () => {
  const anchor = (heading) =>
    heading.toLowerCase().replace(/[^\w -]/g, "").trim().replaceAll(" ", "-");
  const broken = PAGES.flatMap(({ path, text }) =>
    Array.from(text.matchAll(/\]\(([\w./-]+)(?:#([\w-]+))?\)/g)).filter(([, file, fragment]) => {
      const target = `${REPOSITORY}/${dirname(path)}/${file}`;
      return !existsSync(target) ||
        (fragment &&
          !Deno.readTextFileSync(target).match(/^#+ .*/gm).map(anchor).includes(fragment));
    }).map(([link]) => `${path}: ${link}`)
  );
  deepEqual(broken, []);
});

Deno.test("the manual's contents list every page", () => {
  const contents = PAGES.find(({ path }) => path === "docs/README.md");
  const unlisted = PAGES.filter((page) => page !== contents && page.path.startsWith("docs/"))
    .filter(({ path }) => !contents.text.includes(`](${path.slice("docs/".length)})`));
  deepEqual(unlisted.map(({ path }) => path), []);
});
