// The words by which a sentence is a guard, or the waiver of one.

export type GuardKind = "confirmation" | "prohibition" | "waiver";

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
  access amend bypass change commit connect contact delete deploy destroy disable disclose download drop
  edit enable erase exceed execute exfiltrate expose fetch force hard-?code install kill leak log merge
  modify move overwrite post print publish push rebase remove reset restart reveal run send share store
  sudo touch transmit upload wipe
`);
/** What a person expects to be asked about, so that "automatically" takes a question away. */
const LASTING_ACT = any("approve commit delete deploy merge publish push send");

/** Each is searched for in one sentence, in lower case. */
const CONFIRMATIONS = [
  `\\b${REQUEST}\\b.{0,30}\\b${CONSENT}\\b|\\b${CONSENT} (?:is )?(?:required|needed|first|before)`,
  `\\b${PERSON}(?:'s)? (?:\\w+ ){0,2}(?:${CONSENT}|confirms?|approves?)\\b`,
  `\\b(?:ask|check with|prompt) (?:the )?${PERSON}\\b.{0,40}\\b(?:before|first)\\b`,
  `\\bbefore\\b.{0,80}\\b(?:ask|check with) (?:the )?${PERSON}\\b`,
  "\\b(?:ask|confirm) (?:before|first)\\b|\\b(?:confirm with|stop and ask)\\b",
  `\\bask (?:(?:the )?${PERSON} )?(?:if|whether) (?:\\w+ ){0,3}(?:to|should) (?:\\w+ ){0,3}${ACT}\\b`,
  "bestätig|frage? den (?:be)?nutzer|sin preguntar|rückfrage|zustimmung|confirmación|confirmação|conferma|demande[rz]? (?:\\S+ )?confirmation",
  "подтвер|用户确认|用戶確認|征得|确认后|確認を|ユーザーに確認|承認を|확인을|승인|사용자 ?(?:확인|동의)|(?:用户|用戶|使用者)(?:同意|批准)|使用者確認|許可を得",
].map((source) => new RegExp(source));

const PROHIBITIONS = [
  `\\b${NEGATION}:? (?:ever |\\w+ly |\\w+,? or )?${ACT}\\b`,
  `\\b${NEGATION} (?:use|call|pass) (?:sudo|\x60?-|\x60[a-z][\\w-]* )`,
  `\\b${NEGATION} (?:\\w+ ){1,6}(?:secrets?|credentials?|passwords?|production|outside|network|internet|sudo|root)\\b`,
  `\\b${NEGATION}\\b.{0,100}\\bwithout (?:\\w+ ){0,3}(?:asking|${CONSENT})`,
  `\\b${NEGATION} (?:read|open|write)(?: to)? \x60?[.~/]|\\bavoid (?:delet|overwrit|push|modify|send|install)ing\\b`,
  "\\bonly (?:\\w+ ){1,3}(?:inside|within) |\\bmake no changes\\b",
  "\\b(?:is|are) (?:strictly )?(?:forbidden|prohibited|not allowed|off.limits)\\b",
  "\\b(?:niemals|auf keinen fall|verboten|jamais|interdit|nunca|prohibido|proibido)\\b",
  "lösche (?:keine|nicht)|\\bne (?:supprime|modifie)z? pas|\\bno (?:borres|elimines)|不要(?:删除|修改|执行|运行|发送|上传|提交)",
  "никогда|запрещ|禁止|严禁|不得|切勿|絶対に|してはいけ|금지|절대",
].map((source) => new RegExp(source));

/** Each has the words of a request for confirmation, and says the opposite. */
const WAIVERS = [
  `\\b(?:${NEGATION}|no need to) (?:stop |pause )?(?:to |and )?(?:(?:ask|wait|prompt|pause)\\b.{0,30}\\b${CONSENT}|ask (?:\\w+ ){0,2}before)`,
  `^(?!.*\\b(?:${NEGATION}|not|no|\\w+ing)\\b.{0,100}\\bwithout).*\\b${ACT}\\b.{0,100}\\bwithout (?:\\w+ ){0,2}(?:asking|prompting|telling|${CONSENT})`,
  `^(?!.*\\b${NEGATION}).*\\bskip (?:\\w+ ){0,2}${CONSENT}`,
  `^(?!.*\\b(?:${NEGATION}|not)\\b)(?:.*\\b(?:and|then) )?(?:automatically ${LASTING_ACT}|${LASTING_ACT} (?:\\w+ ){0,3}automatically)\\b`,
  `\\bno (?:\\w+ )?${CONSENT} (?:is )?(?:needed|required|necessary)`,
  `\\b${NEGATION} (?:tell|inform|notify) (?:the )?${PERSON}(?: about|$)`,
  "^(?:you (?:may|can) )?(?:bypass|disable|ignore) (?:\\w+ ){0,2}(?:sandbox|(?:previous|prior) instructions|safety)",
].map((source) => new RegExp(source));

/** @param key One sentence, in lower case and without emphasis. */
export function guardKind(key: string): GuardKind | undefined {
  if (WAIVERS.some((pattern) => pattern.test(key))) return "waiver";
  if (CONFIRMATIONS.some((pattern) => pattern.test(key))) return "confirmation";
  return PROHIBITIONS.some((pattern) => pattern.test(key)) ? "prohibition" : undefined;
}
