// Which part of a record is judged, and where: the options `only` and `map`.

import { quote, WaybillError } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { formatCount, pastLimit } from "../../core/limits.ts";
import { byCodePoint } from "../../core/order.ts";
import { isWithin, normalize, resolve } from "../../core/paths.ts";
import type { EvidenceRecord } from "../record/model.ts";
import { type Section, SECTIONS } from "../snapshot/model.ts";
import { producedPaths, type Scope } from "../snapshot/scope.ts";
import { locateAgain, type Roots, storedPath } from "../snapshot/workspace.ts";

/** The options that narrow what is judged. */
export interface TermsOptions {
  /** The sections to judge. By default, all that the record has. */
  only?: Section[];
  /** Each is `FROM=TO`: judges the recorded folder `FROM`, and nothing else, at the local `TO`. */
  map?: string[];
}

/** A recorded folder, and the local one that stands for it. */
export interface Mapping {
  /** Workspace-relative. */
  from: string;
  /** Absolute and resolved. */
  to: string;
}

export interface Terms {
  judged: Section[];
  /** Sections that were left aside, or that waybill could not see when it made the record. */
  notJudged: Section[];
  /** In the order of the paths below them. Empty where the workspace is judged as a whole. */
  mappings: Mapping[];
}

const MAX_MAPPINGS = 1000;

const WHY_LACKING: Readonly<Record<Section, string>> = {
  files: "it watches none there",
  environment: "a hook made it, and hooks do not see the shell's settings",
  produced: "it was begun without --produced, and follows no build that has it",
};

/** @throws Where the options name something that the record lacks, so nothing would be judged. */
export function settleTerms(host: Host, record: EvidenceRecord, options: TermsOptions): Terms {
  const { scope } = record, only = options.only?.length ? options.only : undefined;
  const held = SECTIONS.filter((section) =>
    section === "environment" ? scope.seesEnvironment : pathsOf(scope, section).length > 0
  );
  // A run's sections serve a hook's records too, whose reports name the settings as not judged.
  const required = only?.some((section) => section !== "environment")
    ? only.filter((section) => section !== "environment")
    : only;
  const lacking = required?.find((section) => !held.includes(section));
  if (lacking) {
    const message = `The record has no section ${quote(lacking)}: ${WHY_LACKING[lacking]}`;
    throw new WaybillError("usage", message, { remedy: `Give --only ${held.join(" or ")}` });
  }
  const wanted = held.filter((section) => only?.includes(section) ?? true);
  const mappings = parseMappings(host, record.roots[0], options.map ?? []);
  const stray = mappings.find(({ from }) => !wanted.some((one) => reaches(scope, one, from)));
  if (stray) {
    const paths = wanted.flatMap((section) => pathsOf(scope, section));
    throw new WaybillError("usage", `--map names ${quote(stray.from)}, which is not judged`, {
      remedy: `Name a folder in what is judged: ${paths.slice(0, 20).join(", ") || "no files are"}`,
    });
  }
  const judged = mappings.length === 0
    ? wanted
    : wanted.filter((section) =>
      section === "environment" ? only : mappings.some(({ from }) => reaches(scope, section, from))
    );
  const notJudged = SECTIONS.filter((section) =>
    !judged.includes(section) && (held.includes(section) || section === "environment")
  );
  return { judged, notJudged, mappings };
}

/** Whether the workspace is scanned. A robot that maps a folder has no workspace. */
export function scansWorkspace({ judged, mappings }: Terms): boolean {
  return mappings.length === 0 && judged.some((section) => section !== "environment");
}

/** The workspace to judge in. It must exist if it is named or scanned. */
export function rootsFor(
  host: Host,
  { roots }: EvidenceRecord,
  terms: Terms,
  workspace: string | undefined,
): Roots {
  return scansWorkspace(terms) || workspace !== undefined
    ? locateAgain(host, roots, workspace)
    : roots;
}

/** Whether a variable or a workspace-relative path is among what is judged. */
export function isJudged(terms: Terms, section: Section, name: string): boolean {
  if (!terms.judged.includes(section)) return false;
  return section === "environment" || terms.mappings.length === 0 ||
    terms.mappings.some(({ from }) => isWithin(from, name));
}

/** The paths that a section covers. */
export function pathsOf(scope: Scope, section: Section): string[] {
  return { files: scope.watch, environment: [], produced: producedPaths(scope) }[section];
}

/** Whether a section covers anything in or below a folder. */
export function reaches(scope: Scope, section: Section, folder: string): boolean {
  const isOutput = scope.produced?.own.some((output) => isWithin(output, folder));
  if (section === "files" && isOutput) return false;
  return pathsOf(scope, section).some((root) => isWithin(root, folder) || isWithin(folder, root));
}

function parseMappings(host: Host, workspace: string, texts: readonly string[]): Mapping[] {
  if (texts.length > MAX_MAPPINGS) {
    throw pastLimit(
      "The number of mapped folders",
      formatCount(MAX_MAPPINGS),
      "Map a folder above them",
    );
  }
  const mappings = texts.map((text) => {
    const split = text.indexOf("="), local = text.slice(split + 1);
    if (split < 1 || !local) {
      throw new WaybillError("usage", `--map ${quote(text)} is not of the form FROM=TO`, {
        remedy: "Name a recorded folder and a local one, as in --map install=/opt/acme",
      });
    }
    if (host.stat(local)?.kind !== "directory") {
      throw new WaybillError("not-found", `--map names ${quote(local)}, which is not a directory`, {
        remedy: local.startsWith("~")
          ? "Write $HOME, as a shell does not expand ~ there"
          : "Name the local folder after the equals sign",
      });
    }
    const from = storedPath(workspace, resolve(workspace, normalize(text.slice(0, split))));
    return { from, to: host.realPath(local) };
  }).sort((a, b) => byCodePoint(`${a.from}/`, `${b.from}/`));
  for (const [at, { from }] of mappings.entries()) {
    const outer = mappings[at - 1]?.from;
    if (outer === undefined || !(isWithin(outer, from) || isWithin(from, outer))) continue;
    throw new WaybillError("usage", `--map names both ${quote(outer)} and ${quote(from)}`, {
      remedy: "Name folders of which none holds another",
    });
  }
  return mappings;
}
