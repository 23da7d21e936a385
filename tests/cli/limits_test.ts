// An input past its limit is refused by name. The large files are sparse, and cost no disk.

import { match } from "../support/assert.ts";
import { handoverTest } from "../support/handover.ts";
import { eachRow } from "../support/table.ts";

handoverTest("a file of 4 GiB is refused wherever a small one belongs", async (project) => {
  await project.setUp("pack @/rec --output @/p.tar.gz");
  await project.setUp("evidence begin --workspace @/ws --output @/open --scope s --command c");
  project.write("signers", "");
  await eachRow([
    ["big", "evidence finish open --exit-code 0 --log big", "16 MiB"],
    ["big", "verify p.tar.gz --allowed-signers big", "4 MiB"],
    ["big", "skill record skills --fixtures big", "8 MiB"],
    ["big", "skill check skills --baseline big", "128 MiB"],
    ["big", "handoff dispatch job --task t --instructions-file big", "16 MiB"],
    ["big", "handoff observe job big", "64 MiB"],
    ["p.tar.gz.sig", "verify p.tar.gz --allowed-signers signers", "64 KiB"],
    ["p.tar.gz", "verify p.tar.gz", "256 MiB"],
    ["rec/manifest.json", "evidence inspect rec", "16 MiB"],
    ["skills/s/SKILL.md", "skill scan skills", "8 MiB"],
    ["job/r-response.md", "handoff audit job", "16 MiB"],
  ], async ([file, line, limit]) => {
    Deno.truncateSync(project.write(file, "{text"), 2 ** 32);
    const { stdout, stderr } = await project.run(line.split(" "), { exit: 2 });
    match(stdout + stderr, new RegExp(`past the limit of ${limit}`), line);
  });
});

handoverTest("a chain of links cannot make a path without end", async (project) => {
  const name = "n".repeat(200);
  for (let n = 0; n < 25; n++) project.link(`far/${n}/${name}`, `../${n + 1}`);
  project.link("ws/src/far", "../../far/0");
  const report = await project.begin(["--links=record"], { exit: 2, record: "deep" });
  match(report.observed.reasons[0], /path is longer than 4,096/);
});

handoverTest("links that multiply the ways to a folder are refused", async (project) => {
  for (let n = 0; n < 30; n++) {
    for (const name of "ab") project.link(`far/${n}/${name}`, `../${n + 1}`);
  }
  project.link("ws/src/far", "../../far/0");
  const report = await project.begin(["--links=record"], { exit: 2, record: "wide" });
  match(report.observed.reasons[0], /ways by which links lead.*limit of 10,000/);
});
