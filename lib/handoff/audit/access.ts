// What the log shows of each file, and the files that were used without being supplied.

import { quote } from "../../core/errors.ts";
import { compileGlob } from "../../core/glob.ts";
import { isBefore } from "../../core/moment.ts";
import { foldersAbove, isWithin, relative, resolve } from "../../core/paths.ts";
import { isPlaneFile } from "../folder.ts";
import { addTo } from "../multimap.ts";
import { isDoubtful, type LoggedEvent } from "../observed/log/events.ts";
import { type Handoff, isAutomatic } from "../supplied/records.ts";
import type { Facts, Place } from "./gather.ts";
import { finding, type HandoffFinding } from "./report.ts";

/** The worker's part of the log, by file. */
export class Activity {
  private readonly byFile = new Map<string, LoggedEvent[]>();
  private readonly othersByFile: Map<string, LoggedEvent[]>;
  /** What doubtful events name. `/` stands for those that name nothing. */
  private readonly doubted = new Set<string>();
  /** The supplied folders in which something was read. */
  private readonly entered = new Set<string>();
  /** Each glob, with the number of the first handoff that allows it. */
  private readonly allowed = new Map<string, { matches(path: string): boolean; since: number }>();

  constructor(private readonly facts: Facts) {
    const fileOf = ({ path }: LoggedEvent): string =>
      path === undefined ? "/" : facts.places.get(path)?.file ?? "/";
    this.othersByFile = Map.groupBy(facts.log?.others ?? [], fileOf);
    for (const event of facts.log?.own ?? []) {
      const file = fileOf(event);
      addTo(this.byFile, file, event);
      if (isDoubtful(event)) this.doubted.add(file);
      if (event.access === "read") this.suppliedAbove(file).forEach((f) => this.entered.add(f));
    }
    for (const { notes, sequence } of facts.handoffs) {
      for (const glob of notes?.allow ?? []) {
        if (this.allowed.has(glob)) continue;
        this.allowed.set(glob, { matches: compileGlob(glob), since: sequence });
      }
    }
  }

  get globs(): string[] {
    return [...this.allowed.keys()];
  }

  eventsOf(file: string): readonly LoggedEvent[] {
    return this.byFile.get(file) ?? [];
  }

  /** What agents other than the worker did. */
  othersOf(file: string): readonly LoggedEvent[] {
    return this.othersByFile.get(file) ?? [];
  }

  /** Whether events that do not name an input may concern it: opaque ones above, or reads below. */
  isInDoubt(file: string): boolean {
    return this.entered.has(file) || foldersAbove(file).some((folder) => this.doubted.has(folder));
  }

  isSupplied(file: string): boolean {
    return this.facts.supplies.byFile.has(file) || this.suppliedAbove(file).length > 0;
  }

  private suppliedAbove(file: string): string[] {
    const { suppliedFolders } = this.facts;
    return suppliedFolders.size > 0 ? foldersAbove(file).filter((f) => suppliedFolders.has(f)) : [];
  }

  /**
   * Whether the worker may use a file without its being supplied.
   *
   * @param before Counts only what was allowed before this handoff.
   */
  isExempt({ file, inside }: Place, before?: Handoff): boolean {
    if (isAutomatic(this.facts.handoffs) || this.wroteFirst(file)) return true;
    if (inside === undefined) return false;
    const isAllowed = [...this.allowed.values()].some(({ matches, since }) =>
      since < (before?.sequence ?? Infinity) && matches(inside)
    );
    return isAllowed || this.isOwn(inside);
  }

  /** A delegation folder that holds the whole root exempts only its own records. */
  private isOwn(inside: string): boolean {
    const { root, folders } = this.facts;
    const path = resolve(root, inside);
    return folders.map((folder) => resolve(root, folder)).some((folder) =>
      isWithin(folder, root) ? isPlaneFile(relative(folder, path)) : isWithin(folder, path)
    );
  }

  private wroteFirst(file: string): boolean {
    let first: LoggedEvent | undefined;
    for (const event of this.eventsOf(file)) {
      if (event.access !== "read" && event.access !== "write") continue;
      if (!first || isBefore(event.moment, first.moment)) first = event;
    }
    return first?.access === "write";
  }
}

/** One finding for each file under the root that was read or cited, and never supplied. */
export function judgeUnsupplied(facts: Facts, activity: Activity): HandoffFinding[] {
  const findings: HandoffFinding[] = [];
  const firstUses = <T extends Place>(places: Iterable<T>, skipped: Set<string>): T[] =>
    [...places].filter((place) => {
      const { file, inside } = place;
      if (inside === undefined || skipped.has(file) || activity.isSupplied(file)) return false;
      skipped.add(file);
      return !activity.isExempt(place);
    });

  const attested = new Set(facts.claims?.map(({ file }) => file));
  for (const { inside, response, line } of firstUses(facts.cited, attested)) {
    const message = `${quote(response)} cites it on line ${line}, but no handoff supplied it`;
    findings.push(finding("unrecorded-handoff", inside, message));
  }
  for (const { file, inside } of firstUses(facts.places.values(), new Set())) {
    if (!activity.eventsOf(file).some(({ access }) => access === "read")) continue;
    findings.push(finding("undeclared-access", inside, "It was read, but no handoff supplied it"));
  }
  return findings;
}
