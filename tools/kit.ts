// Builds the kit: one archive with Deno, waybill and a launcher, for a machine that has nothing.

import { createHash } from "node:crypto";
import { readdirSync } from "node:fs";
import { dirname } from "node:path";
import { gzip } from "../lib/core/archive/gzip.ts";
import { type TarMember, writeTar } from "../lib/core/archive/write_tar.ts";
import { concatBytes } from "../lib/core/read.ts";
import { utf8 } from "../lib/core/text.ts";
import { ENTRIES, fail, inTemporaryFolder, parseFlags, ROOT, typedPath } from "./common.ts";
import { BUILDS, DENO_VERSION, pinnedDeno } from "./kit/pinned_deno.ts";
import { writeJavaScript } from "./plain_javascript.ts";

const USAGE = `Usage: tools/task kit [OPTIONS]

  --target TRIPLE  ${[...BUILDS.keys()].join(" or ")} (default: this machine)
  --deno FILE      Deno ${DENO_VERSION} for that target (default: downloaded with npm)
  --output FILE    Where to write (default: dist/waybill-TRIPLE.tar.gz)`;

const OPTIONS = {
  target: { type: "string" },
  deno: { type: "string" },
  output: { type: "string" },
} as const;

function member(name: string, bytes: Uint8Array, mode?: number): TarMember {
  return { name: `waybill-kit/${name}`, size: bytes.length, content: [bytes], mode };
}

/** As JavaScript, so that a start needs no cache to be quick. */
function program(): TarMember[] {
  return inTemporaryFolder((folder) => {
    writeJavaScript(Deno.execPath(), ENTRIES, folder);
    return readdirSync(folder, { recursive: true, encoding: "utf8" })
      .filter((name) => name.endsWith(".js") && !name.startsWith("cache/")).sort()
      .map((name) => member(`program/${name}`, Deno.readFileSync(`${folder}/${name}`)));
  });
}

/** Deno's package has no licence file. Its terms are MIT, as waybill's are. */
function licences(): TarMember[] {
  const own = Deno.readTextFileSync(`${ROOT}/LICENSE`);
  const deno = own.replace(/^Copyright .*/m, "Copyright 2018-2026 the Deno authors") +
    "\nDeno embeds V8 and other libraries, each under its own licence. Its source names them:\n" +
    `https://github.com/denoland/deno/tree/v${DENO_VERSION}\n`;
  return [member("LICENSE", utf8(own)), member("LICENSE.deno", utf8(deno))];
}

const flags = parseFlags(OPTIONS, USAGE), target = flags.target ?? Deno.build.target;
const build = BUILDS.get(target) ?? fail(`There is no kit for ${target}.\n\n${USAGE}`);
// Another release would transpile and compress to other bytes.
if (Deno.version.deno !== DENO_VERSION) {
  if (Deno.env.has("WAYBILL_PINNED_DENO")) fail(`tools/task must pin Deno ${DENO_VERSION}.`);
  const again = new Deno.Command(`${ROOT}/tools/task`, {
    args: ["kit", ...Deno.args],
    cwd: typedPath("."),
    env: { WAYBILL_PINNED_DENO: "1" },
  });
  Deno.exit((await again.spawn().status).code);
}

const archive = concatBytes(
  await gzip(writeTar([
    member("waybill", Deno.readFileSync(`${ROOT}/tools/kit/waybill`), 0o755),
    member("libexec/deno", pinnedDeno(build, flags.deno && typedPath(flags.deno)), 0o755),
    ...licences(),
    ...program(),
  ])),
);
const output = flags.output ? typedPath(flags.output) : `${ROOT}/dist/waybill-${target}.tar.gz`;
try {
  Deno.mkdirSync(dirname(output), { recursive: true });
  Deno.writeFileSync(`${output}.partial`, archive);
  Deno.renameSync(`${output}.partial`, output);
} catch (error) {
  fail(`Could not write ${output}: ${error instanceof Error ? error.message : error}`);
}
console.log(`Built ${output}\nSHA-256 ${createHash("sha256").update(archive).digest("hex")}`);
