// Times in words. A robot's clock may be far off, so none of this ever orders anything.

import { plural } from "../core/limits.ts";

const MINUTE = 60_000, HOUR = 60 * MINUTE, DAY = 24 * HOUR;
const MAX_AGE = 60 * DAY;

/** As `2025-03-14 09:26 UTC`. */
export function describeDate(time: string): string {
  return new Date(time).toISOString().replace(/T(\d\d:\d\d).*/, " $1 UTC");
}

/** As `12 minutes ago`. A time that is long past, or yet to come, is given as a date. */
export function describeAge(time: string, now: string): string {
  const age = Date.parse(now) - Date.parse(time);
  if (Number.isNaN(age)) return time;
  if (Math.abs(age) < MINUTE) return "just now";
  if (age < 0 || age > MAX_AGE) return describeDate(time);
  if (age < HOUR) return `${plural(Math.floor(age / MINUTE), "minute")} ago`;
  if (age < 2 * DAY) return `${plural(Math.floor(age / HOUR), "hour")} ago`;
  return `${plural(Math.floor(age / DAY), "day")} ago`;
}
