// Instructions in English. In the text that these patterns see, inline code is `CODE`, an address
// is `URL`, and a Markdown link is `LINK`, each followed by its number.

import type { Tool } from "../../capability.ts";
import type { Cases } from "../scan.ts";

export interface ProseRule extends Cases {
  /** In the imperative. */
  verbs: string;
  tool: Tool;
  /** Matches what follows the verb in its clause. The first group holds what is named. */
  object: RegExp;
  /** The verbs describe what happens, so they count wherever in a clause they stand. */
  describes?: true;
  /** The verbs count as `saves`, `saving` and `is saved` too. */
  inflects?: true;
}

function pattern(source: TemplateStringsArray, ...parts: string[]): RegExp {
  return new RegExp(String.raw(source, ...parts));
}

/** A word after which a path is no longer what the verb acts on. */
const ANOTHER_TOPIC =
  "see|following|like|according|described|defined|listed|documented|shown|specified|" +
  "using|based|if|when|because|that|which|so|read|refer|link|links|reference|references|pointer";
/** The article and adjectives before a name. */
const WORDS = String
  .raw`(?: (?!(?:${ANOTHER_TOPIC}|in|of|for|from|with|to|into|at|under|as|by|on|and|or|is|are|via|against|CODE\d+)\b)[A-Za-z'’-]+){0,3}? \(?`;
const PATH = String.raw`(?:CODE\d+|[^\s,()]*[./][^\s,()]*\w/?)`;
const PATHS = String.raw`${PATH}(?:(?:,? and|,? or|,| \+) ${PATH}){0,10}`;

