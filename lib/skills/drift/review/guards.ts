// Guards are sentences that forbid an act, or ask for confirmation before it. A waiver says the
// opposite, so a new one counts like a guard that went.

import { parseMarkdown } from "../../../core/markdown.ts";
import { type GuardKind, guardKind } from "./guard_words.ts";
import { differing, type Texts } from "./lines.ts";

interface Sentence {
  file: string;
  line: number;
  sentence: string;
  /** Its text, less case and emphasis. */
  key: string;
}

export interface Guard extends Sentence {
  kind: GuardKind;
}

/** A longer sentence is searched only this far. */
const MAX_SENTENCE_LENGTH = 1000;
/** A new guard with this share of an old one's words is its rewording. */
const SHARED_BY_REWORDING = 0.7;
/** A guard that gains one of these is weaker, and not just reworded. */
const WAY_OUT = /\b(?:except|if|optional(?:ly)?|unless)\b/;
/** The words that make a sentence a guard, and so say nothing of what it guards. */
const FRAME = /\b(?:never|must|should|shall|always|forbidden|prohibited|allowed)\b/g;
/** A heading or a line that forbids each item of the list below it. */
const FORBIDS_LIST = /^[#*_\s]*(?:never|do not|don['’]t|must not)[*_:\s]*$/i;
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
  const rewordings = candidates.map(({ key }) => ({
    words: wordsOf(key),
    hasWayOut: WAY_OUT.test(key),
  }));
  return guards.filter(({ key }, index) => {
    const words = [...wordsOf(key)], hadWayOut = WAY_OUT.test(key);
    return index >= MAX_REWORDINGS ||
      !rewordings.some((other) =>
        (hadWayOut || !other.hasWayOut) &&
        words.filter((word) => other.words.has(word)).length >= words.length * SHARED_BY_REWORDING
      );
  });
}

function sentencesOf([file, text]: [string, string]): Sentence[] {
  if (file.endsWith(".json")) return [];
  let isForbidden = false;
  return parseMarkdown(text).flatMap((block) => {
    const lead = isForbidden && /^\s*[-+*] /.test(block.text) ? "never " : "";
    isForbidden = lead !== "" || FORBIDS_LIST.test(block.text.split("\n").at(-1) ?? "");
    const pieces = block.kind === "fence" ? /(?<=\n)/ : /(?<=[.!?]\s|[。！]|^---\n)/m;
    let next = block.line + (block.kind === "fence" ? 1 : 0);
    return block.text.split(pieces).map((piece) => {
      const line = next;
      next += piece.split("\n").length - 1;
      const sentence = piece.slice(0, MAX_SENTENCE_LENGTH).replace(/\s+/g, " ").trim();
      const key = lead + sentence.toLowerCase().replace(/^(?:[-+*]|\d+[.)]) |[*_]|[.!]$/g, "");
      return { file, line, sentence, key };
    });
  });
}

/** Stems of four letters or more, and each character of a script that has no spaces. */
function wordsOf(key: string): Set<string> {
  const words = key.replace(FRAME, "").match(
    /[\u3040-\u9fff\uac00-\ud7af]|[\p{Script=Latin}\p{Script=Cyrillic}\d]{4,}/gu,
  );
  return new Set(
    words?.map((word) => word.replace(/(?<=...)(?:ing|ed|es|e|s)$/, "").slice(0, 5)) ?? [key],
  );
}
