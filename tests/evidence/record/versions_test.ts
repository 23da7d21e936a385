// A record is version 1 for as long as evidence.py could finish and read it.

import { beginEvidence, finishEvidence, inspectEvidence } from "../../../mod.ts";
import { deepEqual, equal, ok } from "../../support/assert.ts";
import { benchTable, workspaceTest } from "../../support/evidence.ts";

/** A manifest spends six bytes on each of these characters, so few files make it large. */
const LONG = Array(3).fill("é".repeat(120)).join("/");

function plant(ws, from, to) {
  for (let n = from; n < to; n++) ws.write(`ws/src/${LONG}/${n}`, "");
}

const begin = (ws, folder) =>
  beginEvidence({ workspace: ws.path("ws"), output: ws.path(folder), scope: "s", command: "c" });
const finish = (ws, folder) =>
  finishEvidence({ record: ws.path(folder), exitCode: 0, log: ws.write("log", "") });
const version = (ws, folder) => ws.load(`${folder}/manifest.json`).record_version;

workspaceTest("the version follows the size of the finished manifest", async (ws) => {
  plant(ws, 0, 3500);
  await begin(ws, "fits");
  await finish(ws, "fits");
  const { size } = Deno.statSync(ws.path("fits/manifest.json"));
  equal(version(ws, "fits"), 1);
  ok(size > 15 * 2 ** 20 && size <= 16 * 2 ** 20, `${size} bytes`);

  await begin(ws, "grows");
  ws.write("grows/manifest.json", ws.read("grows/manifest.json").replace("{", '{"ticket": 7,'));
  plant(ws, 3500, 3800);
  await begin(ws, "large");
  deepEqual([version(ws, "grows"), version(ws, "large")], [1, 2]);
  equal((await finish(ws, "large")).record_status, "consistent");

  const finished = await finish(ws, "grows");
  deepEqual([version(ws, "grows"), ws.load("grows/manifest.json").ticket], [2, 7]);
  equal(finished.observed.changes.length, 300);
  deepEqual(await inspectEvidence({ record: ws.path("grows") }), finished);
});

benchTable("a record gets the lowest version whose readers judge it rightly", [
  ["plain", {}, [1, 1]],
  ["results named to finish", { finish: { testResults: ["src"] } }, [1, 1]],
  ["the preset", { begin: { preset: "ros" } }, [2, 2]],
  ["a named run", { origin: "run" }, [2, 2]],
  ["results named to begin", { begin: { testResults: ["build"] } }, [3, 2]],
  ["produced paths", { begin: { produced: ["install"] } }, [3, 3]],
  ["colcon's defaults", { begin: { preset: "ros" }, file: "home/defaults.yaml" }, [3, 3]],
  ["a hook", { origin: "hook" }, [3, 3]],
  ["no log", { finish: { log: undefined }, extras: { logOptional: true } }, [1, 3]],
  ["an unknown exit code", { extras: { exitUnknown: true } }, [1, 3]],
], async (bench, [, row, expected]) => {
  bench.variables.COLCON_HOME = bench.path("home");
  if (row.file) bench.write(row.file, "");
  await bench.open("rec", row.begin, row.origin);
  const whileOpen = version(bench, "rec");
  const finished = await bench.close("rec", row.finish, row.extras);
  deepEqual([whileOpen, version(bench, "rec")], expected);
  deepEqual((await bench.judge()).observed, finished.observed);
});
