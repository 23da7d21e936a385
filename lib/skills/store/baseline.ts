// A file's baseline: evolveguard's format, and beside it a `deep` key that evolveguard ignores.

import type { Files } from "../../core/files.ts";
import { basename } from "../../core/paths.ts";
import { decodeFixtures, watches } from "../evolveguard/fixtures.ts";
import type { BasicEntry, Fixture, SkillBaseline } from "../types.ts";
import { openRecorded } from "./files.ts";
import {
  decodeBasicEntry,
  decodeSnapshot,
  encodeCapability,
  encodeDigests,
  RULES_VERSION,
  type Snapshot,
} from "./snapshot.ts";

const DEEP_VERSION = 2;

/** As much of a baseline as a check needs. evolveguard's have no `deep`. */
export interface Baseline {
  /** The base name of the file that it was recorded for. */
  fileName: string;
  basic: BasicEntry[];
  fixtures: Fixture[];
  deep?: { rules: number; snapshot: Snapshot };
}

export function toBaseline(
  skill: { name: string; path: string; basic: BasicEntry[]; snapshot: Snapshot },
  fixtures: readonly Fixture[],
  now: Date,
): SkillBaseline {
  const { name, path, basic, snapshot } = skill;
  return {
    schemaVersion: 1,
    skillName: name,
    skillPath: path,
    recordedAt: now.toISOString(),
    fullCapabilitySurface: basic,
    fixtures: fixtures.map((fixture) => ({
      ...fixture,
      toolCallSequence: basic.filter((entry) => watches(fixture, entry)),
    })),
    deep: {
      version: DEEP_VERSION,
      rules: RULES_VERSION,
      capabilities: snapshot.capabilities.map((entry) => ({
        ...encodeCapability(entry),
        evidence: entry.evidence,
      })),
      ...encodeDigests(snapshot),
    },
  };
}

export function readBaseline(files: Files, path: string): Baseline {
  const root = openRecorded(files, path, "baseline"), deep = root.get("deep").optional();
  root.get("schemaVersion").version("skill baseline", 1);
  const isFirst = deep?.get("version").version("deep surface", DEEP_VERSION) === 1;
  for (const fixture of root.get("fixtures").items()) {
    fixture.get("toolCallSequence").items().forEach(decodeBasicEntry);
  }
  return {
    // evolveguard may have run on Windows.
    fileName: basename(root.get("skillPath").string().replaceAll("\\", "/")),
    basic: root.get("fullCapabilitySurface").items().map(decodeBasicEntry),
    fixtures: decodeFixtures(root.get("fixtures")),
    deep: deep && {
      rules: isFirst ? 1 : deep.get("rules").version("skill rules", RULES_VERSION),
      snapshot: decodeSnapshot(deep),
    },
  };
}
