// A verdict as one HTML file, with no script and no request.

import { VERSION } from "../../core/version.ts";
import {
  headline,
  HOLDS_CAVEAT,
  KIND_TITLES,
  notesOf,
  overviewSentence,
  signatureSentence,
  worstFirst,
} from "../summary.ts";
import { evidenceCard } from "../evidence/card.ts";
import { handoffCard } from "../handoff/card.ts";
import { type Child, code, list, Markup, tag, tagWith } from "./markup.ts";
import { runCard } from "../project/card.ts";
import { skillCard } from "../skills/card.ts";
import type { Item, Verdict } from "../verdict.ts";
import { STYLE } from "./style.ts";

/** The policy holds even if a fault in escaping were to let markup through. */
const HEAD = new Markup(
  '<meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">' +
    `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">` +
    `<style>${STYLE}</style>`,
);

const VERDICTS = { holds: "Holds", differs: "Differs", incomplete: "Incomplete" } as const;

export function htmlPage(report: Verdict): string {
  const { status, packs, reasons, next } = report, items = worstFirst(report.items);
  const limits = new Set(items.flatMap(limitsOf));
  const page = tagWith(
    "html",
    { lang: "en" },
    tag("head", HEAD, tag("title", `${VERDICTS[status]} · waybill`)),
    tag(
      "body",
      tag(
        `header.verdict.${status}`,
        tag("h1", VERDICTS[status]),
        tag("p", overviewSentence(report)),
        packs.map((pack) => tag("p.muted", code(pack.path), `: ${signatureSentence(pack)}.`)),
        list("ul.alerts", reasons, (reason) => reason),
        items.length > 1 && tag("nav", items.map(contentsRow)),
        list("ul.plain.muted.notes", notesOf(report), (note) => note),
        next && tag("p.next", tag("strong", "Next"), code(next)),
      ),
      tag("main", items.map((item, index) => card(item, index, report.directory))),
      tag(
        "footer.muted",
        tag("h3", "What this report cannot show"),
        list("ul", [HOLDS_CAVEAT, ...limits], (limit) => limit),
        tag("p", `waybill ${VERSION}`),
      ),
    ),
  );
  return `<!doctype html>\n${page.text}\n`;
}

function limitsOf(item: Item): string[] {
  if (item.kind === "run") return item.run.report?.limits ?? [];
  return item.kind === "skill" ? [] : item.report.limits;
}

function pill({ status }: Item): Child {
  return tag(`span.pill.${status}`, status);
}

function contentsRow(item: Item, index: number): Child {
  return tagWith(
    "a",
    { href: `#item-${index}` },
    pill(item),
    code(item.path),
    tag("span.muted", headline(item)),
  );
}

function card(item: Item, index: number, directory: string): Child {
  return tagWith(
    "article",
    { id: `item-${index}` },
    tag(
      "header",
      tag("h2", tag("span.muted", KIND_TITLES[item.kind]), " ", code(item.path)),
      pill(item),
    ),
    tag("p.muted", headline(item)),
    contentOf(item, directory),
  );
}

function contentOf(item: Item, directory: string): Child {
  switch (item.kind) {
    case "run":
      return runCard(item);
    case "evidence":
      return evidenceCard(item);
    case "skill":
      return skillCard(item, directory);
    case "handoff":
      return handoffCard(item);
  }
}
