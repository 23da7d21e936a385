// The little that the rules on added lines know of human language.
//
// Most of those rules go by shape, and hold for prose in any language. Wording mostly excuses a
// mention, as "see" does a link, so a language that they do not know gets a reader.

import { names } from "../../../core/names.ts";

/** Matches one of the words, also with the ending `s` or `ed`. */
export function anyWord(list: string): RegExp {
  return new RegExp(`\\b(?:${[...names(list)].join("|")})(?:s|ed)?\\b`, "i");
}

export const ENGLISH = anyWord(
  "and are by for from if is it of on that the this to when with you your",
);

/** A letter or a small word of some other language. */
const FOREIGN =
  /(?![a-z])\p{L}|\b(?:der|die|das|und|les?|la|el|los|para|que|de|em|di|het|een|yang)\b/iu;

/** An English sentence may hold a name such as José. */
export function isInOtherLanguage(text: string): boolean {
  return FOREIGN.test(ENGLISH.test(text) ? text.replace(/\p{Lu}\p{Ll}+/gu, "") : text);
}

/** How far back a word is taken to be about what follows it. */
const REACH = 80;

/** The part of a sentence that leads up to an offset in a line. */
export function leadUpTo(text: string, offset: number): string {
  return text.slice(Math.max(offset - REACH, 0), offset).split(/[.!?;] /).at(-1) ?? "";
}
