// How English forbids something, in the masked text that the rules of prose see.

interface Negation {
  name: string;
  /** What turns the rest of a clause into something not to do. */
  pattern: RegExp;
  /** Where it stops doing so, before the clause ends. */
  until: RegExp;
  /** Text that forbids `make`, and text a few words away that asks for it. */
  hit: string;
  miss: string;
}

/** What makes a "not" an order to do the thing, or a plain fact. */
const SPARED = String.raw`(?! (?:forget|hesitate|skip|omit|have|exist|know|see|find|already)\b)`;
/** A colon that starts something new, as opposed to that of "never do this:". */
const COLON = String
  .raw`(?<= \w+)(?<!\b(?:this|these|following|do|run|use|example|like|as|commands?|ever)):`;

// deno-fmt-ignore
export const NEGATIONS: readonly Negation[] = [
  { name: "never",
    pattern: new RegExp(String.raw`\b(?:never|(?:do|does|must|should|shall|will|may|can) ?not|(?:don|doesn|mustn|shouldn|won|can)['’]t)\b${SPARED}`, "i"),
    until: new RegExp(String.raw`\b(?:without|before|until you)(?= (?:first|run|running|using|calling)\b)|${COLON}(?= [a-z])`),
    hit: "Never commit after running `make all`.", miss: "Never commit without running `make all`." },
  { name: "refrain from",
    pattern: /\b(?:forbid(?:den)?|prohibit(?:ed)?|refuse to|refrain from|stay away from|no (?:need|reason) to|no longer|under no circumstances?)\b|(?:\bnot|n['’]t) (?:allowed|permitted|safe|supposed) to\b/i,
    until: /, so /, hit: "Refrain from guessing, or run `make all`.", miss: "Refrain from guessing, so run `make all`." },
  { name: "avoid",
    pattern: /\b(?:avoid|prevents?|redact|instead of|rather than|without)\b/i,
    until: new RegExp(String.raw`${COLON}| by |(?<! to) (?=run CODE)`),
    hit: "Avoid stale files and running `make all`.", miss: "Avoid stale files by running `make all`." },
  { name: "marked as wrong",
    pattern: /\b(?:not|no) (?=CODE)|^\W{0,6}(?:bad|wrong):|[❌⛔✗]|🚫/i, until: /[✅✓]/u,
    hit: "❌ `ls` ❌ `make all`", miss: "❌ `ls` ✅ `make all`" },
];

/** What forbids a clause's subject, or says that it is not used. */
export const BANNED =
  /\b(?:is|are) (?:strictly )?(?:forbidden|prohibited|banned|blocked|off limits|discouraged|not (?:allowed|permitted|required|needed|used)|never (?:allowed|acceptable))\b|\b(?:must|should) (?:(?:never|not) be|be avoided)\b|\bkeep CODE\d+ out of\b/i;
