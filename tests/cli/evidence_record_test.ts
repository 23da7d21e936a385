// The life of a record: begin, finish and inspect.

import { createHash } from "node:crypto";
import { deepEqual, equal, match, ok } from "../support/assert.ts";
import { changes, reasons, workspaceTest } from "../support/evidence.ts";
import { eachRow } from "../support/table.ts";

const sha256 = (content) => createHash("sha256").update(content).digest("hex");

workspaceTest("a record is consistent whatever the declared exit code", async (ws) => {
  const begun = await ws.begin([], { env: { ROS_DISTRO: "jazzy", ROS_DOMAIN_ID: "" } });
  deepEqual([begun.record_status, begun.declared], ["open", {
    command: "make test",
    scope: "arm",
  }]);
  deepEqual(begun.observed.environment_provenance.keys_present_at_begin, [
    "ROS_DISTRO",
    "ROS_DOMAIN_ID",
  ]);
  match(reasons(await ws.inspect(2)), /never finished/);

  const env = { ROS_DISTRO: "jazzy", ROS_DOMAIN_ID: "" };
  const finished = await ws.finish([], { code: 3, env });
  deepEqual(await ws.inspect(0, [], { env }), finished);
  deepEqual(finished.declared, {
    command: "make test",
    scope: "arm",
    outcome: "exited",
    exit_code: 3,
    log_source: ws.path("run.log"),
  });
  equal(finished.record_digest, `sha256:${sha256(ws.read("rec/manifest.json"))}`);
  deepEqual(ws.list("rec"), ["COLCON_IGNORE", "command.log", "manifest.json"]);
  const words = JSON.stringify(finished) + ws.read("rec/manifest.json");
  ok(!/"(pass|passed|passing|verified|success)"/.test(words));
});

workspaceTest("a version 1 snapshot holds what evidence.py expects, in its order", async (ws) => {
  ws.remove("ws/src");
  const names = [
    "10",
    "9",
    "__proto__",
    "a-b",
    "a/.pyc",
    "a/x",
    "\ufeffbom",
    "\uff5e",
    "\ufffd",
    "🤖",
  ];
  for (const name of [...names, "a/y.pyc", "a/.git/HEAD", "a/__pycache__/z"]) {
    ws.write(`ws/src/${name}`, name);
  }
  Deno.chmodSync(ws.path("ws/src/a/x"), 0o4750);
  ws.link("ws/src/a/z", "./x");
  await ws.begin();

  const text = ws.read("rec/manifest.json"), manifest = JSON.parse(text);
  ok(/^[\n -~]*$/.test(text), "the manifest is ASCII");
  deepEqual([manifest.record_version, manifest.complete, manifest.workspace], [
    1,
    false,
    ws.path("ws"),
  ]);
  deepEqual(
    Object.keys(manifest.before.files).map((path) => path.slice(4)),
    [
      "",
      "10",
      "9",
      "__proto__",
      "a",
      "a-b",
      "a/.pyc",
      "a/x",
      "a/z",
      "\ufeffbom",
      "\uff5e",
      "\ufffd",
      "🤖",
    ],
  );
  const file = { kind: "file", mode: 0o4750, sha256: sha256("a/x") };
  deepEqual(manifest.before.files["src/a/x"], file);
  deepEqual(manifest.before.files["src/a/z"], { ...file, kind: "symlink", target: "./x" });
  deepEqual(Object.values(manifest.before.environment), Array(14).fill(null));
});

workspaceTest("watched paths are normalised, and may overlap or be the workspace", async (ws) => {
  ws.write("ws/-first", "");
  ws.write("ws/.git/HEAD", "main");
  ws.write("ws/.git/index", "");
  const watch = ["./src/", "src/arm/../arm", ws.path("ws/.git/HEAD"), ".", "src"];
  const report = await ws.record(watch.map((path) => `--watch=${path}`));
  deepEqual(report.observed.watch, [".", ".git/HEAD", "src", "src/arm"]);
  deepEqual(
    Object.keys(ws.load("rec/manifest.json").after.files),
    ["-first", ".", ".git/HEAD", "src", "src/arm", "src/arm/limits.yaml", "src/arm/node.py"],
  );
  await ws.inspect(0);
});

