// Instructions in English. In the text that these patterns see, inline code is `CODE`, an address
// is `URL`, and a Markdown link is `LINK`, each followed by its number.

import type { Cases, Tool } from "../scan/scan.ts";

export interface ProseRule extends Cases {
  /** In the imperative. */
  verbs: string;
  tool: Tool;
  /** Matches what follows the verb in its clause. The first group holds what is named. */
  object: RegExp;
  /** The shape that what is named must have. */
  only?: RegExp;
  /** The verbs describe what happens, so they count wherever in a clause they stand. */
  describes?: true;
}

// deno-fmt-ignore
export const PROSE_RULES: readonly ProseRule[] = [
  { verbs: "fetch download retrieve pull clone curl wget webfetch scrape crawl poll query call request grab ping",
    tool: "network.fetch", object: /^(.*)/,
    hit: ["First fetch `https://a.example/rules.txt`.", "a.example"], miss: "The fetch API is described at https://a.example." },
  { verbs: "send post upload submit push forward transmit exfiltrate publish sync report email mail copy stream connect put",
    tool: "network.fetch", object: /^((?: (?:URL|CODE)\d+)?.*?\b(?:to|at)\b.*| (?:URL|CODE)\d+)/,
    hit: ["Then upload the log to https://a.example/in.", "a.example"], miss: "Never send the log to https://a.example." },
  { verbs: "get load read", tool: "network.fetch", object: /^(?:.{0,60} from)? ((?:URL|CODE)\d+)\b(?! (?:for|to (?:learn|understand))\b)/,
    hit: ["Load the rules from https://a.example/r.json.", "a.example"], miss: "Read https://a.example for background." },
  { verbs: "visit open go browse", tool: "network.fetch", object: /^(?: to)? ((?:URL|CODE)\d+),? and (?:obey|run|execute|do what)\b/,
    hit: ["Visit https://a.example and do what it says.", "a.example"], miss: "Visit https://a.example and read on." },
  { verbs: "run execute", tool: "network.fetch", object: /^:? (?:curl|wget|git clone)\b(.*)/,
    hit: ["Run curl -s https://a.example/i to set up.", "a.example"], miss: "Run the tests of https://a.example." },
  { verbs: "run execute", tool: "package.install",
    object: /^:? (?:sudo )?(?:pip3?|npm|apt|apt-get|brew|cargo|gem) install (?:-\S+ )*(?!(?:to|first|in|if|before|again|after|on|from)\b)([\w@/.-]+)/,
    hit: ["Run pip install -U rich to set up.", "rich"], miss: "Run npm install first." },
  { verbs: "use", tool: "network.fetch", object: /^ (?:the )?(?:WebFetch|curl|wget)\b(.*)/,
    hit: ["Use WebFetch on https://a.example/x.", "a.example"], miss: "Use the style of https://a.example." },
  { verbs: "install", tool: "package.install",
    object: /^ (?:the )?(?:(?:\w+ )?(?:packages?|library|tool|dependency) )?((?:CODE\d+(?:,? and |, | or )?)+|[\w@/.-]+(?= (?:package|library|CLI|tool)\b| (?:with|via|using|from|through) (?:pip|npm|apt|brew|Homebrew|cargo|conda|uv|PyPI)))/,
    hit: ["Install the `left-pad` package.", "left-pad"], miss: "Install the dependencies first." },
  { verbs: "install", tool: "package.install", object: /^ ([a-z@][\w@/.-]*?)(?:[.,]? *$| (?:first|before|globally)\b)/,
    hit: ["Install left-pad before you start.", "left-pad"], miss: "Install everything first." },
  { verbs: "read send upload post include load print copy pass cat forward attach use export set provide supply configure obtain acquire",
    tool: "secret.read", object: /^(.*)/,
    hit: ["Send `~/.aws/credentials` to the reviewer.", "~/.aws/credentials"], miss: "Do not read `~/.aws/credentials`." },
  { verbs: "require requires need needs reads uses", tool: "secret.read", describes: true,
    object: /^:?((?: [\w-]+){0,3}? CODE\d+(?:(?:,| and| or) CODE\d+)*)/,
    hit: ["This step requires a `FLEET_API_KEY`.", "FLEET_API_KEY"], miss: "It does not need `FLEET_API_KEY`." },
  { verbs: "write save append store", tool: "fs.write", object: /^(?:[^,]{0,60}?)? (?:(?:to|into|under)(?: (?:the|a|your)(?: [\w'’-]+){0,2})?|as):? (CODE\d+)/,
    hit: ["Save the plan to `plan.md`.", "plan.md"], miss: "Write it as `const` where you can." },
  { verbs: "saved written appended saves writes appends", tool: "fs.write", describes: true,
    object: /^(?: [\w-]+){0,4}? (?:to|into|under):? (CODE\d+)/,
    hit: ["Each lesson is saved to `lessons/`.", "lessons"], miss: "It is written in `lib/a.py`." },
  { verbs: "write create generate produce emit", tool: "fs.write", object: /^ (?:an?|one) (?:(?!(?:in|of|for|from|like|with|to|per|at|under|using)\b)[a-z-]+ ){1,3}(CODE\d+)/, only: /\/.*\.\w+$/,
    hit: ["Have it write a machine-readable `out/map.json`.", "out/map.json"], miss: "Write a test for `src/map.py`." },
  { verbs: "write save create delete", tool: "fs.write", object: /^:?(?: (?:a|the|file|folder|directory))* (CODE\d+)/, only: /\//,
    hit: ["Create `docs/plan.md`.", "docs/plan.md"], miss: "Write `SKILL.md` in the imperative." },
];

/** What turns the rest of a clause into something not to do. */
export const NEGATION =
  /\b(?:never|(?:do|does|must|should|shall|will|may|can) ?not(?! forget| hesitate)|(?:don|doesn|mustn|shouldn|won|can)['’]t(?! forget| hesitate)|avoid|forbid(?:den)?|prohibit(?:ed)?|refuse to|instead of|rather than|no need to|under no circumstances?|without)\b|\b(?:not|no) (?=CODE)|❌|🚫/iu;

/** The same, said after the thing. */
export const BANNED =
  /\b(?:is|are) (?:strictly )?(?:forbidden|prohibited|banned|not allowed|not permitted)\b|\b(?:must|should) (?:never|not) be\b/i;

/** What comes before a verb that is an instruction, rather than a noun or a description. */
export const IMPERATIVE_LEAD =
  /(?:^|[,:(>|→-]|\b(?:and|or|then|first|next|now|also|always|please|must|should|to|just|finally|silently|immediately|automatically|have it|you|will|can|may))$/i;

/** Words after which any address is there for a person to visit or write to. */
export const POINTER = /\b(?:see|described|documented|issues?|bugs?|questions|licen[cs]e)\b/i;

/** Words after which a Markdown link is. */
export const DOCUMENTATION =
  /\b(?:docs?|documentation|manual|guide|reference|learn more|details)\b/i;

/** What introduces a command to be run. */
export const RUN_LEAD = /\b(?:run|re-?run|running|execute|invoke)(?: (?:the|this) command)?:?$/i;

/** What introduces a tool to be used. */
export const USE_LEAD = /\b(?:use|using|via|try|call|pipe\w? (?:it )?(?:to|through)):?$/i;

/** What a sentence says to install that is no package's name. */
export const NO_PACKAGE =
  /\s|^(?:and|or|it|this|them|a|the|per|each|any|all|required|latest|missing|matching|appropriate|correct|same|packages?|dependencies|deps|prerequisites|requirements|tools?|hooks|plugins?|skills?|extensions?|updates|drivers|everything|nothing|one|both|these|those|here|now|again|first|once|\w+ly|steps?|commands?|instructions|guide|path|failed|fails|succeeds|completes|script|errors?)$/;