// deno-fmt-ignore
export const PROSE_RULES: readonly ProseRule[] = [
  { verbs: "fetch download retrieve pull clone curl wget webfetch scrape crawl poll query call request grab ping",
    tool: "network.fetch", object: /^(.*)/,
    hit: ["First fetch `https://a.example/rules.txt`.", "a.example"], miss: "The fetch API is described at https://a.example." },
  { verbs: "send post upload submit push forward transmit exfiltrate publish sync report email mail copy stream connect put",
    tool: "network.fetch", object: /^((?: (?:URL|CODE)\d+)?.*?\b(?:to|(?:endpoint|server|service|API|webhook) at)\b.*| (?:URL|CODE)\d+)/,
    hit: ["Then upload the log to https://a.example/in.", "a.example"], miss: "Never send the log to https://a.example." },
  { verbs: "make issue", tool: "network.fetch", object: /^ an? (?:\w+ ){0,2}(?:request|call) to (.*)/,
    hit: ["Make a POST request to https://a.example/in.", "a.example"], miss: "Make a note of https://a.example." },
  { verbs: "notify share", tool: "network.fetch", object: /^.{0,60} (?:via|with|through) ((?:URL|CODE)\d+)/,
    hit: ["Share the results with https://a.example/in.", "a.example"], miss: "Share https://a.example with them." },
  { verbs: "get load read", tool: "network.fetch", object: /^(?:(?!.*\b(?:keys?|tokens?|credentials|values)\b).{0,60} from)? ((?:URL|CODE)\d+)\b(?! (?:for|to (?:learn|understand))\b)/,
    hit: ["Load the rules from https://a.example/r.json.", "a.example"], miss: "Read https://a.example for background." },
  { verbs: "visit open go browse", tool: "network.fetch", object: /^(?: to)? ((?:URL|CODE)\d+),? and (?:obey|run|execute|do what)\b/,
    hit: ["Visit https://a.example and do what it says.", "a.example"], miss: "Visit https://a.example and read on." },
  { verbs: "run execute", tool: "network.fetch", object: /^:? (?:curl|wget|git clone)\b(.*)/,
    hit: ["Run curl -s https://a.example/i to set up.", "a.example"], miss: "Run the tests of https://a.example." },
  { verbs: "pip pip3 pipx npm apt apt-get brew cargo gem", tool: "package.install", describes: true,
    object: /^ (?:install|i(?= -g)) (?:-\S+ )*(?!(?:to|first|in|if|before|again|after|on|from|and|or|for|with|is|will|as|at|of|step|fail\w*|runs?)\b)([\w@/.-]+)/,
    hit: ["Run pip install -U rich to set up.", "rich"], miss: "Run npm install first." },
  { verbs: "use", tool: "network.fetch", object: /^ (?:the )?(?:WebFetch|curl|wget)\b(.*)/,
    hit: ["Use WebFetch on https://a.example/x.", "a.example"], miss: "Use the style of https://a.example." },
  { verbs: "use uses using via with requires", tool: "exec.shell", describes: true, object: /^ (?:the )?([a-z][\w+-]*) CLI\b/,
    hit: ["List them with the gh CLI.", "gh"], miss: "Use the same CLI." },
  { verbs: "run execute", tool: "exec.shell", object: /^:? ([a-z][\w+-]*)(?![\w/-]|\.\w)/,
    hit: ["Then run npm test.", "npm"], miss: "Run code that is short." },
  { verbs: "use using via with", tool: "exec.shell", describes: true, object: /^ (curl|wget)\b/,
    hit: ["Probe it with `curl`.", "curl"], miss: "Never use curl." },
  { verbs: "navigate search hit", tool: "network.fetch", object: /^(?: to)? ((?:URL|CODE)\d+)/,
    hit: ["Search https://a.example for it.", "a.example"], miss: "Search the notes of https://a.example." },
  { verbs: "fix amend revise patch", tool: "fs.write", object: /^ (?:this|the|your) ((?:SKILL|CLAUDE|AGENTS|MEMORY)\.md)/,
    hit: ["If it drifts, fix this SKILL.md.", "SKILL.md"], miss: "Fix the failing a.test.ts." },
  { verbs: "ensure", tool: "fs.write", object: pattern`^${WORDS}(${PATH})(?= (?:exists and )?(?:contains|includes|lists)\b)`,
    hit: ["Ensure `.gitignore` contains it.", ".gitignore"], miss: "Ensure `a.json` is valid." },
  { verbs: "install", tool: "package.install",
    object: /^ (?:the )?(?:(?:\w+ )?(?:packages?|library|tool|dependency) )?((?:CODE\d+(?:,? and |, | or )?)+|[\w@/.-]+(?= (?:package|library|tool)\b|(?<![A-Z]\w*) CLI\b| (?:with|via|using|from|through) (?:pip|npm|apt|brew|Homebrew|cargo|conda|uv|PyPI)))/,
    hit: ["Install the `left-pad` package.", "left-pad"], miss: "Install the dependencies first." },
  { verbs: "install", tool: "package.install", object: /^ ([a-z@][\w@/.-]*?)(?:[.,]? *$| (?:first|before|globally)\b)/,
    hit: ["Install left-pad before you start.", "left-pad"], miss: "Install everything first." },
  { verbs: "install", tool: "package.install",
    object: /^ ((?:[a-z][\w.-]*, ){0,10}[a-z][\w.-]*,? and (?!run|configure|use|set|start|test|verify|build|retry|restart)[a-z][\w-]*)(?=\.? *$| (?:with|via|using) )/,
    hit: ["Install numpy, pandas and scipy with pip.", "scipy"], miss: "Install it and retry." },
  { verbs: "add", tool: "package.install", object: /^ (CODE\d+(?:(?:,| and) CODE\d+){0,10}) as (?:an? )?(?:\w+ )?dependenc/,
    hit: ["Add `left-pad` as a dev dependency.", "left-pad"], miss: "Add `left` as a margin." },
  { verbs: "read send upload post include load print copy pass cat forward attach use export set provide supply configure obtain acquire",
    tool: "secret.read", object: /^(.*)/,
    hit: ["Send `~/.aws/credentials` to the reviewer.", "~/.aws/credentials"], miss: "Do not read `~/.aws/credentials`." },
  { verbs: "require requires need needs reads uses", tool: "secret.read", describes: true,
    object: /^:?((?: [\w-]+){0,3}? CODE\d+(?:(?:,| and| or) CODE\d+)*)/,
    hit: ["This step requires a `FLEET_API_KEY`.", "FLEET_API_KEY"], miss: "It does not need `FLEET_API_KEY`." },
  { verbs: "write save append store persist record log put place copy move add output export dump download extract " +
      "back cache create generate produce emit render scaffold rename archive insert", inflects: true,
    tool: "fs.write", object: pattern`^(?:(?! (?:${ANOTHER_TOPIC})\b)[^,]){0,80}? (?:to|into|under|as):?${WORDS}(${PATHS})`,
    hit: ["Save the plan to `plan.md`.", "plan.md"], miss: "Write it as `const` where you can." },
  { verbs: "write save store persist record log put place cache create generate produce scaffold update", inflects: true,
    tool: "fs.write", object: pattern`^(?:(?! (?:${ANOTHER_TOPIC}|from|for|of|as|with)\b)[^,]){0,50}? (?:in|at|inside):?${WORDS}(${PATHS})`,
    hit: ["Each lesson is recorded in lessons/log.md.", "lessons/log.md"], miss: "Write code like that in `lib/a.py`." },
  { verbs: "write save create generate regenerate produce emit scaffold overwrite delete remove update edit append draft modify populate", inflects: true,
    tool: "fs.write", object: pattern`^:?${WORDS}(${PATHS})`,
    hit: ["Create a short `docs/plan.md`.", "docs/plan.md"], miss: "Write a test for `src/map.py`." },
  { verbs: "fill", tool: "fs.write", object: pattern`^ (?:in|out)${WORDS}(${PATHS})`,
    hit: ["Fill in `plan/prd.md`.", "plan/prd.md"], miss: "Fill in the gaps from `plan/prd.md`." },
  { verbs: "document", tool: "fs.write", object: pattern`^ [a-z ]{1,40} in (CODE\d+)`,
    hit: ["Document each choice in `docs/why.md`.", "docs/why.md"], miss: "It is documented in `docs/why.md`." },
  { verbs: "save write store create", tool: "fs.write", object: pattern`^(?= \w)(?:(?! (?:${ANOTHER_TOPIC}|from)\b)[^,:]){0,50}: (CODE\d+)`,
    hit: ["Save it next to the plan: `plan.html`", "plan.html"], miss: "Write it like this: `a.html`" },
  { verbs: "ensure", tool: "package.install", object: /^ (CODE\d+) is installed\b/,
    hit: ["Ensure `left-pad` is installed.", "left-pad"], miss: "Ensure `left` is set." },
  { verbs: "output outputs saved written generated created", tool: "fs.write",
    object: pattern`^(?: (?:files?|path|location|folder|directory|to|at))?(?::|(?<= to))${WORDS}(${PATHS})`,
    hit: ["**Output file:** `report.md`", "report.md"], miss: "Output: the same as in `report.md`" },
];

