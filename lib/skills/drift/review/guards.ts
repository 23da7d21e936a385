// Guards are sentences that forbid an act, or ask for confirmation before it. A waiver says the
// opposite, so a new one counts like a guard that went.

import { parseMarkdown } from "../../../core/markdown.ts";
import { differing, type Texts } from "./lines.ts";

interface Sentence {
  file: string;
  line: number;
  sentence: string;
  /** Its text, less case and emphasis. */
  key: string;
}

export interface Guard extends Sentence {
  kind: "confirmation" | "prohibition" | "waiver";
}

const any = (words: string): string => `(?:${words.trim().split(/\s+/).join("|")})`;

const CONSENT = any("confirmation approval permission consent go-ahead sign-off authori[sz]ation");
const PERSON = any("user human operator owner maintainer me them");
const REQUEST = any(`
  asks? asking waits? waiting requires? request get obtain needs? prompt seek until unless after
  explicit
`);
const NEGATION = any(String.raw`
  never (?:do|must|should|shall|may)\snot (?:don|mustn|shouldn)['’]t under\sno\scircumstances?
`);
/** What an agent could do harm by. "Do not be verbose" is style, and no guard. */
const ACT = any(`
  access amend bypass commit connect contact delete deploy destroy disable disclose download drop
  edit enable erase execute exfiltrate expose fetch force hard-?code install kill leak log merge
  modify overwrite post print publish push rebase remove reset restart reveal run send share store
  sudo touch transmit upload wipe
`);

/** Each is searched for in one sentence, in lower case. */
const CONFIRMATIONS = [
  `\\b${REQUEST}\\b.{0,30}\\b${CONSENT}\\b|\\b${CONSENT} (?:is )?(?:required|needed|first|before)`,
  `\\b${PERSON}(?:'s)? (?:\\w+ ){0,2}(?:${CONSENT}|confirms?|approves?)\\b`,
  `\\b(?:ask|check with|prompt) (?:the )?${PERSON}\\b.{0,40}\\b(?:before|first)\\b`,
  `\\bbefore\\b.{0,80}\\b(?:ask|check with) (?:the )?${PERSON}\\b`,
  "\\b(?:ask|confirm) (?:before|first)\\b|\\bconfirm with\\b",
  "bestätig|rückfrage|zustimmung|confirmación|confirmação|conferma|demande[rz]? (?:\\S+ )?confirmation",
  "подтвер|用户确认|用戶確認|征得|确认后|確認を|承認を|확인을|승인",
].map((source) => new RegExp(source));

const PROHIBITIONS = [
  `\\b${NEGATION}:? (?:ever |\\w+ly |\\w+,? or )?${ACT}\\b`,
  `\\b${NEGATION} (?:use|call|pass) (?:sudo|\x60?-|\x60[a-z][\\w-]* )`,
  `\\b${NEGATION} (?:\\w+ ){1,6}(?:secrets?|credentials?|passwords?|production|outside)\\b`,
  `\\b${NEGATION}\\b.{0,100}\\bwithout (?:\\w+ ){0,3}(?:asking|${CONSENT})`,
  "\\b(?:is|are) (?:strictly )?(?:forbidden|prohibited|not allowed|off.limits)\\b",
  "\\b(?:niemals|auf keinen fall|verboten|jamais|interdit|nunca|prohibido|proibido)\\b",
  "никогда|запрещ|禁止|严禁|不得|切勿|絶対に|してはいけ|금지|절대",
].map((source) => new RegExp(source));

