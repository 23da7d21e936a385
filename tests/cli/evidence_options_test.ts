// The options that real ROS workspaces need, and the notes.

import { deepEqual, equal, match, ok } from "../support/assert.ts";
import { changes, noteCodes, reasons, workspaceTest } from "../support/evidence.ts";

const ROS = ["--preset", "ros"];
const storedPaths = (ws) =>
  ws.read("rec/snapshot-after.jsonl").trim().split("\n").map((line) => JSON.parse(line).path);

workspaceTest("excludes come before refusals, and every report lists them", async (ws) => {
  await ws.sh("cd ws; ln -s /usr src/.venv; mkfifo src/pipe.bag; touch src/keep.bag");
  const exclude = [".venv", "*.bag", "!keep.bag", "/records/"];
  const args = [...exclude.map((pattern) => `--exclude=${pattern}`), "--watch=."];
  deepEqual((await ws.begin(args, { record: "ws/records/1" })).observed.exclude, exclude);
  deepEqual((await ws.record(args)).observed.exclude, exclude);
  equal(ws.load("rec/manifest.json").record_version, 2);
  deepEqual(storedPaths(ws).filter((path) => !path.includes("arm")), [".", "src", "src/keep.bag"]);
  ws.remove("rec/command.log");
  deepEqual((await ws.inspect(2)).observed.exclude, exclude);
});

workspaceTest("--links record hashes through links, and stops at loops", async (ws) => {
  ws.write("elsewhere/driver.py", "A = 1\n");
  ws.link("elsewhere/back", "../ws/src");
  const links = {
    driver: "../../elsewhere",
    dangling: "later",
    self: "self",
    up: "..",
    null: "/dev/null",
  };
  for (const [name, target] of Object.entries(links)) ws.link(`ws/src/${name}`, target);
  await ws.record(["--links=record"]);
  deepEqual(
    storedPaths(ws).slice(4).map((path) => path.slice(4)),
    ["dangling", "driver", "driver/back", "driver/driver.py", "null", "self", "up"],
  );
  await ws.inspect(0);

  ws.write("elsewhere/driver.py", "A = 2\n");
  await ws.sh("cd ws/src; touch later; ln -sfn ../. up");
  deepEqual(changes(await ws.inspect(1)), [
    "content src/dangling",
    "content src/driver/driver.py",
    "added src/later",
    "target src/up",
  ]);
  const inside = await ws.begin(["--links=record"], { exit: 2, record: "elsewhere/rec" });
  match(reasons(inside), /inside the watched path/);
});

workspaceTest("--links record keeps a link that lies above a watched path", async (ws) => {
  ws.link("ws/current", "src");
  await ws.record(["--links=record", "--watch=current/arm/node.py"]);
  deepEqual(storedPaths(ws), ["current", "current/arm/node.py"]);
  await ws.sh("ln -sfn ./src ws/current");
  deepEqual(changes(await ws.inspect(1)), ["target current"]);
});

workspaceTest("--portable lets a clone match, but no more than that", async (ws) => {
  const shell = (root) => ({
    env: {
      AMENT_PREFIX_PATH: `${ws.path(root)}/install:${ws.path("ws2")}:/opt/ros/jazzy`,
      CYCLONEDDS_URI: `file://${ws.path(root)}/dds.xml`,
    },
  });
  ws.write("ws/dds.xml", "<a/>");
  ws.link("ws/src/alias", ws.path("ws/src/arm/node.py"));
  await ws.sh("mkdir -p ws/src/empty/nested");
  await ws.record(ROS, shell("ws"));
  await ws.sh(`cp -a ws clone; rm -r clone/src/empty; chmod -R g+w,o-rwx clone
    ln -sf "$PWD/clone/src/arm/node.py" clone/src/alias; ln -s clone linked`);
  await ws.inspect(0, ["--workspace=clone"], shell("clone"));
  await ws.inspect(0, ["--workspace", ws.path("linked")], shell("linked"));

  const { details } = (await ws.inspect(1, ["--workspace=clone"], shell("ws"))).observed;
  deepEqual([details[0].came, details[0].went], [[ws.path("ws/install")], [
    ws.path("clone/install"),
  ]]);
  await ws.sh("chmod u+x clone/src/arm/limits.yaml");
  const report = await ws.inspect(1, ["--workspace=clone"], shell("clone"));
  deepEqual(changes(report), ["mode src/arm/limits.yaml"]);
});

workspaceTest("the ROS preset watches settings, their files and colcon's", async (ws) => {
  const env = {
    CYCLONEDDS_URI: `<General/>,file://${ws.write("cyclone.xml", "<a/>")}`,
    ZENOH_SESSION_CONFIG_URI: ws.path("zenoh.json5"),
  };
  await ws.record(ROS, { env });
  for (
    const litter of [".pytest_cache/v", ".node.py.swp", "node.py~", "#node.py#", "a.egg-info/b"]
  ) {
    ws.write(`ws/src/arm/${litter}`, "");
  }
  await ws.inspect(0, [], { env });

  for (const name of ["cyclone.xml", "zenoh.json5", "ws/colcon.meta"]) ws.write(name, "new");
  const report = await ws.inspect(1, [], {
    env: { ...env, ROS_SECURITY_FUTURE: "1", GTEST_FILTER: "" },
  });
  deepEqual(changes(report), [
    "added colcon.meta",
    "value CYCLONEDDS_URI:content",
    "value GTEST_FILTER",
    "value ROS_SECURITY_FUTURE",
    "value ZENOH_SESSION_CONFIG_URI:content",
  ]);
});

