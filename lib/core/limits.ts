import { WaybillError } from "./errors.ts";

export const KIB = 1024;
export const MIB = 1024 * KIB;

/** A limit on a size, as messages and the docs write it. */
export function formatSize(bytes: number): string {
  if (bytes % (1024 * MIB) === 0) return `${bytes / (1024 * MIB)} GiB`;
  if (bytes % MIB === 0) return `${bytes / MIB} MiB`;
  return bytes % KIB === 0 ? `${bytes / KIB} KiB` : `${formatCount(bytes)} bytes`;
}

/** A whole number with thousands separators. `toLocaleString` would load ICU, which is slow. */
export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** A count with its noun: `1 file`, `2,000 files`. */
export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

/** The error for an input past a documented limit. `limit` includes its unit. */
export function pastLimit(subject: string, limit: string, remedy: string): WaybillError {
  return new WaybillError("limit-exceeded", `${subject} is past the limit of ${limit}`, { remedy });
}
