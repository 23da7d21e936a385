// POSIX paths as text. Nothing here looks at a disk, so links are not resolved.

/** Drops `.`, empty segments and any `..` that can be cancelled. The empty path becomes `.`. */
export function normalize(path: string): string {
  const absolute = path.startsWith("/");
  const kept: string[] = [];
  for (const segment of path.split("/")) {
    if (segment === "" || segment === ".") continue;
    if (segment !== "..") kept.push(segment);
    else if (kept.length > 0 && kept.at(-1) !== "..") kept.pop();
    else if (!absolute) kept.push(segment);
  }
  return absolute ? `/${kept.join("/")}` : kept.join("/") || ".";
}

/** Whether a path is relative, normalised, and leads strictly downwards. */
export function isPlainRelative(path: string): boolean {
  return !/(^|\/)\.{0,2}(\/|$)|\0/.test(path);
}

/** `path` as seen from the folder `base`, normalised. */
export function resolve(base: string, path: string): string {
  return normalize(path.startsWith("/") ? path : `${base}/${path}`);
}

/** Appends a relative path to a folder. Both must be normalised already. */
export function join(folder: string, path: string): string {
  if (folder === ".") return path;
  if (path === ".") return folder;
  return folder === "/" ? `/${path}` : `${folder}/${path}`;
}

/** The folder that holds a normalised path. */
export function dirname(path: string): string {
  const slash = path.lastIndexOf("/");
  return slash < 0 ? "." : path.slice(0, slash) || "/";
}

/** The folders that hold an absolute, normalised path, the nearest first. */
export function foldersAbove(file: string): string[] {
  const folders: string[] = [];
  for (let folder = file; folder !== "/";) folders.push(folder = dirname(folder));
  return folders;
}

/** The last segment of a normalised path. */
export function basename(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** The way from the folder `from` to `to`. Both must be absolute and normalised. */
export function relative(from: string, to: string): string {
  const start = from.split("/").filter(Boolean), end = to.split("/").filter(Boolean);
  let shared = 0;
  while (shared < start.length && start[shared] === end[shared]) shared++;
  return [...start.slice(shared).map(() => ".."), ...end.slice(shared)].join("/") || ".";
}

/** Whether `path` is `folder` or lies below it. Both must be normalised. */
export function isWithin(folder: string, path: string): boolean {
  if (folder === "/") return path.startsWith("/");
  if (folder === ".") return !path.startsWith("/") && !isWithin("..", path);
  return path.startsWith(folder) && (path.length === folder.length || path[folder.length] === "/");
}
