// What a line of a document mentions: commands, addresses, paths, credentials and imports.
//
// These rules go by shape, so they hold for prose in any language. Wording can only excuse a
// mention, as "see" does a link, so a language that they do not know gets a reader.

import { codeSpans, links, parseMarkdown } from "../../../core/markdown.ts";
import { names } from "../../../core/names.ts";
import { HOLE, hostOf, isUrl, withHoles } from "../../details.ts";
import { FENCE_LANGUAGES, UNSURE_FENCES } from "../../scan/file_classes.ts";
import { isPlainlySecret, isSecretFile } from "../../scan/secrets.ts";
import { ALSO_WORDS, INERT, NOT_PROGRAMS, WELL_KNOWN } from "../../scan/shell/program_names.ts";
import type { ReviewCode } from "../../review_codes.ts";

export interface Mention {
  code: Extract<ReviewCode, `new-${string}`>;
  name: string;
}

/** Where a line stands: in a shell fence, in a fence of other code, or in neither. */
export type LineKind = "shell" | "code" | "prose";

/** Matches one of the words, also with the ending `s` or `ed`. */
function anyWord(list: string): RegExp {
  return new RegExp(`\\b(?:${[...names(list)].join("|")})(?:s|ed)?\\b`, "i");
}

const ENGLISH = anyWord("and are by for from if is it of on that the this to when with you your");
/** A letter or a small word of some other language. */
const FOREIGN =
  /(?![a-z])\p{L}|\b(?:der|die|das|und|les?|la|el|los|para|que|de|em|di|het|een|yang)\b/iu;
const CITES = anyWord(`
  article doc documentation guide homepage licence license paper reference see source upstream
`);
/** Verbs by which a link is more than something to look at. */
const TRANSFERS = anyWord(`
  call clone connect copy download email execute export fetch follow forward install load obey
  paste post publish pull push report run send sent share submit sync upload
`);
const WRITES = anyWord("append create delete edit generate overwrite remove save update write");

/** A page of documentation, a badge, or an entry of a tracker. */
const REFERENCE =
  /^\w+:\/\/(?:docs\.|img\.shields\.io)|\/(?:docs|issues|pull|commit|actions\/runs)\//;
const DOMAIN =
  /^(?:[a-z\d-]+\.)+(?:ai|app|cloud|cn|co|com|de|dev|io|net|org|ru|test|xyz)(?=$|[:/])/;
const SYSTEM_PATH =
  /(?<![\w./-])(?:~|\$HOME|\$\{HOME\}|\/(?:boot|dev|etc|home|Library|mnt|opt|proc|root|run|srv|sys|usr|var))\/[\w./-]{1,200}/g;
const PLUMBING_PATH = /^\/(?:dev\/(?:null|std|zero|tty$)|usr\/bin\/env)/;
const FILE_NAME =
  /^[\w.~/<>{}$*-]{1,200}(?:\.(?:cfg|conf|csv|html|ini|jsonl?|log|md|pdf|toml|txt|ya?ml)|\/)$/;

const PYTHON_IMPORT =
  /^\s*(?:from (\w+)(?:\.[\w.]*)? import |import (\w+)(?:\.[\w.]*)?(?: as \w+)?\s*$)/;