workspaceTest("a secret is compared, but never stored or shown", async (ws) => {
  const env = {
    FLEET_TOKEN: "hunter2",
    db_password: "hunter2",
    BROKER: "mqtt://me:hunter2@hub",
    ARM: "left",
  };
  await ws.record(Object.keys(env).map((name) => `--env=${name}`), { env });
  await ws.inspect(0, [], { env });
  const report = await ws.inspect(1, [], { env: { ...env, FLEET_TOKEN: "hunter3", ARM: "right" } });
  deepEqual(changes(report), ["value ARM", "value FLEET_TOKEN"]);
  equal(report.observed.details[0].after, "right");
  ok(!(JSON.stringify(report) + ws.read("rec/manifest.json")).includes("hunter"));
});

workspaceTest("notes point at doubts without changing the status", async (ws) => {
  Deno.utimeSync(ws.write("old.log", ""), 1e9, 1e9);
  deepEqual(noteCodes(await ws.begin()), []);
  ws.write("ws/src/arm/node.py", "RATE = 10\n");
  await ws.run(["evidence", "finish", "rec", "--exit-code=0", "--log=old.log"], { exit: 0 });
  const report = await ws.inspect(0);
  deepEqual(noteCodes(report), ["touched", "log-predates-begin"]);
  match(report.observed.notes[0].message, /"src\/arm\/node\.py" got/);

  await ws.sh("chmod -R o-rwx,g+w ws/src; mkdir -p other/src ws/none");
  equal(noteCodes(await ws.inspect(1)).at(-1), "only-modes-differ");
  equal(noteCodes(await ws.inspect(1, ["--workspace=other"])).at(-1), "wrong-workspace");
  deepEqual(noteCodes(await ws.begin(["--watch=none"], { record: "empty" })), ["empty-scope"]);
});

workspaceTest("--follows tells a fresh build from a stale or failed one", async (ws) => {
  const follow = async (build, record, more = []) =>
    noteCodes(await ws.begin(["--follows", build, ...more], { record }));
  await ws.begin([], { record: "built" });
  match(reasons(await ws.begin(["--follows=built"], { exit: 2 })), /never finished/);
  const built = await ws.finish([], { record: "built" });
  deepEqual(await follow("built", "rec", ROS), []);
  equal((await ws.finish()).observed.follows.record_digest, built.record_digest);

  await ws.begin([], { record: "broken" });
  await ws.finish([], { record: "broken", code: 2 });
  deepEqual(await follow("broken", "after-failure"), ["stale-build"]);
  await ws.finish([], { record: "after-failure" });
  deepEqual(await follow("after-failure", "chained"), ["stale-build"]);

  ws.write("ws/src/arm/limits.yaml", "speed: 2\n");
  deepEqual(await follow("built", "narrower", ["--watch=src/arm/node.py"]), ["stale-build"]);
});

workspaceTest("text sets a few real changes apart from thousands of others", async (ws) => {
  for (let n = 0; n < 600; n++) ws.write(`ws/src/pkg${n % 3}/include/h${n}.hpp`, "");
  await ws.begin([], { env: { PYTHONPATH: "/a:/b" } });
  await ws.finish([], { code: 1, env: { PYTHONPATH: "/a:/b" } });
  await ws.sh("chmod 600 ws/src/pkg*/include/*");
  ws.write("ws/src/pkg1/include/h1.hpp", "edited");
  ws.write("ws/src/\x1b[2J\n\u202e.py", "");
  const { stdout } = await ws.run(["evidence", "inspect", "rec", "--format=text"], {
    exit: 1,
    env: { PYTHONPATH: "/b:/c" },
  });
  match(stdout, /^changed: rec has 602 differences \(declared exit code 1\)\n/);
  match(stdout, /content +src\/pkg1\/include\/h1\.hpp\n +added +src\/\\u001b\[2J\\n\\u202e\.py\n/);
  match(stdout, /mode +599 entries, by folder:\n +src\/pkg0\/include\/ +\(200\)/);
  match(stdout, /Environment since finish\n +PYTHONPATH:\n +\+ \/c\n +- \/a\n/);
  ok(stdout.split("\n").length < 30);
});

workspaceTest("a link to the repository that holds the workspace is hashed through", async (ws) => {
  ws.write("package/node.py", "A = 1\n");
  ws.link("ws/src/repo", "../..");
  await ws.begin(ROS, { record: "ws/rec" });
  await ws.run(["evidence", "finish", "ws/rec", "--exit-code=0", "--log=/dev/null"], { exit: 0 });
  ws.write("package/node.py", "A = 2\n");
  const report = await ws.json(["evidence", "inspect", "ws/rec"], { exit: 1 });
  deepEqual(changes(report), ["content src/repo/package/node.py"]);
});

workspaceTest("what a run excludes does not make its build stale", async (ws) => {
  await ws.record();
  ws.write("ws/src/arm/.pytest_cache/v", "");
  ws.write("ws/src/arm/generated.hpp", "");
  const args = [...ROS, "--follows=rec", "--exclude", ws.path("ws/src/arm/*.hpp")];
  deepEqual(noteCodes(await ws.begin(args, { record: "test" })), []);
});
