// The configuration that git would use in a checkout: the system's, the user's and its own.

import { attempt, HostError, quote, WaybillError } from "../errors.ts";
import { compileGlob } from "../glob.ts";
import type { Host } from "../host.ts";
import { formatCount, pastLimit } from "../limits.ts";
import { dirname, join, resolve } from "../paths.ts";
import { Config, type ConfigEntry, parseConfig } from "./config.ts";
import { readGitText } from "./folders.ts";
import { MAX_CONFIG_FILES } from "./limits.ts";
import type { Repository } from "./repository.ts";

/** `include.path`, or `includeIf.CONDITION.path`. */
const INCLUDE = /^include(?:if\.(.*))?\.path$/s;

/** Reads git's configuration files in its order, with their includes, and then its variables. */
export function readSettings(host: Host, repository: Repository): Config {
  const { own, common, config } = repository.folders;
  const chosen = host.env("GIT_CONFIG_GLOBAL");
  const paths = [
    host.env("GIT_CONFIG_NOSYSTEM") ? undefined : host.env("GIT_CONFIG_SYSTEM") ?? "/etc/gitconfig",
    ...chosen === undefined
      ? [userFile(host, "config"), expandHome(host, "~/.gitconfig")]
      : [chosen],
    join(common, "config"),
    config.flag("extensions.worktreeconfig") ? join(own, "config.worktree") : undefined,
  ];
  let count = 0;
  const read = (path: string): ConfigEntry[] => {
    if (++count > MAX_CONFIG_FILES) {
      const subject = `The number of configuration files included, at ${quote(path)},`;
      throw pastLimit(subject, formatCount(MAX_CONFIG_FILES), "Look for an include that loops");
    }
    return parseConfig(readIfPermitted(host, path), path).flatMap((entry) => {
      const [include, condition] = INCLUDE.exec(entry[0]) ?? [];
      const applies = include && (!condition || holds(host, repository, condition, dirname(path)));
      const target = applies && expandHome(host, entry[1]);
      return target ? read(resolve(dirname(path), target)) : [entry];
    });
  };
  const fromFiles = paths.flatMap((path) => path ? read(resolve(host.cwd(), path)) : []);
  return new Config([...fromFiles, ...fromVariables(host)]);
}

/** One of the files in `~/.config/git`. */
export function userFile(host: Host, name: string): string | undefined {
  const folder = host.env("XDG_CONFIG_HOME") || expandHome(host, "~/.config");
  return folder && `${folder}/git/${name}`;
}

/** `undefined` for a path in the home folder, if there is none. */
export function expandHome(host: Host, path: string): string | undefined {
  if (!path.startsWith("~/")) return path;
  const home = host.env("HOME");
  return home ? home + path.slice(1) : undefined;
}

/** Git goes on without a file that is not there, or lies in a home that it may not enter. */
export function readIfPermitted(host: Host, path: string): string {
  const text = attempt(() => readGitText(host, path));
  if (!(text instanceof WaybillError)) return text ?? "";
  if (text instanceof HostError && text.errno === "EACCES") return "";
  throw text;
}

/** A condition that git does not know is false. */
function holds(host: Host, repository: Repository, condition: string, folder: string): boolean {
  const { own, config } = repository.folders;
  const [, kind, pattern = ""] = /^(hasconfig:remote\.\*\.url|[^:]*):(.*)$/s.exec(condition) ?? [];
  const matcher = (glob: string) => compileGlob(glob.endsWith("/") ? `${glob}**` : glob);
  if (kind === "onbranch") {
    const { name } = repository.references.head();
    return name !== "HEAD" && matcher(pattern)(name.replace(/^refs\/heads\//, ""));
  }
  if (kind === "hasconfig:remote.*.url") {
    return config.each("remote", "url").some(([, url]) => compileGlob(pattern)(url));
  }
  if (kind !== "gitdir" && kind !== "gitdir/i") return false;
  const rooted = pattern.startsWith("./") ? folder + pattern.slice(1) : expandHome(host, pattern);
  if (!rooted) return false;
  const glob = rooted.startsWith("/") ? rooted : `**/${rooted}`;
  return kind === "gitdir" ? matcher(glob)(own) : matcher(glob.toLowerCase())(own.toLowerCase());
}

/** `GIT_CONFIG_COUNT` pairs of `GIT_CONFIG_KEY_n` and `GIT_CONFIG_VALUE_n`, as containers set them. */
function* fromVariables(host: Host): Generator<ConfigEntry> {
  for (let n = 0; n < Number(host.env("GIT_CONFIG_COUNT")); n++) {
    const key = host.env(`GIT_CONFIG_KEY_${n}`);
    if (key === undefined) return;
    const folded = key.replace(/^[^.]*|\.[^.]*$/g, (part) => part.toLowerCase());
    yield [folded, host.env(`GIT_CONFIG_VALUE_${n}`) ?? ""];
  }
}
