// Builds the executable: tools/task compile [--target TRIPLE | --offline [--deno PATH]] [--output F]

import { dirname } from "node:path";
import {
  ENTRIES,
  fail,
  inTemporaryFolder,
  parseFlags,
  PERMISSIONS,
  ROOT,
  run,
  typedPath,
} from "./common.ts";
import { writeJavaScript } from "./plain_javascript.ts";

/** Deno 2 downloads a runtime to embed. This release can embed itself. */
const OFFLINE_VERSION = "1.41.0";

const OFFLINE_V8_FLAGS = [
  // Collects garbage sooner, which trades a little time for a fifth of the peak memory.
  "--heap-growing-percent=50",
  "--max-semi-space-size=8",
  // A command lives for seconds at most, so optimising must be cheap or it comes too late.
  "--max-inlined-bytecode-size=100",
  "--max-inlined-bytecode-size-cumulative=150",
  "--invocation-count-for-turbofan=5000",
  "--no-turboshaft",
  "--no-regexp-tier-up",
].join(",");

const USAGE = `Usage: tools/task compile [OPTIONS]

  --target TRIPLE  Build for another machine, such as aarch64-unknown-linux-gnu
  --offline        Build with Deno ${OFFLINE_VERSION}, which downloads no runtime
  --deno PATH      That Deno, for --offline (default: installed from conda-forge)
  --output FILE    Where to write (default: dist/waybill)
  --dry-run        Print the command, and build nothing`;

const OPTIONS = {
  target: { type: "string" },
  offline: { type: "boolean" },
  deno: { type: "string" },
  output: { type: "string" },
  "dry-run": { type: "boolean" },
} as const;

type Flags = ReturnType<typeof parseFlags<typeof OPTIONS>>;

function isOfflineDeno(path: string): boolean {
  return run([path, "--version"])?.stdout.startsWith(`deno ${OFFLINE_VERSION} `) ?? false;
}

function offlineDeno(given: string | undefined): string {
  if (given !== undefined) {
    if (isOfflineDeno(typedPath(given))) return typedPath(given);
    fail(`${given} is not Deno ${OFFLINE_VERSION}. The offline build needs exactly that release.`);
  }
  const cache = Deno.env.get("XDG_CACHE_HOME") || `${Deno.env.get("HOME")}/.cache`;
  const prefix = `${cache}/waybill/deno-${OFFLINE_VERSION}`, deno = `${prefix}/bin/deno`;
  if (isOfflineDeno(deno)) return deno;

  const ownPath = `Or name a Deno ${OFFLINE_VERSION} that you have: --offline --deno PATH`;
  const manager = ["micromamba", "mamba", "conda"].find((name) => run([name, "--version"]));
  if (!manager) {
    fail(`Installing Deno ${OFFLINE_VERSION} needs micromamba, mamba or conda.\n${ownPath}`);
  }
  console.error(`Installing Deno ${OFFLINE_VERSION} into ${prefix}`);
  const channel = ["--override-channels", "-c", "conda-forge"];
  const done = run([manager, "create", "-qy", "-p", prefix, ...channel, `deno=${OFFLINE_VERSION}`]);
  if (isOfflineDeno(deno)) return deno;
  fail(`${done?.stderr}\nCould not install Deno ${OFFLINE_VERSION} from conda-forge.\n${ownPath}`);
}

function compile(flags: Flags): void {
  if (flags.offline && flags.target) fail("--offline builds for this machine only. Drop --target.");
  if (flags.deno && !flags.offline) fail("--deno names the Deno for --offline. Add --offline.");
  const deno = flags.offline ? offlineDeno(flags.deno) : Deno.execPath();
  const output = flags.output ? typedPath(flags.output) : `${ROOT}/dist/waybill`;
  const partial = `${output}.partial`;
  const command = [
    ...[deno, "compile", "--quiet", "--no-check", "--no-lock", "--no-prompt", ...PERMISSIONS],
    // FFI reaches libc and libcrypto; see lib/host/offline.ts.
    ...flags.offline ? ["--allow-ffi", `--v8-flags=${OFFLINE_V8_FLAGS}`] : [],
    ...flags.target ? ["--target", flags.target] : [],
    ...["--output", partial, "--include"],
    ...ENTRIES.map((entry) => flags.offline ? entry.replace(/ts$/, "js") : entry),
  ];
  if (flags["dry-run"]) return console.log(command.join(" "));

  Deno.mkdirSync(dirname(output), { recursive: true });
  const done = !flags.offline ? run(command, { cwd: ROOT }) : inTemporaryFolder((folder) => {
    writeJavaScript(deno, ENTRIES, folder);
    return run(command, { cwd: folder, env: { DENORT_BIN: deno } });
  });
  if (done?.code !== 0) {
    const needsNetwork = !flags.offline &&
      /download|sending request|dns|connect/i.test(done?.stderr ?? "");
    fail(
      `${done?.stderr.trim()}\n\n` +
        (needsNetwork
          ? "Deno could not download the runtime that it embeds. On a closed network, use " +
            "`tools/task compile --offline`."
          : "The build failed."),
    );
  }
  Deno.chmodSync(partial, 0o755);
  // A build that cannot start must not replace one that can.
  const version = flags.target
    ? `waybill for ${flags.target}`
    : run([partial, "--version"])?.stdout;
  if (!version?.startsWith("waybill ")) {
    Deno.removeSync(partial);
    fail("The executable that Deno built does not run as waybill. Is DENORT_BIN set?");
  }
  Deno.renameSync(partial, output);
  console.log(`Built ${output}: ${version.trim()}`);
}

compile(parseFlags(OPTIONS, USAGE));
