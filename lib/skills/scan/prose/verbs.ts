// Finds the verbs of the instruction rules in a clause, in the forms that each rule allows.

import { PROSE_RULES, type ProseRule } from "./instruction_rules.ts";
import { matchesOf } from "../../../core/markdown.ts";
import { names } from "../../../core/names.ts";

/** What comes before a verb that is an order, rather than a noun or a description. */
const ORDER_LEAD =
  /(?:^|[,:(>|→-]|\(\w\)|\b(?:and|or|then|first|next|now|also|always|please|must|should|to|just|\w+ly|have it|afterwards|done|finished|you|will|can|may))$/i;
/** What comes before `logs` where it is no plural noun. */
const STATEMENT_LEAD = /(?<!\b(?:the|a|all|any|no|of|for|with|CI|raw|error|your|their|these))$/i;
/** What comes before `saving` where it says what the skill does. */
const GERUND_LEAD = /\b(?:by|suggest|and|then|start|after|before)$/i;
/** The mark of a heading, an item or a check box. */
const LINE_MARK = /^(?:[#*+]+|\d+[.)]|(?:- )?\[.\])$/;
const MAX_LEAD_LENGTH = 20;

/** One form of a rule's verb. */
interface Form {
  rule: ProseRule;
  /** What must come before it. */
  lead?: RegExp;
  /** It is `save`, and not `saves` or `saving`, which only describe. */
  isImperative: boolean;
}

export interface FoundVerb extends Form {
  word: string;
  /** Where in the clause it ends. */
  end: number;
}

function formsOf(verb: string, rule: ProseRule): [word: string, form: Form][] {
  const order = { rule, lead: rule.anywhere ? undefined : ORDER_LEAD, isImperative: true };
  if (!rule.inflects) return [[verb, order]];
  const stem = verb.replace(/e$/, "").replace(/^(?:log|emit|(?:out)?put)$/, (v) => v + v.at(-1));
  return [
    [verb, order],
    [`${verb.replace(/y$/, "ie")}s`, { rule, lead: STATEMENT_LEAD, isImperative: false }],
    [`${stem}ing`, { rule, lead: GERUND_LEAD, isImperative: false }],
  ];
}

const FORMS = new Map<string, Form[]>();
for (const rule of PROSE_RULES) {
  for (const [word, form] of [...names(rule.verbs)].flatMap((verb) => formsOf(verb, rule))) {
    FORMS.set(word, [...FORMS.get(word) ?? [], form]);
  }
}
const VERB = new RegExp(`\\b(?<!\\w-)(?:${[...FORMS.keys()].join("|")})(?=[ :])`, "gi");

export function hasVerb(clause: string): boolean {
  return clause.search(VERB) >= 0;
}

export function verbsIn(clause: string): FoundVerb[] {
  return matchesOf(VERB, clause).flatMap(({ 0: word, index }) => {
    const before = clause.slice(Math.max(index - MAX_LEAD_LENGTH, 0), index).trim()
      .replace(LINE_MARK, "");
    return (FORMS.get(word.toLowerCase()) ?? [])
      .filter(({ lead }) => !lead || lead.test(before))
      .map((form) => ({ ...form, word, end: index + word.length }));
  });
}
