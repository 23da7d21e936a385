// The makers' Deno for each kind of machine that a kit can be for.

import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { fail, inTemporaryFolder, run } from "../common.ts";

/** The release that `tools/task` installs. */
export const DENO_VERSION = "2.9.6";

export interface Build {
  npmPackage: string;
  /** Of the executable. */
  sha256: string;
}

export const BUILDS: ReadonlyMap<string, Build> = new Map([
  ["aarch64-unknown-linux-gnu", {
    npmPackage: "@deno/linux-arm64-glibc",
    sha256: "d08d392418df53f4e6e88a08909c0e1bccbf9adcead7232df72b6ad6075ec416",
  }],
  ["x86_64-unknown-linux-gnu", {
    npmPackage: "@deno/linux-x64-glibc",
    sha256: "bceb5b6a6239b0b010418406d8c77a508f67cf4337d94288f1c19fe71304aab0",
  }],
]);

/**
 * The executable's bytes, which have the pinned digest wherever they came from.
 *
 * @param given A copy that the user has. Otherwise it is the running Deno, or is downloaded once.
 */
export function pinnedDeno({ npmPackage, sha256 }: Build, given?: string): Uint8Array {
  const release = `${npmPackage}@${DENO_VERSION}`;
  const read = (path: string): Uint8Array | undefined => {
    const bytes = existsSync(path) && Deno.statSync(path).isFile
      ? Deno.readFileSync(path)
      : undefined;
    return bytes && createHash("sha256").update(bytes).digest("hex") === sha256 ? bytes : undefined;
  };
  const wrong = (what: string): never =>
    fail(`${what} is not the Deno of ${release}, whose SHA-256 is ${sha256}.`);
  if (given !== undefined) return read(given) ?? wrong(given);

  const cache = Deno.env.get("XDG_CACHE_HOME") || `${Deno.env.get("HOME")}/.cache`;
  const kept = `${cache}/waybill/kit/${sha256}`, known = read(kept) ?? read(Deno.execPath());
  if (known) return known;

  console.error(`Downloading ${release}`);
  const { bytes, isDownloaded } = inTemporaryFolder((cwd) => {
    const archive = run(["npm", "pack", "--silent", release], { cwd })?.stdout.trim();
    const isDownloaded = archive && run(["tar", "-xzf", archive], { cwd })?.code === 0;
    return { isDownloaded, bytes: read(`${cwd}/package/deno`) };
  });
  if (!isDownloaded) {
    fail(
      `Could not get ${release} with npm.\nBring the file deno from that package, and pass --deno FILE.`,
    );
  }
  if (!bytes) return wrong("What npm downloaded");
  // A write that is cut short fails the digest next time, and is repeated.
  Deno.mkdirSync(dirname(kept), { recursive: true });
  Deno.writeFileSync(kept, bytes);
  return bytes;
}
