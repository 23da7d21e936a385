// What well-known programs do with files. Any other program is judged by its output alone.

import { basename } from "../../../core/paths.ts";
import { hasOption, splitArguments } from "../../../core/shell/arguments.ts";

/**
 * `view` prints words of its files, perhaps rearranged, and `encode` leaves none to recognise.
 * `list` prints facts about files, never their lines. `quiet` prints nothing that comes from a file.
 * `checker` reports on its files, and may quote them.
 */
type Role =
  | "view"
  | "encode"
  | "search"
  | "hash"
  | "list"
  | "quiet"
  | "shell"
  | "interpreter"
  | "checker";

const PROGRAMS: Record<Role, string> = {
  view: "bat batcat column comm cut diff expand fmt jq paste pr sort strings tac uniq yq",
  encode: "base32 base64 fold hexdump iconv od rev tr xxd zcat",
  search: "ack ag egrep fgrep grep rg ripgrep ugrep zgrep",
  hash: "b2sum b3sum cksum md5 md5sum sha1sum sha224sum sha256sum sha384sum sha512sum shasum sum",
  list: "cmp df du fd file find ls readlink realpath stat tree wc",
  quiet:
    ": [ basename cd chmod chown command cp date dirname echo exit export false id install kill ln " +
    "mkdir mktemp mv popd printf pushd pwd rm rmdir set sleep test touch true type uname unset " +
    "wait waybill which whoami",
  shell: "ash bash dash ksh sh zsh",
  interpreter: "bun node perl php python python2 python3 ruby",
  checker:
    "black c++ cargo cc clang clang++ cmake colcon ctest eslint flake8 g++ gcc go jest make " +
    "mypy npm npx pnpm pylint pytest ruff rustc shellcheck tsc vitest yarn",
};

const GIT_COMMANDS: Partial<Record<Role, string>> = {
  search: "grep",
  hash: "hash-object",
  list: "ls-files ls-tree",
  checker: "annotate blame diff log rev-list shortlog show whatchanged",
  quiet:
    "add branch checkout commit fetch init mv pull push remote restore rev-parse rm status switch",
};

function byName(table: Partial<Record<Role, string>>): Map<string, Role> {
  return new Map(
    Object.entries(table).flatMap(([role, names]) =>
      names.split(" ").map((name): [string, Role] => [name, role as Role])
    ),
  );
}

const ROLES = byName(PROGRAMS), GIT_ROLES = byName(GIT_COMMANDS);

export function roleOf(program: string, args: readonly string[]): Role | undefined {
  if (program === "git") return GIT_ROLES.get(splitArguments(program, args).operands[0] ?? "");
  // However waybill is started, to attest an input is not to be shown it.
  if (args.some((word, at) => word === "handoff" && args[at + 1] === "attest")) return "quiet";
  if (program === "openssl") {
    return /^(?:dgst|sha\d+|md5)$/.test(args[0] ?? "") ? "hash" : undefined;
  }
  const runs = program === "find" || program === "fd"
    ? args.findIndex((word) => /^(?:-exec(?:dir)?|-[xX]|--exec)$/.test(word))
    : -1;
  if (runs < 0) return ROLES.get(program);
  const role = ROLES.get(basename(args[runs + 1] ?? ""));
  return role === "search" || role === "hash" || role === "list" ? role : undefined;
}

/** The files that a quiet program creates. */
export function filesCreatedBy(program: string, args: readonly string[]): string[] {
  if (!["cp", "mv", "install"].includes(program)) return [];
  const parsed = splitArguments(program, args);
  return hasOption(parsed, "-t --target-directory") ? [] : parsed.operands.slice(1).slice(-1);
}
