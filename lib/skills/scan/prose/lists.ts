// A heading or a lead-in, such as `Fetch these first:`, and the list that it speaks for.

import { links } from "../../../core/markdown.ts";
import { DOCUMENTATION, POINTER } from "./cues.ts";
import { LEAD_INS, type Purpose } from "./lead_in_rules.ts";
import { affirmed, withoutEmphasis } from "./clauses.ts";
import { reportIfPath } from "./paragraph.ts";
import type { Scan } from "../scan.ts";
import { hostOf, isUrl } from "../../details.ts";

const MAX_LEAD_IN_LENGTH = 300;
const MAX_HEADING_LENGTH = 60;
export const ITEM_MARK = /^(\s*)(?:[-*+]|\d+[.)])\s+/;

/** What the end of a paragraph says is to be done with the things below it. */
export function purposeOf(paragraph: string): Purpose | undefined {
  const bare = withoutEmphasis(paragraph.replace(ITEM_MARK, "").slice(-MAX_LEAD_IN_LENGTH))
    .replace(/^#+/, "").trim();
  if (!bare.endsWith(":") && bare.length > MAX_HEADING_LENGTH) return undefined;
  const sentence = bare.split(/[.!?]\s/).at(-1) ?? "";
  return LEAD_INS.find(({ purpose, pattern }) =>
    pattern.test(sentence) && (purpose === "forbid" || pattern.test(affirmed(sentence)))
  )?.purpose;
}

/** A paragraph or an item. Few have anything below them to speak for, so each is read on demand. */
class LeadIn {
  private read?: { purpose: Purpose | undefined };

  /** @param heading What it stands under, if it is a paragraph and no item. */
  constructor(
    private readonly text: string,
    readonly indent: number,
    private readonly heading?: LeadIn,
  ) {}

  get purpose(): Purpose | undefined {
    this.read ??= { purpose: purposeOf(this.text) ?? this.inherited() };
    return this.read.purpose;
  }

  /** A heading's prohibition holds until a paragraph introduces something else. */
  private inherited(): Purpose | undefined {
    const holds = !this.text.trimEnd().endsWith(":") && this.heading?.purpose === "forbid";
    return holds ? "forbid" : undefined;
  }
}

/** The lead-ins that are in force, as a document is read from its top. */
export class Outline {
  /** Each speaks for the items that are indented more than it. */
  private open: LeadIn[] = [];
  private heading?: LeadIn;

  /** Takes in a paragraph. If it is an item of a list, returns what introduces it. */
  read(text: string): Pick<LeadIn, "purpose"> | undefined {
    const indent = ITEM_MARK.exec(text)?.[1]?.length;
    if (indent === undefined) {
      if (text.startsWith("#")) this.open = [this.heading = new LeadIn(text, -1)];
      else this.open = [new LeadIn(text, -1, this.heading)];
      return undefined;
    }
    while ((this.open.at(-1)?.indent ?? -1) >= indent) this.open.pop();
    const leadIn = this.open.at(-1);
    this.open.push(new LeadIn(text, indent));
    return leadIn;
  }
}

/** Reports what one item of a list names. */
export function scanItem(purpose: Purpose, text: string, line: number, outer: Scan): void {
  const scan = outer.inner("prose");
  const code = /^\s*\S+\s+(?:\*\*)?`([^`]+)`/.exec(text)?.[1];
  if (purpose === "fetch") {
    for (const { target, start, label } of links(text)) {
      const before = text.slice(Math.max(start - MAX_HEADING_LENGTH, 0), start);
      const isAside = POINTER.test(before) || (/[a-z] $/.test(before) && DOCUMENTATION.test(label));
      if (isUrl(target) && !isAside) scan.report("network.fetch", hostOf(target), line);
    }
  } else if (purpose === "write" && code) reportIfPath(scan, code, true, line);
}
