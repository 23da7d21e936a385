// OpenSSH's `allowed_signers` file: who may sign, for what, and when.

import { quote, WaybillError } from "../../core/errors.ts";
import { compileWildcard } from "../../core/glob.ts";
import { decodeBase64, encodeBase64 } from "./sshsig.ts";

interface AllowedSigner {
  principals: string;
  /** The public key, in canonical base64. */
  key: string;
  line: number;
  /** The key signs certificates, and is not itself a signer. */
  isAuthority: boolean;
  namespaces?: string;
  /** In milliseconds since the epoch. */
  validAfter?: number;
  validBefore?: number;
}

const KEY_TYPE = /^(ssh|ecdsa|sk|rsa|webauthn)-/;

/** A line that cannot be understood is refused: it may have been meant to restrict a key. */
export function parseAllowedSigners(text: string, path: string): AllowedSigner[] {
  return text.split("\n").flatMap((raw, index) => {
    const content = raw.trim(), line = index + 1;
    if (content === "" || content.startsWith("#")) return [];
    const refuse = (problem: string): WaybillError =>
      new WaybillError("malformed", `Cannot read ${quote(path)}, line ${line}: ${problem}`, {
        remedy: "Write each line as: PRINCIPAL [OPTIONS] KEY-TYPE KEY",
      });
    const [principals = "", ...words] = splitOutsideQuotes(content, /\s/);
    const options = KEY_TYPE.test(words[0] ?? "") ? "" : words.shift() ?? "";
    const [type = "", encoded = ""] = words;
    if (!KEY_TYPE.test(type)) {
      throw refuse(
        KEY_TYPE.test(principals) ? "the key has no principal before it" : "it has no key",
      );
    }
    const key = decodeBase64(encoded);
    if (!key || new TextDecoder().decode(key.subarray(4, 4 + (key[3] ?? 0))) !== type) {
      throw refuse(`what follows ${quote(type)} is not such a key`);
    }
    const signer = { principals: principals.replaceAll('"', ""), key: encodeBase64(key), line };
    return [{ ...signer, ...parseOptions(options, refuse) }];
  });
}

type Restrictions = Pick<
  AllowedSigner,
  "isAuthority" | "namespaces" | "validAfter" | "validBefore"
>;

function parseOptions(text: string, refuse: (problem: string) => Error): Restrictions {
  const found: Restrictions = { isAuthority: false };
  const seen = new Set<string>();
  for (const option of splitOutsideQuotes(text, /,/)) {
    const [, written = "", value] = /^([\w-]+)(?:="([^"]*)")?$/.exec(option) ?? [];
    const name = written.toLowerCase();
    if (seen.has(name)) throw refuse(`the option ${name} is repeated`);
    seen.add(name);
    if (name === "cert-authority" && value === undefined) found.isAuthority = true;
    else if (name === "namespaces" && value !== undefined) found.namespaces = value;
    else if ((name === "valid-after" || name === "valid-before") && value !== undefined) {
      const time = parseTime(value);
      if (time === undefined) throw refuse(`${quote(value)} is not YYYYMMDD[HHMM[SS]][Z|UTC]`);
      found[name === "valid-after" ? "validAfter" : "validBefore"] = time;
    } else throw refuse(`the option ${quote(option)} is unknown, or its value lacks double quotes`);
  }
  return found;
}

function splitOutsideQuotes(text: string, separator: RegExp): string[] {
  const words: string[] = [];
  let start = 0, quoted = false;
  for (let at = 0; at < text.length; at++) {
    if (text[at] === '"') quoted = !quoted;
    if (quoted || !separator.test(text.charAt(at))) continue;
    words.push(text.slice(start, at));
    start = at + 1;
  }
  return [...words, text.slice(start)].filter(Boolean);
}

/** Local time, unless it ends in `Z` or `UTC`. */
function parseTime(text: string): number | undefined {
  const match = /^(\d{4})(\d\d)(\d\d)(?:(\d\d)(\d\d)(\d\d)?)?(Z|UTC)?$/i.exec(text);
  if (!match) return undefined;
  const [, year, month, day, hour = "00", minute = "00", second = "00", zone] = match;
  const time = Date.parse(`${year}-${month}-${day}T${hour}:${minute}:${second}${zone ? "Z" : ""}`);
  return Number.isNaN(time) ? undefined : time;
}

/** Why a line that has the signing key does not allow the signature, if it does not. */
export function objection(
  signer: AllowedSigner,
  namespace: string,
  now: number,
): string | undefined {
  if (signer.isAuthority) return "lists it only as a certificate authority";
  if (signer.principals.split(",").every((pattern) => pattern.startsWith("!") || !pattern)) {
    return "names no principal";
  }
  if (signer.namespaces !== undefined && !matchesList(signer.namespaces, namespace)) {
    return `does not allow it the namespace ${quote(namespace)}`;
  }
  if (now < (signer.validAfter ?? -Infinity)) return "says that it is not valid yet";
  return now > (signer.validBefore ?? Infinity) ? "says that it has expired" : undefined;
}

/** OpenSSH's patterns know `*`, `?` and a leading `!`, which overrides any match. */
function matchesList(list: string, name: string): boolean {
  const hits = list.split(",").filter((pattern) =>
    compileWildcard(pattern.replace(/^!/, "").replace(/[[\\]/g, "\\$&"))(name)
  );
  return hits.length > 0 && !hits.some((pattern) => pattern.startsWith("!"));
}
