// The kits. The ARM one runs under qemu, where a start takes seconds, so it is started three times.

import { deepEqual, equal, match } from "../support/assert.ts";
import { BASE_ENV, REPOSITORY, scratchTest } from "../support/scratch.ts";
import { eachRow } from "../support/table.ts";

const ARM = "aarch64-unknown-linux-gnu", X86 = "x86_64-unknown-linux-gnu";
/** Seconds for one command. An emulated one that hangs must not hold up the suite. */
const TIMEOUT = "300";

function build(scratch, flags: string[], exit = 0) {
  // npm needs the machine's own settings to reach its registry.
  const env = { ...Deno.env.toObject(), INIT_CWD: scratch.dir };
  return scratch.exec(["timeout", TIMEOUT, `${REPOSITORY}/tools/task`, "kit", ...flags], {
    exit,
    env,
  });
}

async function unpack(scratch, target: string, folder: string) {
  await build(scratch, ["--target", target, "--output", `${target}.tar.gz`]);
  await scratch.sh(
    `mkdir '${folder}'; tar -xzf ${target}.tar.gz -C '${folder}' --strip-components=1`,
  );
}

scratchTest(
  "a kit is reproducible, and needs nothing of the place where it runs",
  async (scratch) => {
    await unpack(scratch, X86, "odd #1 %20");
    await build(scratch, [
      "--target",
      X86,
      "--deno",
      "odd #1 %20/libexec/deno",
      "--output",
      "again.tar.gz",
    ]);
    await scratch.sh(`cmp ${X86}.tar.gz again.tar.gz; chmod -R a-w odd*; mkdir bin home
    ln -s "../$(echo odd*)/waybill" bin/first; ln -s first bin/waybill`);
    deepEqual(scratch.list("odd #1 %20"), [
      "LICENSE",
      "LICENSE.deno",
      "libexec",
      "program",
      "waybill",
    ]);
    const grants = scratch.read("bin/waybill").match(/--allow-[a-z]+/g);
    deepEqual(grants, ["--allow-read", "--allow-write", "--allow-env"]);

    for (const name of ["deno.json", "deno.lock", "tsconfig.json"]) scratch.write(name, "{ broken");
    scratch.write("package.json", '{ "type": "commonjs" }');
    scratch.write("src/a", "");
    const preload = scratch.write("preload.cjs", "Deno.exit(9)");
    await eachRow([
      {},
      { PATH: "" },
      { HOME: "/dev/null" },
      { HOME: scratch.path("home"), PATH: "/nowhere", NODE_OPTIONS: `--require ${preload}` },
    ], async (env) => {
      const { stderr } = await scratch.exec([
        ...["env", "-i", ...Object.entries(env).map((pair) => pair.join("=")), "bin/waybill"],
        ...["evidence", "begin", "--output=run", "--scope=s", "--command=c", "--env=PATH"],
      ], { exit: 0 });
      equal(stderr, "");
      equal(scratch.load("run/manifest.json").before.environment.PATH, env.PATH ?? null);
      scratch.remove("run");
    });
    await scratch.sh("cp bin/waybill alone");
    match((await scratch.exec(["./alone"], { exit: 2 })).stderr, /Unpack the whole kit/);
  },
);

scratchTest("no kit is built from another Deno, or for another machine", async (scratch) => {
  scratch.write("deno", "not the makers'");
  match(
    (await build(scratch, ["--target", ARM, "--deno", "deno", "--output", "k"], 2)).stderr,
    /SHA-256/,
  );
  match(
    (await build(scratch, ["--target", "riscv64", "--output", "k"], 2)).stderr,
    /no kit for riscv64/,
  );
  deepEqual(scratch.list(), ["deno"]);
});

scratchTest(
  "under emulation, the ARM kit does each job, and signed packs cross both ways",
  async (scratch) => {
    await unpack(scratch, ARM, "kit");
    await scratch.sh("mv kit/libexec/deno kit/libexec/arm");
    const emulator =
      `exec timeout -s KILL ${TIMEOUT} qemu-aarch64 -L /usr/aarch64-linux-gnu "\${0%/*}/arm" "$@"`;
    Deno.chmodSync(scratch.write("kit/libexec/deno", `#!/bin/sh\n${emulator}\n`), 0o755);
    const arm = async (line: string, options) =>
      (await scratch.exec(
        ["env", "-i", `PATH=${BASE_ENV.PATH}`, "kit/waybill", ...line.split(" ")],
        options,
      )).stdout;
    const sign = (pack: string) => scratch.sh(`ssh-keygen -q -Y sign -n waybill -f key ${pack}`);

    scratch.write("src/limits.yaml", "speed: 1\n");
    scratch.write("skills/s/SKILL.md", "---\nname: s\n---\nTake notes.\n");
    await scratch.sh(
      `ssh-keygen -q -t ed25519 -N '' -f key; echo "dev@example.test $(cat key.pub)" > signers
    echo done > log; waybill skill record skills
    waybill evidence begin --output x86 --scope s --command c
    waybill evidence finish x86 --exit-code 0 --log log; waybill pack x86 --output x86.tar.gz`,
    );
    await sign("x86.tar.gz");
    const received = JSON.parse(
      await arm("verify x86.tar.gz --allowed-signers signers --json", { exit: 0 }),
    );
    equal(received.packs[0].signer.principals, "dev@example.test");

    // One start serves all of these.
    scratch.write("skills/s/SKILL.md", "---\nname: s\n---\n```sh\ncurl https://new.test\n```\n");
    const input = ["src/limits.yaml"];
    const calls = [
      ["skill_check", { path: "skills" }, /new\.test/],
      ["evidence_begin", { output: "arm", scope: "s", command: "c" }, /"open"/],
      ["evidence_finish", { record: "arm", exitCode: 0, log: "log" }, /"consistent"/],
      [
        "handoff_dispatch",
        { dir: "job", task: "t", instructions: "i", input },
        /limits\.yaml/,
      ],
      ["handoff_attest", { dir: "job", id: "r", input: input[0], mode: "full" }, /"full"/],
      ["handoff_audit", { dir: "job" }, /limits\.yaml/],
      ["pack", { paths: ["arm", "job"], output: "arm.tar.gz" }, /"sha256"/],
    ];
    const stdin = [
      { method: "initialize", params: { protocolVersion: "2025-11-25" } },
      ...calls.map(([name, input]) => ({
        method: "tools/call",
        params: { name, arguments: input },
      })),
    ].map((message, id) => `${JSON.stringify({ jsonrpc: "2.0", id, ...message })}\n`).join("");
    const replies = (await arm("mcp", { exit: 0, stdin })).trim().split("\n").map((line) =>
      JSON.parse(line)
    );
    await eachRow(calls.entries(), ([at, [, , expected]]) => {
      const { result } = replies.find(({ id }) => id === at + 1);
      equal(Boolean(result.isError), false, JSON.stringify(result));
      match(JSON.stringify(result.structuredContent), expected);
    });
    await sign("arm.tar.gz");
    const { items, packs } = await scratch.json([
      "verify",
      "arm.tar.gz",
      "--allowed-signers=signers",
    ], { exit: 0 });
    deepEqual([items.map(({ kind }) => kind), packs[0].signer.principals], [
      ["evidence", "handoff"],
      "dev@example.test",
    ]);

    scratch.write("src/limits.yaml", "speed: 9\n");
    match(await arm("evidence inspect x86", { exit: 1 }), /limits\.yaml/);
  },
);
