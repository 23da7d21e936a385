// Gains that say too little to fail a change. Each becomes a line to read instead.
//
// Only a program or a path can be slight, and none of high severity. Whatever an everyday program
// is seen to do, be it a hazard, a host, a package or a credential, is judged apart.

import { names } from "../../core/names.ts";
import { type Capability, severityOf } from "../capability.ts";
import { differ, type Difference } from "./difference.ts";
import { testFinder } from "./review/scripts.ts";
import type { Version } from "./versions.ts";

/** Programs that any project uses, and whose power lies wholly in their arguments. */
const EVERYDAY = names(`
  git jq yq fd cp ln mkdir mktemp mv rm tar tee touch unzip
  bash sh zsh node python python3 npm npx pip pip3 uv
`);
/** A script that the skill does not bundle. Its name says nothing of what it does. */
const SCRIPT = /\.(?:sh|py|[cm]?js|ts)$/;

/** @param mainFile The skill's own file. */
export function softenSlightGains(
  differences: readonly Difference[],
  { before, after, mainFile }: { before: Version; after: Version; mainFile: string },
): Difference[] {
  const isAside = asideFinder(after, mainFile);
  const wroteFiles = before.snapshot.capabilities.some(({ tool, strength }) =>
    tool === "fs.write" && strength !== "prose"
  );
  const isSlight = ({ cause }: Difference, gain: Capability): boolean => {
    const [first, ...others] = gain.evidence.map(({ file }) => file);
    if (!first || gain.strength === "grant" || severityOf(gain) === "high") return false;
    // A bare `npm install` names no package, and says no more than `npm` does.
    const isBareInstall = gain.tool === "package.install" && gain.detail === undefined;
    if (gain.tool !== "exec.shell" && gain.tool !== "fs.write" && !isBareInstall) return false;
    // The weaker places of what stepped up were there before.
    if (cause === "stepped-up") return gain.strength === "script" && isAside(first);
    if (cause !== "gained") return false;
    const isOneMoreOutput = wroteFiles && gain.tool === "fs.write" && gain.detail?.startsWith("*/");
    return isOneMoreOutput || isPlainExample(gain) || (isAside(first) && others.every(isAside));
  };
  return differences.map((difference) => {
    const { before, after, change } = difference;
    return after && isSlight(difference, after)
      ? differ("slight", { before, after }, change.message)
      : difference;
  });
}

function isPlainExample({ tool, detail, strength }: Capability): boolean {
  if (strength !== "example" || tool === "fs.write") return false;
  return detail === undefined || EVERYDAY.has(detail) || SCRIPT.test(detail);
}

/** Tells the files that using the skill does not reach: its tests, and a README that it never names. */
function asideFinder(version: Version, mainFile: string): (file: string) => boolean {
  const isTest = testFinder(version, mainFile);
  return (file) => {
    if (file === mainFile) return false;
    if (file === "README.md") return version.texts?.get(mainFile)?.includes("README") === false;
    return version.snapshot.scripts.has(file) && isTest(file);
  };
}
