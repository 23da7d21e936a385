// What a scan leaves out below a watched path, whatever its patterns.

/** The folder in which a project keeps its records. */
export const STORE = ".waybill";

/** What no record ever holds. */
export function isAlwaysExcluded(name: string): boolean {
  return name === ".git" || name === STORE || name === "__pycache__" ||
    (name.length > 4 && name.endsWith(".pyc"));
}
