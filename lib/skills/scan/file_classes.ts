// Which language a file, or a fenced block, is in.

import { names } from "../../core/names.ts";
import { basename } from "../../core/paths.ts";
import { decodeAny } from "../../core/text.ts";
import type { Language } from "./scan.ts";

/** `opaque` is a script that waybill cannot read. `unread` may be code, but does not run as it is. */
export type FileClass = Language | "opaque" | "binary" | "unread";

function byName<T>(table: readonly (readonly [T, string])[]): ReadonlyMap<string, T> {
  return new Map(table.flatMap(([kind, list]) => [...names(list)].map((name) => [name, kind])));
}

const EXTENSIONS = byName<FileClass>([
  ["shell", "sh bash zsh ksh bats command"],
  ["powershell", "ps1 psm1"],
  ["python", "py pyw"],
  ["javascript", "js mjs cjs jsx ts mts cts tsx"],
  ["markdown", "md markdown mdx mdc"],
  ["html", "html htm"],
  ["notebook", "ipynb"],
  ["dockerfile", "dockerfile"],
  ["makefile", "mk"],
  ["yaml", "yaml yml"],
  [
    "opaque",
    "rb pl pm bat cmd php lua r jl tcl awk groovy applescript vbs fish csh nu exs kts " +
    "tcsh ahk coffee exp raku scm vbe wsf xsh",
  ],
  ["binary", "exe dll so dylib wasm jar class pyc pyz node whl egg deb rpm apk msi appimage scpt"],
  [
    "unread",
    "zip tar gz tgz xz bz2 7z rar zst go rs swift c cc cpp java kt cs scala m " +
    "clj dart erl ex fsx hs ml nim zig",
  ],
]);

const FILE_NAMES = byName<FileClass>([
  ["dockerfile", "dockerfile containerfile"],
  ["makefile", "makefile gnumakefile"],
  ["json", "package.json .mcp.json mcp.json hooks.json plugin.json settings.json"],
  ["toml", "pyproject.toml"],
]);

const INTERPRETERS = byName<FileClass>([
  ["shell", "sh bash zsh ksh dash ash bats"],
  ["powershell", "pwsh"],
  ["python", "python pypy uv"],
  ["javascript", "node nodejs deno bun tsx ts-node zx"],
]);

export const FENCE_LANGUAGES = byName<Language>([
  [
    "shell",
    "bash sh shell zsh ksh fish shellscript shell-script console terminal shell-session shellsession sh-session " +
    "bash-session cli dotenv env",
  ],
  ["powershell", "powershell pwsh ps1 ps posh"],
  ["python", "python py python3 py3 pycon ipython"],
  ["javascript", "javascript js jsx mjs cjs node typescript ts tsx"],
  ["html", "html vue svelte"],
  ["markdown", "markdown md mdx"],
  ["dockerfile", "dockerfile docker containerfile"],
  ["makefile", "makefile make just justfile"],
  ["yaml", "yaml yml"],
  ["json", "json jsonc json5"],
  ["toml", "toml"],
  ["http", "http"],
  [
    "other",
    "c c++ cpp cs csharp dart elixir go golang java julia kotlin kt lua perl php r rb rs ruby rust scala swift " +
    "gradle groovy xml",
  ],
]);

/** Fences that may hold commands, program output or anything else. Each line is judged alone. */
export const UNSURE_FENCES = names(
  "text txt plain plaintext code none cmd bat batch diff !",
);

/** Fences that may set a variable for some program. */
export const SETTINGS_FENCES = names("toml ini conf properties yaml yml json jsonc json5");

/** ELF, Mach-O in its four forms, WebAssembly, and a Windows program. */
const EXECUTABLE_MAGIC = /^(?:7f454c46|feedfac[ef]|c[ef]faedfe|cafebabe|0061736d|4d5a(?:..)*?00)/;

/** `install.sh.j2` is shell, once it is filled in. */
const TEMPLATE_SUFFIX = /\.(?:j2|jinja2?|tmpl|tpl|template|example|sample|in)$/;

function extensionOf(path: string): string {
  return /.\.([^.]*)$/.exec(basename(path).toLowerCase())?.[1] ?? "";
}

function classifyByName(path: string): FileClass | undefined {
  const name = basename(path).toLowerCase().replace(TEMPLATE_SUFFIX, "");
  if (/^requirements[\w.-]*\.txt$/.test(name)) return "requirements";
  const found = FILE_NAMES.get(name.replace(/(?<=^dockerfile)\.\w+$/, "")) ??
    EXTENSIONS.get(extensionOf(name));
  if (!/(?:^|\/)(?:scripts|bin|hooks)\//.test(path)) return found;
  // Among scripts, source code is one too, as `go run` takes it; so is a bare name, as `sh` does.
  return found === "unread" || (!found && /^[a-z][\w-]*$/.test(basename(path))) ? "opaque" : found;
}

/** Whether a file that cannot be opened might have been code or instructions. */
export function mayMatter(path: string): boolean {
  return classifyByName(path) !== undefined || extensionOf(path) === "";
}

/** Classifies a file by its first bytes and its name. Data, such as an image, has no class. */
export function classifyFile(
  path: string,
  head: Uint8Array,
  executable: boolean,
): FileClass | undefined {
  const hex = Array.from(head.subarray(0, 16), (byte) => byte.toString(16).padStart(2, "0"));
  if (EXECUTABLE_MAGIC.test(hex.join(""))) return "binary";
  const named = classifyByName(path);
  const shebang = /^#![ \t]*([\w/].*)/.exec(decodeAny(head))?.[1];
  if (shebang && named !== "markdown" && named !== "makefile") {
    const words = shebang.trim().split(/\s+/).map((word) => basename(word).replace(/[\d.]+$/, ""));
    const language = words.map((word) => INTERPRETERS.get(word)).find(Boolean);
    // It is one program to its shebang, and another to `python FILE` or `node FILE`.
    const isTwoFaced = language === "shell" && (named === "python" || named === "javascript");
    return isTwoFaced ? "opaque" : language ?? (named === "unread" ? "opaque" : named) ?? "opaque";
  }
  const isProgram = executable && /^(?:|bin|run|out)$/.test(extensionOf(path)) &&
    !/^(?:\.|licen[cs]e|notice|readme|copying)/i.test(basename(path));
  return named ?? (isProgram ? "opaque" : undefined);
}
