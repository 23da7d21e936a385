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

const FORBIDDEN_CODE = /(\b(?:never|do not|don['’]t)[*_]* (?:(?:run|use|call) )?)`[^`]+`/gi;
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
  return lines.filter(({ text }) => text !== "").map(lessForbiddenCode);
}

/** What a sentence forbids is no use of it, so it is neither news nor known to the skill. */
function lessForbiddenCode(line: Line): Line {
  return line.kind === "prose" ? { ...line, text: line.text.replace(FORBIDDEN_CODE, "$1…") } : line;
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