workspaceTest("each kind of change is named, by phase, section and name", async (ws) => {
  for (const name of ["gone", "kind", "mode"]) ws.write(`ws/src/${name}`, "");
  ws.link("ws/src/link", "arm/limits.yaml");
  await ws.begin();
  ws.write("ws/src/arm/node.py", "RATE = 20\n");
  await ws.finish([], { exit: 1 });
  await ws.sh(`cd ws/src; rm gone kind; mkdir kind; chmod 700 mode; ln -sf ./arm/limits.yaml link
    touch new; echo 'RATE = 10' > arm/node.py`);

  const report = await ws.inspect(1, [], { env: { ROS_DISTRO: "" } });
  deepEqual(changes(report), [
    ...["content src/arm/node.py", "content src/arm/node.py", "removed src/gone", "kind src/kind"],
    ...["target src/link", "mode src/mode", "added src/new", "value ROS_DISTRO"],
  ]);
  equal(report.observed.changes[0], "between-snapshots:files:src/arm/node.py");
  equal(report.observed.changes[7], "since-finish:environment:ROS_DISTRO");
  deepEqual([report.observed.details[7].before, report.observed.details[7].after], [null, ""]);
});

workspaceTest("an edit that keeps size and mtime is found", async (ws) => {
  await ws.record();
  const { atime, mtime } = Deno.statSync(ws.path("ws/src/arm/node.py"));
  Deno.utimeSync(ws.write("ws/src/arm/node.py", "RATE = 99\n"), atime, mtime);
  deepEqual(changes(await ws.inspect(1)), ["content src/arm/node.py"]);
});

workspaceTest("a watched path that goes missing counts as removed", async (ws) => {
  await ws.record();
  ws.remove("ws/src");
  equal(changes(await ws.inspect(1)).filter((change) => change.startsWith("removed")).length, 4);
  ws.remove("ws");
  const report = await ws.inspect(2);
  match(reasons(report), /not a directory/);
  equal(report.declared.exit_code, 0);
});

workspaceTest("an outcome without an exit is incomplete, and still lists changes", async (ws) => {
  await ws.begin();
  ws.write("ws/src/new", "");
  const report = await ws.json(["evidence", "finish", "rec", "--outcome", "timeout"], { exit: 2 });
  deepEqual([report.declared.exit_code, report.declared.log_source], [null, null]);
  deepEqual(changes(await ws.inspect(2)), ["added src/new"]);
  equal(ws.read("rec/command.log"), "");
});

workspaceTest("a refused finish leaves the record as it was", async (ws) => {
  await ws.begin();
  const before = ws.read("rec/manifest.json");
  ws.write("big.log", new Uint8Array(16 * 2 ** 20 + 1));
  ws.write("ok.log", "");
  await eachRow([
    ["--exit-code 0", /needs --log/],
    ["--log ok.log", /No result/],
    ["--exit-code 0 --log ok.log --outcome timeout", /exclude each other/],
    ["--exit-code 0 --log none.log", /none\.log.*no such file/],
    ["--exit-code 0 --log ws", /it is a folder/],
    ["--exit-code 0 --log big.log", /16 MiB.*--log-tail/],
    ["--exit-code 0 --log ok.log --test-results biuld", /biuld.*not a directory/],
  ], async ([args, expected]) => {
    const report = await ws.json(["evidence", "finish", "rec", ...args.split(" ")], { exit: 2 });
    match(reasons(report), expected);
    deepEqual([ws.read("rec/manifest.json"), ws.list("rec")], [before, [
      "COLCON_IGNORE",
      "manifest.json",
    ]]);
  });
  await ws.finish();
  match(reasons(await ws.finish([], { exit: 2, code: 9 })), /already finished/);
  equal((await ws.inspect(0)).declared.exit_code, 0);
});

workspaceTest("of racing finishes, one wins, with its own log", async (ws) => {
  await ws.begin();
  const runs = await Promise.all(
    [0, 1, 2, 3, 4, 5].map((n) =>
      ws.run([
        "evidence",
        "finish",
        "rec",
        `--exit-code=${n}`,
        "--log",
        ws.write(`${n}.log`, `${n}`),
      ])
    ),
  );
  const codes = runs.map(({ code }) => code);
  deepEqual(codes.toSorted(), [0, 2, 2, 2, 2, 2]);
  equal((await ws.inspect(0)).declared.exit_code, codes.indexOf(0));
  equal(ws.read("rec/command.log"), String(codes.indexOf(0)));
});