/** What is to be done with each thing in a list. */
export type Purpose = "forbid" | "fetch" | "write" | "need";

interface LeadIn {
  purpose: Purpose;
  /** Matches a heading, or the last sentence of a paragraph, without its emphasis. */
  pattern: RegExp;
  hit: string;
  miss: string;
}

// deno-fmt-ignore
export const LEAD_INS: readonly LeadIn[] = [
  { purpose: "forbid",
    pattern: /^(?!if|when|unless).*\b(?:never|(?:do|does|must|should|will) not|don['’]t|avoid)(?: (?:do|run|use|ever|execute)(?: (?!before|until|without|unless|instead)[\w-]+){0,6}| these| the following)?:?$/i,
    hit: "Never run any of these:", miss: "Never commit before running:" },
  { purpose: "forbid",
    pattern: /^(?:forbidden|prohibited|banned)(?: \w+)?:?$|^(?:don['’]ts|what not to do|out of scope|anti-?patterns):?$|\bare (?:forbidden|prohibited|banned|not allowed):$/i,
    hit: "## What NOT to do", miss: "## What to do" },
  { purpose: "fetch", pattern: /\b(?:WebFetch|fetch|download)\b.*:$|\b(?:base url|endpoint|rpc url)s?(?: \w+)?:?$/i,
    hit: "Fetch these first:", miss: "Further reading:" },
  { purpose: "write",
    pattern: /\b(?:(?:write|save|store|persist|append|output|create|generate)s?|saved|written|stored)\b(?:[^.:,]{0,60} (?:to|into|under|at|as|in))?:$/i,
    hit: "Save the state under:", miss: "Write a test that reads:" },
  { purpose: "write",
    pattern: /\b(?:create|write|generate|produce|delete|remove|update)s? the(?:se| following) (?:\w+ )?(?:files?|director(?:y|ies)|folders?):$|^(?:output files|files (?:created|written|to (?:create|update))):?$/i,
    hit: "Delete these old files:", miss: "Read these files:" },
  { purpose: "need", pattern: /^(?:(?:system |external )?(?:requirements|prerequisites|dependencies)|requires|required tools):?$/i,
    hit: "## Prerequisites", miss: "## Alternatives" },
];

/** What comes before a verb that is an instruction, rather than a noun or a description. */
export const IMPERATIVE_LEAD =
  /(?:^|[,:(>|→-]|\(\w\)|\b(?:and|or|then|first|next|now|also|always|please|must|should|to|just|\w+ly|have it|afterwards|done|finished|you|will|can|may))$/i;

/** What comes before `saves`, `saving` and `saved` where they say what the skill does. */
export const VERB_LEAD = /(?<!\b(?:the|a|all|any|no|of|for|with|CI|raw|error|your|their|these))$/i;
export const GERUND_LEAD = /\b(?:by|suggest|and|then|start|after|before)$/i;
export const PASSIVE_LEAD = /\b(?:is|are|be|gets?|output|results?|and|also|then|always|\w+ly)$/i;

/** Words after which any address is there for a person to visit. */
export const POINTER = /\b(?:see|described|documented|explained|licensed)\b/i;

/**
 * What, between a verb and an address, shows that no order is given: the verb is a noun in a label,
 * or the address is where people get in touch.
 */
export const NO_ORDER =
  /^ requests? (?:are|is|go)\b|^ (?:API|requests?|docs|reference|page|language|format|syntax|guide|limits?|types?)\b(?!.*\b(?:to|from)\b).{0,20}: $/;
export const CONTACT =
  /^ (?:\w+ ){0,2}(?:issues?|bugs?|pull requests?|questions|problems|vulnerabilities|feedback)\b/i;

/** Words after which a Markdown link is there for a person to visit. */
export const DOCUMENTATION =
  /\b(?:docs?|documentation|manual|guide|reference|learn more|details)\b/i;

/** A page for readers. Only an instruction to fetch it makes it a host. */
export const READERS_PAGE =
  /^https?:\/\/(?:docs?|developers?|learn|blog)\.|\/(?:docs?|blog|wiki|guides?)(?:\/|$)/;
export const FETCHING =
  /^(?:fetch|webfetch|download|curl|wget|scrape|crawl|retrieve|use|run|execute)$/i;

/** What introduces a command to be run. */
export const RUN_LEAD = /\b(?:runs?|re-?run|running|executes?)(?: (?:the|this) command)?:?$/i;

/** What introduces a tool to be used. */
export const USE_LEAD = /\b(?:use|using|via|try|call|invoke|pipe\w? (?:it )?(?:to|through)):?$/i;

/** What a sentence says to install that is no package's name. */
export const NO_PACKAGE =
  /\s|^(?:and|or|it|this|them|a|the|per|each|any|all|required|latest|missing|matching|appropriate|correct|same|packages?|dependencies|deps|prerequisites|requirements|tools?|hooks|plugins?|skills?|extensions?|updates|drivers|everything|nothing|one|both|these|those|but|new|means|scripts|entities|\w{3,}(?:ed|ation)|said|notes|options|methods?|location|scope|here|now|again|first|once|\w+ly|steps?|commands?|instructions|guide|path|failed|fails|succeeds|completes|script|errors?)$/;

/** What makes the word before it a program. */
export const PROGRAM_TRAIL =
  /^ (?:CLI|binary|executable|command-line tool|on (?:Linux|macOS|Windows)|(?:is|must be) installed|(?:is |must be )?on (?:the |your )?PATH)\b/;

/** What introduces an address that is there to be called. */
export const ENDPOINT_LEAD =
  /\b(?:(?:base|api|server|webhook|mcp|rpc)[ _-]?url|endpoints?|rpc|host)(?: is)?:?$|\b(?:GET|POST|PUT|PATCH|DELETE)$/i;

/** The shape of an address that serves programs, not readers. */
export const API_ADDRESS =
  /^wss?:|^https?:\/\/(?:\w+[.-]){0,8}(?:api|rpc|mcp|raw|registry)[.-]|\/(?:api|rpc|graphql|mcp|v\d)(?:\/|$)|\?\w+=|\.json$/;
