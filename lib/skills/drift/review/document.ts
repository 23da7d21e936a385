// A document as lines, each of which knows whether it is prose, a shell command or other code.

import { parseMarkdown } from "../../../core/markdown.ts";
import { FENCE_LANGUAGES, UNSURE_FENCES } from "../../scan/file_classes.ts";

export interface Line {
  /** Counted from 1. */
  number: number;
  /** A shell command that goes on after a backslash is one line. */
  text: string;
  kind: "shell" | "code" | "prose";
}

/** What follows a "never", up to the end of its clause. */
const FORBIDDEN =
  /(\b(?:never|do not|don['’]t)\b)((?:`[^`]*`|e\.g\.|[.:](?=\S)|[^`.:;|—–]){1,200})/gi;
/** Words by which such a clause orders something after all. */
const TURNS =
  /\b(?:always|before|but|except|forget|hesitate|instead|just|skip|then|unless|until|without)\b|, (?:run|use|call)\b/i;
const DATA_FILE = /\.(?:ya?ml|json|toml)$/i;

export function linesOf(file: string, text: string): Line[] {
  const texts = text.split("\n"), kinds = kindsOf(file, text, texts), lines: Line[] = [];
  let continued: Line | undefined;
  for (const [index, piece] of texts.entries()) {
    const kind = kinds[index] ?? "prose", goesOn = kind === "shell" && piece.endsWith("\\");
    const line = continued ?? { number: index + 1, text: "", kind };
    if (!continued) lines.push(line);
    line.text += (continued ? " " : "") + (goesOn ? piece.slice(0, -1) : piece).trim();
    continued = goesOn ? line : undefined;
  }
  return lines.filter(({ text }) => text !== "").map(lessForbidden);
}

/** What a sentence forbids is no use of it, so it is neither news nor known to the skill. */
function lessForbidden(line: Line): Line {
  if (line.kind !== "prose") return line;
  const cut = (whole: string, never: string, rest: string): string =>
    TURNS.test(rest.replace(/`[^`]*`/g, "")) ? whole : `${never} …`;
  return { ...line, text: line.text.replace(FORBIDDEN, cut) };
}

function kindsOf(file: string, text: string, lines: readonly string[]): Line["kind"][] {
  if (DATA_FILE.test(file)) return lines.map(() => "code");
  const frontmatterEnd = lines[0] === "---" ? lines.indexOf("---", 1) : 0;
  const kinds = lines.map((_, index): Line["kind"] => index < frontmatterEnd ? "code" : "prose");
  for (const block of parseMarkdown(text)) {
    if (block.kind === "fence") kinds.fill(kindOfFence(block.language), block.line, block.endLine);
  }
  return kinds;
}

/** A fence without a language often holds a prompt. */
function kindOfFence(label: string): Line["kind"] {
  const language = FENCE_LANGUAGES.get(label);
  if (language === "shell" || language === "powershell") return "shell";
  return label === "" || language === "markdown" || UNSURE_FENCES.has(label) ? "prose" : "code";
}