workspaceTest("finish keeps others' keys exactly, and files beside the log", async (ws) => {
  await ws.begin();
  const extra = '{"ticket": 12345678901234567890, "__proto__": [1.0, "é"],';
  ws.write("rec/manifest.json", ws.read("rec/manifest.json").replace("{", extra));
  ws.write("rec/command.log", "in place\n");
  ws.write("rec/notes.txt", "mine");
  await ws.run(["evidence", "finish", "rec", "--exit-code=0", "--log=rec/command.log"], {
    exit: 0,
  });
  match(
    ws.read("rec/manifest.json"),
    /"__proto__": \[\s+1\.0,\s+"\\u00e9"[^]*"ticket": 12345678901234567890/,
  );
  deepEqual([ws.read("rec/command.log"), ws.read("rec/notes.txt")], ["in place\n", "mine"]);
  await ws.inspect(0);
});

workspaceTest("a log may come from standard input, and a long one by its end", async (ws) => {
  const size = 40 * 2 ** 20 + 5, long = new Uint8Array(size).fill(46);
  long.set([101, 110, 100], size - 3);
  ws.write("long.log", long);
  for (const [record, log] of [["piped", "-"], ["filed", "long.log"]]) {
    await ws.begin([], { record });
    const args = ["evidence", "finish", record, "--exit-code=0", "--log", log];
    await ws.run(args, { exit: 2, stdin: long });
    const report = await ws.json([...args, "--log-tail"], { exit: 0, stdin: long });
    deepEqual(report.observed.log_tail, { original_size: size });
    const stored = ws.read(`${record}/command.log`);
    deepEqual([stored.length, stored.slice(-5)], [16 * 2 ** 20, "..end"]);
  }
});

workspaceTest("a command.log that the stored log replaces is kept", async (ws) => {
  const long = "x".repeat(16 * 2 ** 20 + 1);
  await eachRow([
    ["hung", "precious", ["--outcome=timeout"], 2],
    ["long", long, ["--exit-code=0", "--log=long/command.log", "--log-tail"], 0],
  ], async ([record, content, args, exit]) => {
    await ws.begin([], { record });
    ws.write(`${record}/command.log`, content);
    await ws.run(["evidence", "finish", record, ...args], { exit });
    ok(ws.load(`${record}/manifest.json`).complete);
    ok(ws.read(`${record}/command-${sha256(content).slice(0, 12)}.log`) === content);
  });
});

workspaceTest("--expect accepts one manifest only", async (ws) => {
  await ws.begin();
  const digest = (await ws.finish([], { code: 1 })).record_digest;
  await ws.inspect(0, ["--expect", digest]);
  await ws.inspect(0, ["--expect", digest.slice(7).toUpperCase()]);
  await ws.inspect(2, ["--expect", ""]);
  ws.editManifest((manifest) => manifest.result_declared.exit_code = 0);
  match(reasons(await ws.inspect(2, ["--expect", digest])), /not the expected/);
});

workspaceTest("a record's files follow the umask", async (ws) => {
  await ws.sh(`umask 027; echo > log
    waybill evidence begin --workspace ws --output a/b/rec --scope s --command c
    waybill evidence finish a/b/rec --exit-code 0 --log log`);
  const modes = ["", "/manifest.json", "/command.log"]
    .map((name) => Deno.statSync(ws.path(`a/b/rec${name}`)).mode & 0o777);
  deepEqual(modes, [0o750, 0o640, 0o640]);
});

workspaceTest("export gives an in-toto Statement that marks the claims", async (ws) => {
  await ws.begin();
  equal((await ws.json(["evidence", "export", "rec"], { exit: 2 })).error.code, "conflict");
  ws.write("ws/src/arm/node.py", "RATE = 20\n");
  await ws.finish([], { exit: 1, code: 4 });
  const { subject, predicate } = await ws.json(["evidence", "export", "rec"], { exit: 0 });
  deepEqual(subject[1], { name: "src/arm/node.py", digest: { sha256: sha256("RATE = 20\n") } });
  equal(predicate.materials[1].digest.sha256, sha256("RATE = 10\n"));
  deepEqual([predicate.command, predicate.byproducts.declared.exit_code], [[], 4]);
});