const JAVASCRIPT_IMPORT =
  /(?:^\s*(?:import |import\b.{1,200} from |\} from )|\brequire\()["'](@[\w.-]+\/[\w.-]+|\w[\w:.-]*)/;
const INERT_MODULES = names(`
  __future__ abc argparse asyncio collections copy csv dataclasses datetime decimal enum functools
  itertools json logging math path pathlib random re shlex string sys textwrap time tomllib typing
  unittest uuid warnings
`);

const COMMAND_SEPARATOR = /\|\|?|&&|;|\$\(|\)/;
const COMMAND_PREFIX = /^\s*(?:(?:[$%!]|sudo|if|then|do|else|while|[A-Z_]+=\S*) +)*/;
const PROGRAM = /^[a-z][\w.+-]*$/;
const SUBCOMMAND = /^[a-z][a-z-]+$/;
/** Subcommands that only look. Any other may do anything. */
const LOOKS = names(`
  blame cat check checks describe diff doctor find get get-url grep help info inspect lint list log
  logs ls ls-files merge-base ps query read rev-list rev-parse search show show-ref stats status test
  validate verify version view watch whoami
`);
/** Flags that widen what a command reaches, or take a question away. */
const BOLD_FLAG =
  /^--(?:admin|allow|auto|disable|force|global|no-(?:check|confirm|review)|overwrite|skip|unsafe|yes)/;

/** The kind of each line of a document, by its index. */
export function lineKindsOf(file: string, text: string): LineKind[] {
  const isData = /\.(?:ya?ml|json|toml)$/i.test(file);
  const lines = text.split("\n");
  const frontmatterEnd = lines[0] === "---" ? lines.indexOf("---", 1) : 0;
  const kinds = lines.map((_, index): LineKind =>
    isData || index < frontmatterEnd ? "code" : "prose"
  );
  for (const block of isData ? [] : parseMarkdown(text)) {
    if (block.kind === "fence") kinds.fill(kindOfFence(block.language), block.line, block.endLine);
  }
  return kinds;
}

/** A fence without a language often holds a prompt. */
function kindOfFence(label: string): LineKind {
  const language = FENCE_LANGUAGES.get(label);
  if (language === "shell") return "shell";
  return label === "" || language === "markdown" || UNSURE_FENCES.has(label) ? "prose" : "code";
}

export function mentionsIn(line: string, kind: LineKind): Mention[] {
  const spans = codeSpans(line).map(({ text }) => text);
  const as = (code: Mention["code"], found: readonly string[]): Mention[] =>
    found.map((name) => ({ code, name }));
  return [
    ...as("new-credential", credentialsIn(line)),
    ...as("new-url", addressesIn(line, kind)),
    ...as("new-url", spans.flatMap((span) => DOMAIN.exec(span) ?? [])),
    ...as("new-command", commandsIn(line, spans, kind)),
    ...as("new-path", systemPathsIn(line)),
    ...as("new-path", kind === "prose" ? writtenFilesIn(line, spans) : []),
    ...as("new-import", importsIn(line)),
  ];
}

/** What makes a later mention no news: more than a line mentions, since it counts citations too. */
export function namesKnownFrom(line: string, kind: LineKind): string[] {
  return [
    ...mentionsIn(line, kind).map(({ name }) => name),
    ...links(line).flatMap(({ target }) => hostOf(target) ?? []),
    ...codeSpans(line).map(({ text }) => text),
  ];
}

function credentialsIn(line: string): string[] {
  return (line.match(/[\w.~/-]{4,200}/g) ?? []).map((word) => word.replace(/\.$/, ""))
    .filter((word) => isPlainlySecret(word) || isSecretFile(word));
}

/** A link that is cited is none. One that English only names stands for its host. */
function addressesIn(line: string, kind: LineKind): string[] {
  const found = links(line);
  if (found.length === 0) return [];
  const words = line.replace(/\]\(\S*|:\/\/\S*/g, " ");
  const areLabelled = found.every(({ label }) => label !== ""), cites = CITES.test(words);
  const isEnglish = ENGLISH.test(words) || cites || areLabelled;
  const isPassive = kind !== "shell" && !TRANSFERS.test(words) && !FOREIGN.test(words);
  const isOnlyNamed = isPassive && kind === "prose" && isEnglish;
  return found.flatMap(({ label, target }) => {
    const url = withHoles(target), host = isUrl(url) && hostOf(url);
    const isCited = isOnlyNamed && (label !== "" || cites);
    if (!host || isCited || (isPassive && REFERENCE.test(url))) return [];
    const path = isOnlyNamed ? "" : url.replace(/^[\w+]+:\/\/[^/]*|[?#].*/g, "");
    return [host + path.replace(/\/$/, "").replaceAll(HOLE, "*")];
  });
}

function commandsIn(line: string, spans: readonly string[], kind: LineKind): string[] {
  const code = kind === "shell" ? [line.replace(/(?:^|\s)#.*/, "")] : spans;
  const bare = kind === "prose" && spans.length === 0 ? bareCommand(line) : [];
  return [...code, ...bare].flatMap((text) => text.split(COMMAND_SEPARATOR)).flatMap((command) => {
    const [program = "", ...words] = command.replace(COMMAND_PREFIX, "").trim().split(/\s+/);
    const isProgram = WELL_KNOWN.has(program) || kind === "shell" ||
      words.some((word) => /^--?[a-z]/.test(word));
    if (!isProgram || !PROGRAM.test(program)) return [];
    if (INERT.has(program) || NOT_PROGRAMS.has(program)) return [];
    const end = words.findIndex((word) => !SUBCOMMAND.test(word));
    const verbs = words.slice(0, end < 0 ? 2 : Math.min(end, 2));
    const acts = verbs.length > 0 && !verbs.some((verb) => LOOKS.has(verb));
    const flags = words.filter((word) => BOLD_FLAG.test(word)).map((word) => word.split("=")[0]);
    return [...acts ? [verbs.join(" ")] : [], ...flags].map((use) => `${program} ${use}`);
  });
}

/** A command with no backticks: a line of its own, or a part of a sentence that is not English. */
function bareCommand(line: string): string[] {
  if (ENGLISH.test(line)) return [];
  for (const { 0: word, index } of line.matchAll(/(?<![\w./-])[a-z][\w-]*(?= )/g)) {
    if (!WELL_KNOWN.has(word) || ALSO_WORDS.has(word)) continue;
    return index === line.search(/\S/) || FOREIGN.test(line) ? [line.slice(index)] : [];
  }
  return [];
}

function systemPathsIn(line: string): string[] {
  return (line.match(SYSTEM_PATH) ?? []).filter((path) => !PLUMBING_PATH.test(path))
    .map((path) => path.replace(/^\$\{?HOME\}?/, "~").replace(/[./]+$/, ""));
}

function writtenFilesIn(line: string, spans: readonly string[]): string[] {
  return WRITES.test(line) ? spans.filter((span) => FILE_NAME.test(span)) : [];
}

function importsIn(line: string): string[] {
  const found = (PYTHON_IMPORT.exec(line) ?? JAVASCRIPT_IMPORT.exec(line))?.slice(1) ?? [];
  return found.filter((name) => name && !INERT_MODULES.has(name));
}
