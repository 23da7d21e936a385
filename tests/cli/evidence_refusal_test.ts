// What cannot be looked at is refused by name, never skipped.

import { deepEqual, equal, match } from "../support/assert.ts";
import { reasons, workspaceTest } from "../support/evidence.ts";
import { asOrdinaryUser } from "../support/unprivileged.ts";
import { eachRow } from "../support/table.ts";

const BEGIN = ["evidence", "begin", "--workspace=ws", "--scope=s", "--command=c"];

workspaceTest("every entry that cannot be recorded is named, with the way out", async (ws) => {
  await ws.record();
  ws.write("outside", "");
  await ws.sh(`cd ws/src; ln -s nowhere dangling; ln -s arm folder; mkfifo fifo
    ln -s loop loop; ln -s ../../outside out; ln -s fifo special`);
  for (const report of [await ws.begin([], { exit: 2, record: "new/rec" }), await ws.inspect(2)]) {
    equal(report.observed.reasons.length, 6);
    await eachRow([
      /"src\/dangling": it is a link that leads to nothing.*--links record/,
      /"src\/fifo": it is a FIFO.*--exclude/,
      /"src\/folder": it is a link to a directory/,
      /"src\/loop": it is a link that loops/,
      /"src\/out": it is a link that leaves the workspace/,
      /"src\/special": it is a link to a FIFO/,
    ], (expected) => match(reasons(report), expected));
  }
  deepEqual(ws.list(), ["outside", "rec", "run.log", "ws"]);
});

workspaceTest("twenty offenders are named, and the rest counted", async (ws) => {
  for (let n = 10; n < 35; n++) ws.link(`ws/src/link${n}`, "nowhere");
  const report = await ws.begin([], { exit: 2 });
  equal(report.observed.reasons.length, 21);
  match(reasons(report), /link29[^]*25 entries/);
});

if (Deno.build.os === "linux") {
  for (
    const [what, script] of Object.entries({
      "a file's name": `touch "$(printf 'caf\\351')"`,
      "a folder's name": `mkdir "$(printf 'caf\\351')"`,
      "a name that looks like a real one": `touch "$(printf 'caf\\351')" 'caf\ufffd'`,
      "a link's text": `ln -s "$(printf 'caf\\351')" caf`,
    })
  ) {
    workspaceTest(`${what} that is not UTF-8 is refused`, async (ws) => {
      await ws.record(["--links=record"]);
      await ws.sh(`cd ws/src; ${script}`);
      match(reasons(await ws.inspect(2)), /"src\/caf.*not UTF-8/);
      await ws.begin(["--exclude=caf*"], { record: "without" });
    });
  }

  workspaceTest("a variable that is not UTF-8 is refused only if it is watched", async (ws) => {
    const begin = (name, output) =>
      `export ${name}="$(printf '\\351')"
      waybill ${BEGIN.join(" ")} --preset ros --output ${output}`;
    await ws.sh(begin("UNRELATED", "a"));
    match((await ws.sh(begin("ROS_DISTRO", "b"), { exit: 2 })).stdout, /ROS_DISTRO.*UTF-8/);
  });
}

workspaceTest("begin refuses what would make a useless record, and writes nothing", async (ws) => {
  ws.link("ws/linked", "src");
  ws.link("into", "ws/src");
  ws.write("taken/keep", "mine");
  await eachRow(
    [
      [["--output=taken"], /already exists/],
      [["--output=taken/keep/rec"], /not a folder|already exists/],
      [["--output=ws/src/rec"], /inside the watched path "src"/],
      [["--output=into/deep/rec"], /inside the watched path "src"/],
      [["--output=ws/rec", "--watch=."], /inside the watched path "\."/],
      [["--output=rec", "--watch=.."], /leaves the workspace/],
      [["--output=rec", "--watch=/etc"], /leaves the workspace/],
      [["--output=rec", "--watch=scr"], /"scr".*no such path/],
      [["--output=rec", "--watch=linked/arm"], /"linked": it is a link above a watched path/],
      [["--output=rec", "--env=TOKEN=hunter2"], /"TOKEN=…" is not the name/],
      [["--output=rec", "--produced=."], /holds the watched path "src"/],
      [["--output=rec", "--produced=../out"], /produced path.*leaves the workspace/],
      [["--output=ws/install/rec", "--produced=install"], /inside the watched path "install"/],
      [["--output=rec", "--exclude="], /names nothing/],
      [["--output=rec", "--follows=taken"], /no manifest\.json/],
    ],
    async ([args, expected]) =>
      match(reasons(await ws.json([...BEGIN, ...args], { exit: 2 })), expected),
  );
  const blank = ["evidence", "begin", "--workspace=ws", "--output=rec", "--scope= ", "--command=c"];
  match(reasons(await ws.json(blank, { exit: 2 })), /--scope is blank/);
  deepEqual([ws.list(), ws.list("ws/src"), ws.list("taken")], [["into", "taken", "ws"], ["arm"], [
    "keep",
  ]]);
});

workspaceTest("an ordinary user is told what cannot be read or written", async (ws) => {
  await ws.record();
  await ws.begin([], { record: "open" });
  for (const name of ["closed/a", "unsearchable/b", "secret"]) ws.write(`ws/src/${name}`, "");
  const run = await asOrdinaryUser(ws);
  await ws.sh("chmod 0 ws/src/closed ws/src/secret; chmod 444 ws/src/unsearchable; chmod 555 open");

  const report = JSON.parse((await run(["evidence", "inspect", "rec"], { exit: 2 })).stdout);
  deepEqual(
    report.observed.reasons.map((reason) => /"(.*)": permission denied/.exec(reason)?.[1]),
    ["src/closed", "src/secret", "src/unsearchable/b"],
  );
  await ws.sh("chmod -R u+rwX ws; cd ws/src; rm -r closed unsearchable secret");
  await eachRow([
    ["evidence", "finish", "open", "--outcome=timeout"],
    [...BEGIN, "--output=open/new/rec"],
  ], async (args) => match((await run(args, { exit: 2 })).stdout, /permission denied/));
  deepEqual(ws.list("open"), ["COLCON_IGNORE", "manifest.json"]);
  await run(["evidence", "inspect", "rec"], { exit: 0 });
});
