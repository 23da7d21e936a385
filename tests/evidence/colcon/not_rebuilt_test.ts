// A partial build. The package `arm` was built an hour ago, and the followed build builds `nav`.

import { pause } from "../../../lib/core/pause.ts";
import { deepEqual } from "../../support/assert.ts";
import { benchTable } from "../../support/evidence.ts";

const edit = (bench) => bench.write("ws/src/arm/node.py", "RATE = 20\n");

/** A ctime counts whole seconds, and cannot be set. */
async function editAsRsyncDoes(bench) {
  await pause(1020 - Date.now() % 1000);
  edit(bench);
  bench.date("ws/src/arm/node.py", -7200);
}

/** How `arm` is known, by the name of its build folder and the files that tell. */
const KNOWN_BY = {
  manifest: ["driver", () => ({ "src/arm/package.xml": "<package><name>driver</name></package>" })],
  cmake: [
    "Driver",
    (ws) => ({ "build/Driver/CMakeCache.txt": `CMAKE_HOME_DIRECTORY:INTERNAL=${ws}/src/arm\n` }),
  ],
  folder: ["arm", () => ({})],
  python: [
    "py-arm",
    () => ({ "src/arm/setup.py": "", "build/py-arm/colcon_command_prefix_setup_py.sh": "" }),
  ],
};

/** Deletes the package's build folder, and leaves it installed in a prefix. */
function keepOnlyInstalled(bench, prefix) {
  bench.remove("ws/build/driver");
  bench.write(`ws/${prefix}/share/colcon-core/packages/driver`, "");
  bench.date(`ws/${prefix}/share/colcon-core/packages/driver`, -3600);
}

const CASES = [
  ...["install/driver", "install"].flatMap((prefix) => [
    ["manifest", `only in ${prefix}`, (bench) => keepOnlyInstalled(bench, prefix), false],
    [
      "manifest",
      `an edit, only in ${prefix}`,
      (bench) => [edit(bench), keepOnlyInstalled(bench, prefix)],
      true,
    ],
  ]),
  ...Object.keys(KNOWN_BY).flatMap((way) => [
    [way, "nothing", () => {}, false],
    [way, "an edit", edit, true],
  ]),
  ["manifest", "an edit that keeps an old date", editAsRsyncDoes, true],
  ["manifest", "a new file", (bench) => bench.write("ws/src/arm/new.py", ""), true],
  ["manifest", "a deleted file", (bench) => bench.remove("ws/src/arm/node.py"), true],
  ["manifest", "a cache", (bench) => bench.write("ws/src/arm/__pycache__/node.pyc", ""), false],
  ["manifest", "a file in no package", (bench) => bench.write("ws/src/README", ""), false],
  [
    "manifest",
    "a failed build",
    (bench) => bench.write("ws/build/driver/colcon_build.rc", "2\n"),
    true,
  ],
  [
    "manifest",
    "an edit, never built",
    (bench) => [edit(bench), bench.remove("ws/build/driver")],
    false,
  ],
  [
    "cmake",
    "an edit, hidden from colcon",
    (bench) => [edit(bench), bench.write("ws/src/arm/COLCON_IGNORE", "")],
    false,
  ],
];

benchTable(
  "a package that the build left out is stale once it changes",
  CASES,
  async (bench, row) => {
    const [way, , change, isStale] = row, [name, files] = KNOWN_BY[way];
    bench.addPackage("src/nav");
    for (const [path, text] of Object.entries(files(bench.path("ws")))) {
      bench.write(`ws/${path}`, text);
    }
    for (const entry of [...bench.list("ws/src/arm"), "."]) {
      bench.date(`ws/src/arm/${entry}`, -7200);
    }
    bench.write(`ws/build/${name}/colcon_build.rc`, "0\n");
    bench.date(`ws/build/${name}/colcon_build.rc`, -3600);
    await change(bench);

    await bench.cycle("built", {}, { "build/nav/colcon_build.rc": "0\n" });
    // The record vouches for the content of what it built, so a later date there means nothing.
    bench.date("ws/src/nav/package.xml", 60);
    const { observed } = await bench.open("rec", { follows: bench.path("built") });
    deepEqual(observed.follows.not_rebuilt?.examples, isStale ? [name] : undefined);
    deepEqual(observed.notes.map(({ code }) => code), isStale ? ["stale-build"] : []);
  },
);

benchTable("where the earlier build has a record, content decides and dates do not", [
  ["a touch", (bench) => bench.date("ws/src/arm/node.py", 5), undefined],
  ["an edit in the other package", (bench) => bench.write("ws/src/nav/new.py", ""), undefined],
  ["an edit with an old date", (bench) => [edit(bench), bench.date("ws/src/arm/node.py", -7200)], [
    "arm",
  ]],
], async (bench, [, change, expected]) => {
  for (const name of ["arm", "nav"]) bench.addPackage(`src/${name}`);
  await bench.cycle("first", {}, {
    "build/arm/colcon_build.rc": "0\n",
    "build/nav/colcon_build.rc": "0\n",
  });
  change(bench);
  await bench.cycle("built", {}, { "build/nav/colcon_build.rc": "0\n" });
  const { observed } = await bench.open("rec", { follows: bench.path("built") });
  deepEqual(observed.follows.not_rebuilt?.examples, expected);
});

const BOOTED_IN_1970 = 300_000 - Date.now();

/** The first build has no record. `base` is colcon's `--build-base`. */
benchTable("what the followed build built does not rest on the clock, or on its scope", [
  ["1970 at begin, and a deleted file", {
    before: (bench) => bench.remove("ws/src/arm/node.py"),
    clock: BOOTED_IN_1970,
  }, ["arm"]],
  ["a clock that went back during a full build", {
    before: edit,
    builds: ["arm", "nav"],
    during: (bench) => bench.date("ws/build/arm/colcon_build.rc", -86400),
  }, undefined],
  ["a clock that went back since the first build", {
    before: (bench) => [edit(bench), bench.date("ws/build/arm/colcon_build.rc", 86400)],
  }, ["arm"]],
  ["a build that watched its own package", { before: edit, watch: ["src/nav"] }, ["arm"]],
  ["the same, and no edit", { watch: ["src/nav"] }, undefined],
  ["another build base", { before: edit, base: "out" }, ["arm"]],
], async (bench, [, run, expected]) => {
  const { before, during, clock = 0, builds = ["nav"], watch, base = "build" } = run;
  const build = (name) => bench.write(`ws/${base}/${name}/colcon_build.rc`, "0\n");
  for (const name of ["arm", "nav"]) bench.addPackage(`src/${name}`);
  bench.write(`ws/${base}/.built_by`, "colcon\n");
  for (const name of ["arm", "nav"]) build(name);
  await pause(12);
  before?.(bench);

  bench.clockError = clock;
  await bench.open("built", { watch });
  builds.forEach(build);
  during?.(bench);
  bench.clockError = 0;
  await bench.close("built");
  const { observed } = await bench.open("rec", { follows: bench.path("built") });
  deepEqual(observed.follows.not_rebuilt?.examples, expected);
});
