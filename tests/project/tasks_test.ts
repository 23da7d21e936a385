// tools/task, and the build that needs a download.

import { dirname } from "node:path";
import { deepEqual, doesNotMatch, equal, match, ok } from "../support/assert.ts";
import { REPOSITORY, scratchTest } from "../support/scratch.ts";
import { eachRow } from "../support/table.ts";

const TASK = `${REPOSITORY}/tools/task`;
const WITH_DENO = { PATH: `${dirname(Deno.execPath())}:${Deno.env.get("PATH")}` };

scratchTest(
  "the demo runs from any folder, leaves nothing, and shows what the README quotes",
  async (scratch) => {
    const { stdout } = await scratch.exec([TASK, "demo"], {
      exit: 0,
      env: { ...WITH_DENO, TMPDIR: scratch.dir },
    });
    match(stdout, /\nholds: run test\n[^]*\ndiffers: run test\n/);
    deepEqual(scratch.list(), []);

    const readme = Deno.readTextFileSync(`${REPOSITORY}/README.md`);
    const excerpts = Array.from(readme.matchAll(/^```text\n([^]*?)\n```$/gm), (block) => block[1]);
    // The hook answers in JSON, which escapes quotes.
    const shown = stdout.replaceAll('\\"', '"');
    await eachRow(excerpts.join("\n").split("\n"), (line) => ok(shown.includes(line)));
  },
);

scratchTest("compile grants neither run nor net, and passes a target on", async (scratch) => {
  const dryRun = async (...args) =>
    (await scratch.exec([TASK, "compile", "--dry-run", ...args], { exit: 0, env: WITH_DENO }))
      .stdout;
  const permissions = (line) => line.split(" ").filter((word) => /^(--allow|-A)/.test(word));
  const plain = await dryRun("--target", "aarch64-unknown-linux-gnu");
  match(plain, / compile .*--target aarch64-unknown-linux-gnu .*cli\.ts/);
  deepEqual(permissions(plain), ["--allow-read", "--allow-write", "--allow-env"]);

  Deno.chmodSync(scratch.write("old", "#!/bin/sh\necho 'deno 1.41.0 (release)'\n"), 0o755);
  const offline = await dryRun("--offline", "--deno", "old");
  equal(offline.split(" ")[0], scratch.path("old"));
  deepEqual(permissions(offline), [...permissions(plain), "--allow-ffi"]);

  const wrong = [TASK, "compile", "--offline", "--deno", Deno.execPath()];
  match((await scratch.exec(wrong, { exit: 2, env: WITH_DENO })).stderr, /is not Deno 1\.41\.0/);
});

scratchTest("on a closed network, compile points to the offline build", async (scratch) => {
  // A proxy that refuses everything stands for the network, so that no request leaves the machine.
  await using proxy = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    () => new Response(null, { status: 403 }),
  );
  const env = {
    ...WITH_DENO,
    DENO_DIR: scratch.path("cache"),
    HTTPS_PROXY: `http://127.0.0.1:${proxy.addr.port}`,
  };
  const { stderr } = await scratch.exec([TASK, "compile", "--output", "out/waybill"], {
    exit: 2,
    env,
  });
  match(stderr, /use `tools\/task compile --offline`/);
  deepEqual(scratch.list("out"), []);
});

scratchTest(
  "without Deno 2, the pinned one is installed once, outside the checkout",
  async (scratch) => {
    const program = (name, body) =>
      Deno.chmodSync(scratch.write(name, `#!/bin/sh\n${body}\n`), 0o755);
    program("bin/deno", "echo 'deno 1.41.0'");
    program("package/deno", 'echo "pinned $*"');
    program("bin/npm", "exit 1");
    const env = {
      PATH: `${scratch.path("bin")}:/usr/bin:/bin`,
      XDG_CACHE_HOME: scratch.path("cache"),
    };
    match((await scratch.exec([TASK, "demo"], { exit: 2, env })).stderr, /Could not install Deno/);
    deepEqual(scratch.list("cache/waybill/deno-2.9.6"), []);

    program(
      "bin/npm",
      `echo "$*" > '${scratch.path("asked")}'; tar -czf d.tgz -C '${scratch.dir}' package`,
    );
    match(
      (await scratch.exec([TASK, "demo"], { exit: 0, env })).stdout,
      /^pinned task .*deno\.json demo/,
    );
    match(scratch.read("asked"), /^pack .*@deno\/[\w-]+@2\.9\.6/);
    doesNotMatch((await scratch.exec([TASK, "demo"], { exit: 0, env })).stderr, /Installing/);
  },
);
