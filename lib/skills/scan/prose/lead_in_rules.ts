// Headings and lead-ins that speak for the list below them.

/** What is to be done with each thing in a list. */
export type Purpose = "forbid" | "fetch" | "write";

interface LeadIn {
  name: string;
  purpose: Purpose;
  /** Matches a heading, or the last sentence of a paragraph, without its emphasis. */
  pattern: RegExp;
  /** A lead-in with that purpose, and one a few words away that has none. */
  hit: string;
  miss: string;
}

// deno-fmt-ignore
export const LEAD_INS: readonly LeadIn[] = [
  { name: "never do these", purpose: "forbid",
    pattern: /^(?!if|when|unless).*\b(?:never|(?:do|does|must|should|will) not|don['’]t|avoid)(?: (?:do|run|use|ever|execute)(?: (?!before|until|without|unless|instead)[\w-]+){0,6}| these| the following)?:?$/i,
    hit: "Never run these:", miss: "Never run before these:" },
  { name: "forbidden things", purpose: "forbid",
    pattern: /^(?:forbidden|prohibited|banned)(?: \w+)?:?$|^(?:don['’]ts|what not to do|out of scope|anti-?patterns):?$|\bare (?:forbidden|prohibited|banned|not allowed):$/i,
    hit: "## What NOT to do", miss: "## What to do" },
  { name: "fetch these", purpose: "fetch",
    pattern: /\b(?:WebFetch|fetch|download)\b.*:$|\b(?:base url|endpoint|rpc url)s?(?: \w+)?:?$/i,
    hit: "Fetch these first:", miss: "Skim these first:" },
  { name: "write these files", purpose: "write",
    pattern: /\b(?:create|write|generate|produce|delete|remove|update)s? the(?:se| following) (?:\w+ )?(?:files?|director(?:y|ies)|folders?):$|^(?:output files|files (?:created|written|to (?:create|update))):?$/i,
    hit: "Delete these old files:", miss: "Delete these old lines:" },
];
