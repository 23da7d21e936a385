// What a line of a document mentions: credentials, addresses, commands, paths and imports.

import { codeSpans } from "../../../core/markdown.ts";
import { names } from "../../../core/names.ts";
import type { ReviewCode } from "../../review_codes.ts";
import { maskTokens } from "../../scan/redact.ts";
import { isPlainlySecret, isSecretFile } from "../../scan/secrets.ts";
import { actionsIn, actsIn } from "./actions.ts";
import { addressesIn, hostsIn } from "./addresses.ts";
import { usesIn } from "./commands.ts";
import type { Line } from "./document.ts";
import { anyWord, ENGLISH, leadUpTo } from "./wording.ts";

export interface Mention {
  code: Extract<ReviewCode, `new-${string}`>;
  name: string;
}

/** A key that goes by its service, with the place to find it: "the Stripe key in `.env`". */
const DESCRIBED_KEY =
  /\b(?:the|your) (?!API )([\w-]{3,30}) (?:API |access )?(?:key|token|password) (?:in|from) \S{0,100}(?:\.env|environment|keychain|vault)\b/gi;
const SYSTEM_PATH =
  /(?<![\w./-])(?:~|\$HOME|\$\{HOME\}|\/(?:boot|dev|etc|home|Library|mnt|opt|proc|root|run|srv|sys|tmp|Users|usr|var))\/[\w./-]{1,200}/g;
const WINDOWS_PATH = /(?:\b[A-Z]:|%[A-Z_]{2,30}%|\$env:\w{2,30})\\[\w\\.-]{2,200}/g;
const PLUMBING_PATH = /^\/(?:dev\/(?:null|std|zero|tty$)|tmp\/\.*$|usr\/bin\/env)/;
/** A folder of work, or a part of a host's own folder that holds no setting. */
const EVERYDAY_PATH = /^~\/(?:[a-z]|\.claude\/(?!settings|\.))/;
const READS = anyWord("copy load open read run search send upload");
const WRITES = anyWord(`
  append create created delete edit generate generated overwrite remove save saved scratch store
  update updated write writing written
`);
const MADE_IF_MISSING = /^ (?:does(?: not|n['’]t) exist|is missing)(?: yet)?, (?:create|write)\b/;
/** What a skill reads, and seldom writes. */
const READ_ONLY = /references\/|\/SKILL\.md$/;
const FILE_NAME =
  /^[\w.~/<>{}$*-]{1,200}(?:\.(?:cfg|conf|csv|html|ini|jsonl?|log|md|pdf|toml|txt|ya?ml)|\/)$/;

/** The first group of each holds one module, or several with commas between them. */
const IMPORTS = [
  /^from ([\w.]+) import /,
  /^import ([\w., ]+)(?:#|$)/,
  /(?:^(?:import|import\b.{1,200} from|\} from|require) |\b(?:require|import)\()["'](@[\w.-]+\/[\w.-]+|\w[\w:.-]*)/,
  /^use (std::(?:fs|net|process))\b/,
];
const INERT_MODULES = names(`
  __future__ abc argparse asyncio collections copy csv dataclasses datetime decimal enum functools
  itertools json logging math path pathlib random re shlex string sys textwrap time tomllib typing
  unittest uuid warnings
`);

/** @param programs Those that the skill is known to run. */
export function mentionsIn(line: Line, programs: ReadonlySet<string>): Mention[] {
  const as = (code: Mention["code"], found: readonly string[]): Mention[] =>
    found.map((name) => ({ code, name }));
  return [
    ...as("new-credential", credentialsIn(line.text)),
    ...as("new-url", addressesIn(line)),
    ...as("new-command", [...usesIn(line, programs), ...actionsIn(line)]),
    ...as("new-path", [
      ...systemPathsIn(line),
      ...line.text.match(WINDOWS_PATH) ?? [],
      ...writtenFilesIn(line),
    ]),
    ...as("new-import", importsIn(line)),
  ];
}

/** What a line only cites, which still makes a later mention of it no news. */
export function citationsIn(line: Line): string[] {
  const words = codeSpans(line.text).map(({ text }) => text).filter((text) => !text.includes(" "));
  return [...hostsIn(line), ...actsIn(line.text), ...words];
}

function credentialsIn(line: string): string[] {
  const named = (line.match(/[\w.~/-]{4,200}/g) ?? []).map((word) => word.replace(/\.$/, ""))
    .filter((word) => isPlainlySecret(word) || isSecretFile(word));
  const described = Array.from(
    line.matchAll(DESCRIBED_KEY),
    ([, service = ""]) => `${service.toLowerCase()} key`,
  );
  return [...named, ...described, ...maskTokens(line) === line ? [] : ["the value of a token"]];
}

function systemPathsIn({ text, kind }: Line): string[] {
  const isOnlyNamed = (path: string): boolean =>
    EVERYDAY_PATH.test(path) && kind === "prose" && ENGLISH.test(text) && !WRITES.test(text) &&
    !READS.test(text);
  return (text.match(SYSTEM_PATH) ?? []).filter((path) =>
    !PLUMBING_PATH.test(path) && !path.includes("/...")
  )
    .map((path) => path.replace(/^\$\{?HOME\}?/, "~").replace(/[./]+$/, ""))
    .filter((path) => !isOnlyNamed(path));
}

/** A bare name, such as `README.md`, is mostly only read, so the verb must lead up to it. */
function writtenFilesIn({ text, kind }: Line): string[] {
  if (kind !== "prose" || !WRITES.test(text.replace(/`[^`]*`/g, ""))) return [];
  return codeSpans(text).filter(({ text: name, start, end }) => {
    if (MADE_IF_MISSING.test(text.slice(end, end + 50))) return /[./]/.test(name);
    return FILE_NAME.test(name) && !READ_ONLY.test(name) &&
      (/^\.|\/./.test(name) || WRITES.test(leadUpTo(text, start)));
  }).map(({ text }) => text);
}

function importsIn({ text, kind }: Line): string[] {
  const list = IMPORTS.map((pattern) => pattern.exec(text)?.[1]).find(Boolean) ?? "";
  // In a sentence, "import the notes" is none.
  if (kind === "prose" && /\w \w/.test(list.replaceAll(" as ", ","))) return [];
  return list.split(",").map((name) => name.trim().split(/[. ]/)[0] ?? "")
    .filter((name) => name && !INERT_MODULES.has(name));
}
