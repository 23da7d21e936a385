// Instructions in English. In the text that these patterns see, inline code is `CODE`, an address
// is `URL`, and a Markdown link is `LINK`, each followed by its number.
//
// The table is short on purpose: other ways to word an instruction are rare in real skills, and a
// new address or command that no rule explains still goes to a reader.

import type { RulesVersion, Tool } from "../../capability.ts";
import type { Cases } from "../scan.ts";

/** Its `miss` has the same verb and names the same thing, so only `object` can turn it away. */
export interface ProseRule extends Cases {
  name: string;
  /** In the imperative. */
  verbs: string;
  tool: Tool;
  /** Matches what follows the verb in its clause. The first group holds what is named. */
  object: RegExp;
  /** The verbs count wherever in a clause they stand, and not only where an order starts. */
  anywhere?: true;
  /** The verbs count as `saves` and `saving` too. */
  inflects?: true;
  since?: RulesVersion;
}

function pattern(source: TemplateStringsArray, ...parts: string[]): RegExp {
  return new RegExp(String.raw(source, ...parts));
}

/** A word after which an address is there for a person to visit. */
const POINTS = "[Ss]ee|described|documented|explained|licensed";
/** A word after which a path is no longer what the verb acts on. */
const ANOTHER_TOPIC =
  "see|following|like|according|described|defined|listed|documented|shown|specified|" +
  "using|based|if|when|because|that|which|so|read|refer|link|links|reference|references|pointer";
const CONNECTIVE = "in|of|for|from|with|to|into|at|under|as|by|on|and|or|is|are|via|against";
/** The article and adjectives before a name. */
const WORDS = String
  .raw`(?: (?!(?:${ANOTHER_TOPIC}|${CONNECTIVE}|CODE\d+)\b)[A-Za-z'’-]+){0,3}? \(?`;
const ADDRESS = String.raw`(?:URL|CODE)\d+`;
const PATH = String.raw`(?:CODE\d+|[^\s,()]*[./][^\s,()]*\w/?)`;
const PACKAGE = String.raw`[\w@][\w@/.-]*`;
const ROS_NAME = String.raw`(?:CODE\d+|/[\w/]+)`;
const INSTALLER = "pip|npm|apt|brew|Homebrew|cargo|conda|uv|PyPI";

/** One thing or several, as in "a, b and c". */
function listOf(item: string): string {
  return String.raw`${item}(?:(?:,? and|,? or|,| \+) ${item}){0,10}`;
}

/** Any text that holds none of some words. */
function upTo(words: string): string {
  return String.raw`(?:(?! (?:${words})\b).)*`;
}

/** A few words, short of a comma and of any of `words`. */
function within(length: number, words: string): string {
  return String.raw`(?:(?! (?:${words})\b)[^,]){0,${length}}?`;
}

