// What one file says, as its reader hands it on to be followed and scanned.

import { quote } from "../../core/errors.ts";
import { formatCount, pastLimit } from "../../core/limits.ts";
import { byCodePoint } from "../../core/order.ts";
import type { Placed, TreeNode } from "../../core/tree.ts";
import type { TreeField } from "../../core/tree_field.ts";
import { Launches } from "../launches.ts";
import { MAX_RULE_LENGTH, MAX_RULES } from "../limits.ts";
import type { Finding } from "../scan/findings.ts";

/** A capability that a file states outright. */
export type Grant = Omit<Finding, "strength" | "file">;

type Text = Placed & Pick<Grant, "since">;

/** Reads the text of one kind of file. It throws if the file is broken. */
export type Format = (text: string, into: Declarations) => void;

/** A path that a file names, relative to the unit or, with `isBeside`, to the file's own folder. */
export interface Reference extends Placed {
  /** How to read what is there. The last four kinds are judged by themselves. */
  as: Format | "script" | "plugin" | "skills" | "subagents" | "commands";
  isBeside?: boolean;
}

export class Declarations {
  /** The name that a manifest gives its unit. */
  name?: string;
  readonly grants: Grant[] = [];
  readonly launches = new Launches();
  /** Text for the model, which is scanned as Markdown. */
  readonly instructions: Text[] = [];
  /** The same, in which the host also runs `` !`command` `` as it loads the text. */
  readonly bodies: Text[] = [];
  /** Variables that are set for whatever the host starts. */
  readonly environment: (Placed & { name: string })[] = [];
  readonly references: Reference[] = [];
  /** What no reader knows, with its value in one spelling. */
  readonly unknown: (Placed & { key: string })[] = [];
  /** What a known name stands for. Only a change to one that both versions have needs a reader. */
  readonly qualifiers: (Placed & { key: string })[] = [];
  /** The keys that are set to the host's default. */
  readonly defaults: Placed[] = [];
  readonly notes: Placed[] = [];
  /** What the file says for a plugin in another folder, as a marketplace does. */
  readonly parts: Declarations[] = [];

  /**
   * @param file Relative to the folder of the skill or unit.
   * @param path Names the file in errors.
   * @param home The folder that its plugin's paths start from, relative like `file`.
   */
  constructor(readonly file: string, readonly path: string, readonly home = ".") {}

  get hasProse(): boolean {
    return this.instructions.length + this.bodies.length > 0;
  }

  get withParts(): Declarations[] {
    return [this, ...this.parts];
  }

  grant(grant: Grant): void {
    if (grant.tool.length + (grant.detail ?? "").length > MAX_RULE_LENGTH) {
      const subject = `The rule in ${quote(this.path)}, line ${grant.line},`;
      throw pastLimit(subject, `${formatCount(MAX_RULE_LENGTH)} characters`, "Shorten it");
    }
    this.requireRoomFor(1);
    this.grants.push(grant);
  }

  requireRoomFor(count: number): void {
    if (this.grants.length + count <= MAX_RULES) return;
    const subject = `The number of rules in ${quote(this.path)}`;
    throw pastLimit(subject, formatCount(MAX_RULES), "List fewer");
  }

  /** Keeps a value that nothing here can judge, so that a change to it is reported by name. */
  leaveUnread({ key, node }: TreeField): void {
    this.unknown.push({ key, value: spellingOf(node), line: node.line });
  }

  dropGrants(isDropped: (grant: Grant) => boolean): void {
    for (const grant of this.grants.splice(0)) if (!isDropped(grant)) this.grants.push(grant);
  }
}

/** One text for a value, whatever its syntax, its layout and the order of its keys. */
export function spellingOf(node: TreeNode): string {
  if (node.kind === "scalar") return JSON.stringify(node.text);
  if (node.kind === "list") return `[${node.items.map(spellingOf)}]`;
  const members = Array.from(
    node.entries,
    ([key, value]) => JSON.stringify(key) + spellingOf(value),
  );
  return `{${members.sort(byCodePoint)}}`;
}
