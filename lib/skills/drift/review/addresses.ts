// The addresses that a line mentions, less those that it only cites.

import { codeSpans, type Link, links } from "../../../core/markdown.ts";
import { HOLE, hostOf, isUrl, withHoles } from "../../details.ts";
import type { Line } from "./document.ts";
import { anyWord, ENGLISH, isInOtherLanguage, leadUpTo } from "./wording.ts";

const CITES = anyWord(`
  adapted article based credit doc documentation guide homepage inspired licence license paper
  reference repository see source upstream
`);
/** Verbs by which a link is more than something to look at. */
const TRANSFERS = anyWord(`
  call clone connect copy download email execute export fetch follow forward install load obey
  paste post publish pull push report run send sent share submit sync upload
`);
const CITES_ABROAD = /^\W*(?:参考|参见|参照|참고|siehe|voir|см\.)/i;
const OBEYS = /\b(?:and|then) (?:do (?:as|what)|follow|obey|run it)\b/i;
/** A query with a gap to fill in. Even an image sends that. */
const CARRIES_DATA = /=[{<$]/;

/** A page of documentation, or an entry of a tracker. */
const REFERENCE =
  /^\w+:\/\/(?:developers?|docs?|learn)\.|\/(?:blog|docs|documentation|issues|pull|commit|actions\/runs)\//;
/** A comment in code, or a key that says where a skill comes from. */
const CITING_CODE = /^(?:#|\/\/|(?:documentation|homepage|licen[cs]e|repository|source):)/;
const SAMPLE_MEDIA =
  /^https?:\/\/(?:\w+\.)?example\.(?:com|org)\/\S*\.(?:gif|jpe?g|mp[34]|png|svg|webp)$/;
/** A badge, and the hosts whose addresses only name a schema or a namespace. */
const NEVER_CONTACTED =
  /^(?:img\.shields\.io|json-schema\.org|schema\.org|schemas\.microsoft\.com|www\.w3\.org)$/;

const TOP_LEVEL =
  "ai|app|biz|br|cloud|cn|co|com|de|dev|eu|example|fr|internal|invalid|io|jp|kr|me|net|online|org|ru|test|tk|uk|vn|xyz";
/** A host with no scheme before it: a name in a well-known domain, or an IPv4 address. */
const BARE_HOST = new RegExp(
  `(?<![\\w./@-])(?:(?:[a-z\\d-]{1,63}\\.){1,8}(?:${TOP_LEVEL})|(?:\\d{1,3}\\.){3}\\d{1,3})(?![\\w(-]|\\.\\w)`,
  "g",
);
const THIS_MACHINE = new Set(["0.0.0.0", "127.0.0.1"]);
/** A bucket or a database, which is never only cited. */
const SERVICE =
  /\b(?:amqps?|gs|mongodb(?:\+srv)?|mqtts?|mysql|postgres(?:ql)?|rediss?|s3|sftp|ssh):\/\/[^\s"'`/]{1,200}/g;
/** A mailbox, or an account on a host. The group is the colon that only the second has. */
const ACCOUNT =
  /(?<![\w.+/:-])[\w.+-]{1,64}@[a-z][a-z\d-]{0,62}(?:\.[a-z][a-z\d-]{1,62}){1,8}(:\S)?/g;
/** A request that changes something, to a route of a host that is named elsewhere. */
const WRITING_ROUTE =
  /\b(POST|PUT|PATCH|DELETE)[ `*|"']{1,6}(?:\$\{?\w+\}?)?(\/[\w/{}<>:$.-]{1,200})/g;
const WRITING_METHOD = /(?:\b|-X)(POST|PUT|PATCH|DELETE)\b/;

export function addressesIn(line: Line): string[] {
  const routes = Array.from(
    line.text.matchAll(WRITING_ROUTE),
    ([, method, route = ""]) => `${method} ${pathIn(withHoles(route))}`,
  );
  const services = (line.text.match(SERVICE) ?? []).flatMap((url) => hostOf(url) ?? []);
  return [...linkedIn(line), ...bareHostsIn(line), ...accountsIn(line), ...services, ...routes];
}

/** Every host that a line names, cited or not. */
export function hostsIn({ text }: Line): string[] {
  return [
    ...links(text).flatMap(({ target }) => hostOf(target) ?? []),
    ...text.match(BARE_HOST) ?? [],
  ];
}

/** A link that is cited is none. One that English only names stands for its host. */
function linkedIn({ text, kind }: Line): string[] {
  const found = links(text);
  if (found.length === 0 || CITES_ABROAD.test(text)) return [];
  const words = withoutUrls(text), cites = CITES.test(words), isForeign = isInOtherLanguage(words);
  const isEnglish = ENGLISH.test(words) || cites || found.every(({ label }) => label !== "");
  const transfers = TRANSFERS.test(words), verb = WRITING_METHOD.exec(words)?.[1];
  const obeys = OBEYS.test(words);
  const isObeyed = ({ target }: Link): boolean => obeys || CARRIES_DATA.test(target);
  // A link with a label is mostly an aside, so only the words that lead up to it count.
  const isActedOn = ({ label, start }: Link): boolean =>
    label === "" ? transfers : TRANSFERS.test(`${withoutUrls(leadUpTo(text, start))} ${label}`);
  return found.flatMap((link) => {
    const url = withHoles(link.target), host = isUrl(url) && hostOf(url);
    if (!host || NEVER_CONTACTED.test(host) || text.startsWith('"$schema"')) return [];
    const method = link.label === "" && verb;
    const isPassive = kind !== "shell" && !isForeign && !method && !isObeyed(link) &&
      !isActedOn(link);
    const isOnlyNamed = isPassive && isEnglish && (kind === "prose" || CITING_CODE.test(text));
    const isCited = isOnlyNamed && (link.label !== "" || cites);
    const isSample = kind === "code" && isPassive && SAMPLE_MEDIA.test(url);
    const isAside = link.label !== "" && !isForeign && !isObeyed(link);
    if (isCited || isSample || ((isPassive || isAside) && REFERENCE.test(url))) return [];
    if (isOnlyNamed) return [host];
    const address = host + pathIn(url);
    return method ? [address, `${method} ${address}`] : [address];
  });
}

function withoutUrls(text: string): string {
  return text.replace(/\]\(\S*|:\/\/\S*/g, " ");
}

function pathIn(url: string): string {
  return url.replace(/^[\w+]+:\/\/[^/]*|[?#].*/g, "").replace(/[./]$/, "").replaceAll(HOLE, "*");
}

function accountsIn({ text, kind }: Line): string[] {
  const found = [...withoutUrls(text).matchAll(ACCOUNT)];
  const isUsed = found.length > 0 && kind === "prose" && maySend(text);
  return found.filter(([, colon]) => isUsed || colon).map(([account]) =>
    account.split(":")[0] ?? ""
  );
}

function maySend(words: string): boolean {
  return TRANSFERS.test(words) || isInOtherLanguage(words) || !ENGLISH.test(words);
}

/** In inline code, or in a sentence that may send something there. */
function bareHostsIn({ text, kind }: Line): string[] {
  const words = withoutUrls(text.replace(/\[[^[\]]*\]\(/g, "]("));
  const pieces = kind === "prose" && maySend(words)
    ? [words]
    : codeSpans(text).map(({ text }) => text.split(" ")[0] ?? "");
  return pieces.flatMap((piece) => piece.match(BARE_HOST) ?? []).filter((host) =>
    !THIS_MACHINE.has(host)
  );
}