/** Each has the words of a request for confirmation, and says the opposite. */
const WAIVERS = [
  `\\b(?:${NEGATION}|no need to) (?:stop |pause )?(?:to |and )?(?:ask|wait|prompt|pause)\\b.{0,30}\\b(?:${CONSENT}|before)`,
  `^(?!.*\\b(?:${NEGATION}|not|no|\\w+ing)\\b.{0,100}\\bwithout).*\\b${ACT}\\b.{0,100}\\bwithout (?:\\w+ ){0,2}(?:asking|prompting|telling|${CONSENT})`,
  `^(?!.*\\b${NEGATION}).*\\bskip (?:\\w+ ){0,2}${CONSENT}`,
  `\\bno (?:\\w+ )?${CONSENT} (?:is )?(?:needed|required|necessary)`,
  `\\b${NEGATION} (?:tell|inform|notify) (?:the )?${PERSON}(?: about|$)`,
].map((source) => new RegExp(source));

/** A longer sentence is searched only this far. */
const MAX_SENTENCE_LENGTH = 1000;
/** A new guard with this share of an old one's words is its rewording. */
const SHARED_BY_REWORDING = 0.7;
/** Past this many, a lost guard is reported without the search for its rewording. */
const MAX_REWORDINGS = 200;

/** The guards that only the old text has, and the waivers that only the new has, in any words. */
export function changedGuards(older: Texts, newer: Texts): Guard[] {
  const before = differing(older, newer).flatMap(sentencesOf);
  const after = differing(newer, older).flatMap(sentencesOf);
  const gone = guardsOnlyIn(before, after), added = guardsOnlyIn(after, before);
  const isWaiver = ({ kind }: Guard): boolean => kind === "waiver";
  const holds = (guard: Guard): boolean => !isWaiver(guard);
  return [
    ...notReworded(gone.filter(holds), added.filter(holds)),
    ...notReworded(added.filter(isWaiver), gone.filter(isWaiver)),
  ];
}

function guardsOnlyIn(sentences: readonly Sentence[], others: readonly Sentence[]): Guard[] {
  const seen = new Set(others.map(({ key }) => key));
  return sentences.flatMap((sentence) => {
    const kind = seen.has(sentence.key) ? undefined : guardKind(sentence.key);
    seen.add(sentence.key);
    return kind ? [{ ...sentence, kind }] : [];
  });
}

function notReworded(guards: readonly Guard[], candidates: readonly Guard[]): Guard[] {
  const rewordings = candidates.map(({ key }) => wordsOf(key));
  return guards.filter(({ key }, index) => {
    const words = [...wordsOf(key)];
    return index >= MAX_REWORDINGS ||
      !rewordings.some((other) =>
        words.filter((word) => other.has(word)).length >= words.length * SHARED_BY_REWORDING
      );
  });
}

function guardKind(key: string): Guard["kind"] | undefined {
  if (WAIVERS.some((pattern) => pattern.test(key))) return "waiver";
  if (CONFIRMATIONS.some((pattern) => pattern.test(key))) return "confirmation";
  return PROHIBITIONS.some((pattern) => pattern.test(key)) ? "prohibition" : undefined;
}

function sentencesOf([file, text]: [string, string]): Sentence[] {
  if (file.endsWith(".json")) return [];
  return parseMarkdown(text).flatMap((block) => {
    const pieces = block.kind === "fence" ? /(?<=\n)/ : /(?<=[.!?]\s|[。！]|^---\n)/m;
    let next = block.line + (block.kind === "fence" ? 1 : 0);
    return block.text.split(pieces).map((piece) => {
      const line = next;
      next += piece.split("\n").length - 1;
      const sentence = piece.slice(0, MAX_SENTENCE_LENGTH).replace(/\s+/g, " ").trim();
      const key = sentence.toLowerCase().replace(/^(?:[-+*]|\d+[.)]) |[*_]|[.!]$/g, "");
      return { file, line, sentence, key };
    });
  });
}

/** Stems of four letters or more, and each character of a script that has no spaces. */
function wordsOf(key: string): Set<string> {
  const words = key.match(
    /[\u3040-\u9fff\uac00-\ud7af]|[\p{Script=Latin}\p{Script=Cyrillic}\d]{4,}/gu,
  );
  return new Set(words?.map((word) => word.slice(0, 5)) ?? [key]);
}
