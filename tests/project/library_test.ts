// The library, as a script in another folder uses it.

import { pathToFileURL } from "node:url";
import { beginEvidence, finishEvidence, inspectEvidence } from "../../mod.ts";
import { deepEqual, rejects } from "../support/assert.ts";
import { noteCodes, workspaceTest } from "../support/evidence.ts";
import { PERMISSIONS, REPOSITORY } from "../support/scratch.ts";
import { eachRow } from "../support/table.ts";

workspaceTest("a script imports it by file URL, and gets what --json prints", async (ws) => {
  ws.write(
    "script.ts",
    `import * as waybill from "${pathToFileURL(`${REPOSITORY}/mod.ts`)}";
     await waybill.beginEvidence({ workspace: "ws", output: "rec", scope: "s", command: "c" });
     Deno.writeTextFileSync("log", "");
     await waybill.finishEvidence({ record: "rec", exitCode: 0, log: "log" });
     console.log(JSON.stringify(await waybill.inspectEvidence({ record: "rec" })));`,
  );
  const run = [Deno.execPath(), "run", "--cached-only", "--no-prompt", ...PERMISSIONS, "script.ts"];
  const report = JSON.parse((await ws.exec(run, { exit: 0 })).stdout);
  deepEqual(report, await ws.inspect(0));
  deepEqual(noteCodes(report), []);
});

workspaceTest("calls that race in one process take turns", async (ws) => {
  const record = ws.path("rec"), log = ws.write("log", "");
  const both = async (call) =>
    (await Promise.all([call(), call()])).map((r) => r.record_status).sort();
  const options = { workspace: ws.path("ws"), output: record, scope: "s", command: "c" };
  deepEqual(await both(() => beginEvidence(options)), ["incomplete", "open"]);
  deepEqual(await both(() => finishEvidence({ record, exitCode: 0, log })), [
    "consistent",
    "incomplete",
  ]);
});

Deno.test("options of the wrong shape are refused by name", async () => {
  await eachRow([
    [() => inspectEvidence(), /must be an object/],
    [() => inspectEvidence({}), /Missing record/],
    [() => inspectEvidence({ record: "r", expected: "x" }), /Unknown option "expected"/],
    [() => finishEvidence({ record: "r", exitCode: "0" }), /exitCode must be a whole number/],
    [
      () => beginEvidence({ output: "o", scope: "s", command: "c", watch: "src" }),
      /must be a list/,
    ],
  ], ([call, message]) => rejects(call, { name: "WaybillError", code: "usage", message }));
});