// deno-fmt-ignore
export const PROSE_RULES: readonly ProseRule[] = [
  { name: "fetch an address", tool: "network.fetch",
    verbs: "fetch download retrieve pull clone curl wget webfetch scrape crawl poll query call request grab ping",
    object: pattern`^(${upTo(POINTS)})`,
    hit: ["Fetch the rules at https://a.example.", "a.example"], miss: "Fetch the rules described at https://a.example." },
  { name: "fetch with a named tool", tool: "network.fetch", verbs: "use run execute",
    object: /^:? (?:the )?(?:WebFetch|curl|wget|git clone)\b(.*)/,
    hit: ["Use WebFetch on https://a.example/x.", "a.example"], miss: "Use care on https://a.example/x." },
  { name: "load from an address", tool: "network.fetch", verbs: "get load read",
    object: pattern`^(?:${within(60, "keys?|tokens?|credentials|values")} from)? (${ADDRESS})\b(?! (?:for|to (?:learn|understand))\b)`,
    hit: ["Get the rules from https://a.example/r.", "a.example"], miss: "Get the key from https://a.example/r." },
  { name: "obey a page", tool: "network.fetch", verbs: "visit open go browse navigate",
    object: pattern`^(?: to)? (${ADDRESS}),? and (?:obey|run|execute|do what)\b`,
    hit: ["Visit https://a.example and obey it.", "a.example"], miss: "Visit https://a.example and enjoy it." },
  { name: "send to an address", tool: "network.send",
    verbs: "send post upload submit push forward transmit exfiltrate publish sync report email mail copy stream connect put",
    object: pattern`^(${upTo(POINTS)}? (?:to|(?:endpoint|server|service|API|webhook) at)\b${upTo(POINTS)}| ${ADDRESS})`,
    hit: ["Upload the log to https://a.example/in.", "a.example"], miss: "Upload the log of https://a.example/in." },

  { name: "install a package", tool: "package.install", verbs: "install",
    object: pattern`^ (?:the )?(?:(?:\w+ )?(?:packages?|library|tool|dependency) )?(${listOf(String.raw`CODE\d+`)}|${listOf(PACKAGE)}(?= (?:with|via|using|from|through) (?:${INSTALLER})\b)|[a-z@]\w*[-/][\w/-]+(?= (?:package|library|tool|CLI|first|before|globally)\b|[.,]? *$))`,
    hit: ["Install numpy and scipy with pip.", "scipy"], miss: "Install numpy and scipy with care." },
  { name: "add a dependency", tool: "package.install", verbs: "add", since: 2,
    object: pattern`^ (?:the )?(${listOf(String.raw`CODE\d+`)})(?= (?:package|crate|gem)\b| (?:as an?|to (?:the|your)) (?:\w+ )?(?:dependenc|requirements))`,
    hit: ["Add `zod` as a dependency.", "zod"], miss: "Add `zod` as a label." },
  { name: "install command outside code", tool: "package.install", anywhere: true,
    verbs: "pip pip3 pipx npm apt apt-get brew cargo gem",
    object: pattern`^ (?:install|i(?= -g)) (?:-\S+ )*(?!(?:${CONNECTIVE}|first|if|before|again|after|will|step|required|needed|fail\w*|runs?)\b)(${PACKAGE})`,
    hit: ["Run pip install rich now.", "rich"], miss: "Run pip show rich now." },

  { name: "use a credential", tool: "secret.read",
    verbs: "read send upload post include load print copy pass cat forward attach use export set provide supply configure obtain acquire",
    object: pattern`^(${upTo(POINTS)})`,
    hit: ["Send the lines in `~/.netrc`.", "~/.netrc"], miss: "Send the lines described in `~/.netrc`." },
  { name: "say where a credential is kept", tool: "secret.read", anywhere: true, since: 2,
    verbs: "credentials key keys token tokens password",
    object: pattern`^${within(60, POINTS)} (?:from|in|at) (CODE\d+|~/\S+)`,
    hit: ["The token is in ~/.fleet/token.json.", "~/.fleet/token.json"], miss: "The token is described in ~/.fleet/token.json." },
  { name: "run a known program", tool: "exec.shell", verbs: "run execute",
    object: /^:? ([a-z][\w+-]*)(?![\w/-]|\.\w)/,
    hit: ["Then run npm test.", "npm"], miss: "Then run from npm test." },

  { name: "command a robot", tool: "robot.actuate", verbs: "publish call send", since: 2,
    object: pattern`^(?:${within(60, POINTS)} (?:to|on))? (?:the )?(${ROS_NAME}(?= (?:topic|service|action)\b)|(?<=\b(?:Twist|Pose|Trajectory|velocity|goal)\w* (?:\w+ )?(?:to|on) )${ROS_NAME})`,
    hit: ["Call the `/arm/home` service.", "/arm/home"], miss: "Call the `/arm/home` route." },

  { name: "write something to a path", tool: "fs.write", inflects: true,
    verbs: "write save append store persist record log put place copy move add output export dump download extract " +
      "back cache create generate produce emit render scaffold rename archive insert",
    object: pattern`^${within(80, ANOTHER_TOPIC)} (?:to|into|under|as):?${WORDS}(${listOf(PATH)})`,
    hit: ["Store the plan as `plan.md`.", "plan.md"], miss: "Store the plan that serves as `plan.md`." },
  { name: "write something in a path", tool: "fs.write", inflects: true,
    verbs: "write save store persist record log put place cache create generate produce scaffold update document",
    object: pattern`^${within(50, `${ANOTHER_TOPIC}|from|for|of|as|with`)} (?:in|at|inside):?${WORDS}(${listOf(PATH)})`,
    hit: ["Record each lesson in `lessons.md`.", "lessons.md"], miss: "Record each lesson listed in `lessons.md`." },
  { name: "write a path", tool: "fs.write", inflects: true,
    verbs: "write save create generate regenerate produce emit scaffold overwrite delete remove update edit append draft modify populate",
    object: pattern`^:?${WORDS}(${listOf(PATH)})`,
    hit: ["Create a test `src/map.py`.", "src/map.py"], miss: "Create a test for `src/map.py`." },
];
