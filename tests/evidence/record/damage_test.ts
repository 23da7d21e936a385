// A damaged record is incomplete, and any change to a tree is found.

import { beginEvidence, finishEvidence, inspectEvidence } from "../../../mod.ts";
import { deepEqual, equal, match, notEqual } from "../../support/assert.ts";
import { reasons, workspaceTest } from "../../support/evidence.ts";
import { Random } from "../../support/random.ts";
import { eachRow } from "../../support/table.ts";

const VERSIONS = { 1: {}, 2: { links: "record" }, 3: { produced: ["install"] } };

async function record(ws, options, folder = "rec") {
  const record = ws.path(folder);
  ws.write("ws/install/arm/node", "built\n");
  await beginEvidence({
    workspace: ws.path("ws"),
    output: record,
    scope: "s",
    command: "c",
    ...options,
  });
  return await finishEvidence({ record, exitCode: 0, log: ws.write("log", "done\n") });
}

/** The path of every value in a manifest, except those under its optional key. */
function* fieldsOf(value, path = []) {
  if (typeof value !== "object" || value === null) return;
  for (const key of Object.keys(value).filter((key) => key !== "waybill")) {
    yield [...path, key];
    yield* fieldsOf(value[key], [...path, key]);
  }
}

for (const [version, options] of Object.entries(VERSIONS)) {
  workspaceTest(`version ${version}: a wrong type in any field is incomplete`, async (ws) => {
    await record(ws, options);
    const whole = ws.read("rec/manifest.json");
    await eachRow(fieldsOf(JSON.parse(whole)), async (path) => {
      ws.write("rec/manifest.json", whole);
      ws.editManifest((top) =>
        path.slice(0, -1).reduce((at, key) => at[key], top)[path.at(-1)] = 0.5
      );
      const report = await inspectEvidence({ record: ws.path("rec") });
      equal(report.record_status, "incomplete");
      match(reasons(report), new RegExp(`manifest\\.json.*${path[0]}`));
    });
  });

  workspaceTest(
    `version ${version}: under expect, no damage turns changed into consistent`,
    async (ws) => {
      const expect = (await record(ws, options)).record_digest;
      ws.write("ws/src/arm/node.py", "RATE = 20\n");
      await record(ws, options, "forged");
      const inspect = async () =>
        (await inspectEvidence({ record: ws.path("rec"), expect })).record_status;
      equal(await inspect(), "changed");

      const random = new Random(8),
        names = ws.list("rec").filter((name) => name !== "COLCON_IGNORE");
      for (let round = 0; round < 200; round++) {
        const name = random.pick(names), whole = ws.read(`rec/${name}`);
        const at = random.below(whole.length),
          cut = whole.slice(0, at),
          forged = ws.read(`forged/${name}`);
        const damaged = random.pick([
          cut,
          `${cut}\x01${whole.slice(at + 1)}`,
          cut + whole.slice(at + 1),
          forged,
        ]);
        ws.write(`rec/${name}`, damaged);
        equal(
          await inspect(),
          damaged === whole ? "changed" : "incomplete",
          `${name}, round ${round}`,
        );
        ws.write(`rec/${name}`, whole);
      }
    },
  );

  workspaceTest(
    `version ${version}: any change to a random tree is found, and only it`,
    async (ws) => {
      const random = new Random(Number(version));
      const name = () =>
        "n" + random.text(["a", "-", ".", " ", "\n", '"', "é", "～", "🤖", "0"], 2);
      const EDITS = {
        content: (path) => Deno.writeTextFileSync(path, "!", { append: true }),
        mode: (path) => Deno.chmodSync(path, Deno.statSync(path).mode ^ (1 << random.below(6))),
        removed: (path) => Deno.removeSync(path),
        kind: (path) => [Deno.removeSync(path), Deno.mkdirSync(path)],
        added: (path) => Deno.writeTextFileSync(`${path}+`, ""),
      };
      for (let round = 0; round < 30; round++) {
        ws.remove("ws/src");
        const files = Array.from(
          { length: 12 },
          () => ["src", ...random.list(3, name), `${name()}!`].join("/"),
        );
        for (const file of files) {
          ws.write(`ws/${file}`, name());
        }
        const folder = `rec${round}`;
        equal((await record(ws, options, folder)).record_status, "consistent");
        const file = random.pick(files), change = random.pick(Object.keys(EDITS));
        EDITS[change](ws.path(`ws/${file}`));
        const { details } = (await inspectEvidence({ record: ws.path(folder) })).observed;
        const expected = change === "added" ? `${file}+` : file;
        deepEqual(details, [{ phase: "since-finish", section: "files", name: expected, change }]);
      }
    },
  );
}

workspaceTest("a manifest that evidence.py would misjudge is refused", async (ws) => {
  await record(ws, {});
  const whole = ws.read("rec/manifest.json"), file = "src/arm/node.py";
  await eachRow([
    [(m) => m.record_version = 4, /version 4.*newer waybill/],
    [(m) => m.after.files[file].size = 1, /unknown key "size"/],
    [(m) => m.after.environment.HOME = "/", /unknown key "HOME"/],
    [(m) => delete m.after.environment.ROS_DISTRO, /ROS_DISTRO is missing/],
    [(m) => m.after.files.srcs = m.after.files.src, /outside the watched paths/],
    [(m) => m.after.files["src/../x"] = m.after.files.src, /not plain and relative/],
    [(m) => m.watch = ["src", "src"], /sorted and unique/],
    [(m) => m.result_declared.log_source = null, /log_source must be/],
    [(m) => m.watch = [], /watch is empty/],
    [(m) => m.watch = ["/etc"], /inside the workspace/],
    [(m) => m.result_declared.exit_code = 256, /from 0 to 255/],
    [(m) => m.result_declared.outcome = "timeout", /must be null/],
  ], async ([edit, expected]) => {
    ws.write("rec/manifest.json", whole);
    ws.editManifest(edit);
    const report = await inspectEvidence({ record: ws.path("rec") });
    match(reasons(report), expected);
    equal(report.declared.command, "c");
    notEqual(report.record_digest, null);
  });
});
