// Source lines go into reports and CI logs, so whatever may be a secret's value is masked first.

const MASK = "***";
const EXCERPT_LENGTH = 160;
/** As much of a line as is searched and masked. A minified script has very long ones. */
const WINDOW = 2000;

/** Credentials that show what they are. */
const TOKEN =
  /\b(?:gh[pousr]_|github_pat_|glpat-|sk-|[sr]k_(?:live|test)_|xox[a-z]-|hf_|npm_|pypi-|AKIA|AIza|eyJ)(?=[\w.-]{0,200}\d)[\w.-]{12,}/g;

/** A value that is not a reference to one, such as `$TOKEN` or `os.environ["TOKEN"]`. */
const VALUE =
  /(?:"(?!\$)[^"]*"?|'(?!\$)[^']*'?|(?![$<{*"']|(?:true|false|none|null)\b|[\w.]{1,60}[([]|process\.env)[^\s"'&,;)}`]+)/
    .source;
const NAME =
  /(?:key|token|secret|pass(?:word|wd|phrase)?|pwd|credentials?|auth|cookie|sig(?:nature)?|_pat)/
    .source;

/** Each keeps its first group, and masks the rest of its match. */
const VALUES: readonly RegExp[] = [
  /(:\/\/)[^\s/@]+(?=@)/g,
  /(\b(?:bearer|basic|authorization: *token) +)(?![$<{])[^\s"'`]+/gi,
  new RegExp(
    `(${NAME}\\w{0,30}["'\\]]{0,2} {0,3}(?::-|[:=]=?) {0,3})(?!bearer |basic )${VALUE}`,
    "gi",
  ),
  new RegExp(`(${NAME}["'], {0,3})(?=["'])${VALUE}`, "gi"),
  new RegExp(`(${NAME}["'\\])]{0,2} (?:\\|\\||\\?\\?|or) )(?=["'])${VALUE}`, "gi"),
  new RegExp(
    `(\\s--?[\\w-]{0,30}${NAME} +|\\bsshpass +-p *|\\blogin\\b.{0,80} -p +)${VALUE}`,
    "gi",
  ),
  /(\s(?:-u|--user)[ =]?["']?[^\s:]{1,100}:)(?!\$)[^\s"']+/g,
  /(\b(?:mysql\w*|mariadb)\b.{0,80} -p)(?!\$)\S+/g,
  /(\bauth=\([^,]{0,80}, *)["'][^"']*["']/g,
  // A long run of letters and digits, as in a webhook's address.
  /(?<![A-Za-z\d])()(?=[A-Za-z]{0,60}\d)(?=\d{0,60}[A-Za-z])[A-Za-z\d]{20,}/g,
];

export function maskTokens(text: string): string {
  return text.replace(TOKEN, MASK);
}

/** A source line, masked, and cut to the part around `focus` if it is long. */
export function excerptOf(line: string, focus = ""): string {
  const masked = VALUES.reduce(
    (text, pattern) => text.replace(pattern, `$1${MASK}`),
    maskTokens(line.slice(0, WINDOW).trim()),
  );
  if (masked.length <= EXCERPT_LENGTH) return masked;
  const at = masked.indexOf(focus);
  const start = at + focus.length > EXCERPT_LENGTH ? Math.max(at - EXCERPT_LENGTH / 2, 0) : 0;
  const end = start + EXCERPT_LENGTH;
  return `${start ? "…" : ""}${masked.slice(start, end)}${end < masked.length ? "…" : ""}`;
}
