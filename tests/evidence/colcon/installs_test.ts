import { deepEqual, match } from "../../support/assert.ts";
import { benchTable, benchTest, noteCodes } from "../../support/evidence.ts";

benchTable("an egg-link gets a note unless the code behind it is judged", [
  [{ watch: ["install"] }, {}, ["unwatched-code"]],
  [{ watch: ["install", "src"] }, {}, []],
  [{ produced: ["install"] }, {}, []],
  [{ produced: ["install"] }, { only: ["produced"] }, ["unwatched-code"]],
  [{ produced: ["install"] }, { only: ["files"] }, []],
], async (bench, [options, terms, notes]) => {
  bench.link("ws/build/arm/arm", bench.path("ws/src/arm"));
  bench.write("ws/install/arm/lib/arm.egg-link", `${bench.path("ws/build/arm")}\n.`);
  await bench.cycle("rec", options);
  deepEqual(noteCodes(await bench.judge("rec", terms)), notes);
});

benchTest("an installed link whose source was deleted gets a note", async (bench) => {
  bench.link("ws/src/compile_commands.json", "../build/compile_commands.json");
  bench.link("ws/install/arm/limits.yaml", bench.path("ws/src/arm/limits.yaml"));
  const options = { preset: "ros", produced: ["install"] };
  deepEqual(noteCodes(await bench.cycle("whole", options)), []);
  bench.remove("ws/src/arm/limits.yaml");
  deepEqual(noteCodes(await bench.cycle("rec", options, { "install/setup.sh": "" })), [
    "orphaned-install",
  ]);
});

benchTest("so does a file that its package's last install did not list", async (bench) => {
  const installed = [
    "share/arm/new.launch",
    "share/arm/old.launch",
    "share/arm/package.sh",
    "share/arm/hook/path.sh",
    "share/ament_index/resource_index/packages/arm",
  ];
  const { observed } = await bench.cycle("rec", { produced: ["install"] }, {
    ...Object.fromEntries(installed.map((path) => [`install/arm/${path}`, ""])),
    "install/unlisted/lib/node": "",
    "build/arm/install_manifest.txt": "/moved/install/arm/share/arm//new.launch",
  });
  match(observed.notes[0].message, /left for "install\/arm\/share\/arm\/old\.launch"\. /);
});
