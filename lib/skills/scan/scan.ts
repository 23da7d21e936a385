import type { RulesVersion, Strength, Tool } from "../capability.ts";

export type Language =
  | "shell"
  | "powershell"
  | "python"
  | "javascript"
  | "html"
  | "markdown"
  | "dockerfile"
  | "makefile"
  | "yaml"
  | "json"
  | "notebook"
  | "toml"
  | "requirements"
  | "http"
  | "other";

/** What a scanner is given: where its findings go, and a way into other languages. */
export interface Scan {
  /** Names the file in errors. */
  readonly path: string;
  readonly strength: Strength;
  /** The code is shown in a document, so it may be a fragment, with placeholders and output. */
  readonly isExample: boolean;
  /** The skill's own shell functions and scanned scripts. Calling one adds nothing to its code. */
  readonly localNames: ReadonlySet<string>;
  /** The words that the skill shows as some program's subcommand, or as a slash command. */
  readonly subcommands: ReadonlySet<string>;
  /** The bundled file at a path that is relative to this one's folder. */
  sibling?(path: string): { readonly text: string } | undefined;
  /** @param pinned The package or the download is named with a version. */
  report(tool: Tool, detail: string | undefined, line: number, pinned?: boolean): void;
  /** Scans text in some language, whose first line is `line` of the file. */
  read(language: Language, text: string, line: number): void;
  /** The same scan, one level deeper, and at another strength if one is given. */
  inner(strength?: Strength): Scan;
  /** The same scan, for what no rules before some version find. */
  since(version: RulesVersion | undefined): Scan;
}

/** The two cases that every rule carries, and that the tests run. */
export interface Cases {
  /** Code that the rule matches, and the detail that it then reports. */
  hit: readonly [code: string, detail?: string];
  /** Similar code for which the rule's tool must not be reported. */
  miss: string;
}
