// Timestamps of differing precision. Two that overlap have no order.

/** The milliseconds since the epoch that a timestamp may stand for. */
export interface Moment {
  earliest: number;
  latest: number;
}

const ISO_8601 =
  /^(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)?)? ?(?:Z|UTC|([+-])(\d\d)(?::?(\d\d))?)?$/i;
const DAY = 86_400_000, MINUTE = 60_000, SECOND = 1000;
/** As seconds this is the year 5138, and as milliseconds 1973. */
const FIRST_IN_MILLISECONDS = 1e11;
/** The end of the year 9999, past which a time cannot be written again. */
const LAST = 253_402_300_799_999;

/** Reads ISO 8601, as UTC where it has no zone, or seconds or milliseconds since the epoch. */
export function parseMoment(value: unknown): Moment | undefined {
  if (typeof value === "number") {
    const earliest = Math.floor(value < FIRST_IN_MILLISECONDS ? value * SECOND : value);
    const whole = value < FIRST_IN_MILLISECONDS && Number.isInteger(value);
    return span(earliest, whole ? SECOND : 1);
  }
  const match = typeof value === "string" ? ISO_8601.exec(value.trim()) : null;
  if (!match) return undefined;
  const [, year, month, day, hours, minutes, seconds, fraction = "", sign, zoneHours, zoneMinutes] =
    match;
  const [y = 0, m = 0, d = 0, ...clock] = [year, month, day, hours, minutes, seconds].map((n) =>
    Number(n ?? 0)
  );
  if (m < 1 || m > 12 || d < 1 || d > 31) return undefined;
  const local = Date.UTC(y, m - 1, d, ...clock) + Number(fraction.padEnd(3, "0").slice(0, 3));
  const offset = (Number(zoneHours ?? 0) * 60 + Number(zoneMinutes ?? 0)) * MINUTE;
  const length = !hours ? DAY : !seconds ? MINUTE : 10 ** Math.max(0, 3 - fraction.length);
  return span(sign === "-" ? local + offset : local - offset, length);
}

function span(earliest: number, length: number): Moment | undefined {
  return earliest >= 0 && earliest <= LAST
    ? { earliest, latest: earliest + length - 1 }
    : undefined;
}

/** Whether `a` is certainly before `b`. An unknown time is before nothing. */
export function isBefore(a: Moment | undefined, b: Moment | undefined): boolean {
  return a !== undefined && b !== undefined && a.latest < b.earliest;
}
