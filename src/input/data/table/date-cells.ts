import { parseDuration } from "../../../model/duration.js";

/** Milliseconds since 1970 under each order of day and month; undefined where that order gives no date. */
export interface DateCell {
  dmy: number | undefined;
  mdy: number | undefined;
  /** Without a zone of its own, the cell is a wall-clock time and is counted here as if in UTC. */
  zoned: boolean;
}

const MONTHS = "january february march april may june july august september october november december".split(" ");

/** The commonest spelling, on the days that every month has: the engine's own parser reads these several times faster. */
const PLAIN_ISO = /^2\d{3}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])[T ](?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{3})?Z?$/;
const YEAR_FIRST = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)(.*)$/;
const YEAR_LAST = /^(\d\d?)(?:[/.]|-(?=\d\d?-\d{4}))(\d\d?)[-/.](\d{4}|\d\d)(?!\d)(.*)$/;
const COMPACT = /^((?:19|20)\d\d)([01]\d)([0-3]\d)(?:[T _]?(\d\d)(?:(\d\d)(\d\d(?:\.\d+)?)?)?(Z|[+-]\d{4})?)?$/;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +/i;
const DAY_THEN_NAME = /^(\d\d?)(?:st|nd|rd|th|\.)?[ /-]([a-z]{3,9})\.?,?[ /-](\d{4}|\d\d)(?!\d)(.*)$/i;
const NAME_THEN_DAY = /^([a-z]{3,9})\.?[ -](\d\d?)(?:st|nd|rd|th)?,?[ -](\d{4})(?!\d)(.*)$/i;

const CLOCK = String.raw`(\d\d?)[:.](\d\d)(?:[:.](\d\d)(?:[.,](\d+))?)?\s*(?:([ap])\.?m\.?)?`;
const ZONE = String.raw`(Z|UTC|GMT)?(?:([+-])(\d\d?):?(\d\d)?(?: [a-z]{2,5}| \(.*\)|\[.*\])?)?`;
const TIME_OF_DAY = new RegExp(String.raw`^(?:T|_|:|,?\s+(?:@ |at |- )?)${CLOCK}\s*${ZONE}$`, "i");
const ELAPSED = /^(\d+):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))?\s*(?:([ap])\.?m\.?)?$/i;

/** A date, with or without a time and a zone, as exports and spreadsheets write it; null for anything else. */
export function parseDateCell(text: string): DateCell | null {
  if (PLAIN_ISO.test(text)) {
    const zoned = text.endsWith("Z");
    const timeMs = Date.parse(zoned ? text : `${text}Z`);
    return { dmy: timeMs, mdy: timeMs, zoned };
  }
  const yearFirst = YEAR_FIRST.exec(text);
  if (yearFirst) return onDay(yearFirst[1], Number(yearFirst[2]), Number(yearFirst[3]), yearFirst[4]);
  const compact = COMPACT.exec(text);
  if (compact) {
    const [, year, month, day, hour, minute = "00", second = "00", zone = ""] = compact;
    return onDay(year, Number(month), Number(day), hour ? `T${hour}:${minute}:${second}${zone}` : "");
  }
  const plain = text.replace(WEEKDAY, "");
  const yearLast = YEAR_LAST.exec(plain);
  if (yearLast) {
    const [, first, second, year, rest] = yearLast;
    const dayFirst = onDay(year, Number(second), Number(first), rest);
    const monthFirst = onDay(year, Number(first), Number(second), rest);
    const either = dayFirst ?? monthFirst;
    return either && { dmy: dayFirst?.dmy, mdy: monthFirst?.mdy, zoned: either.zoned };
  }
  const dayFirst = DAY_THEN_NAME.exec(plain);
  if (dayFirst) return onDay(dayFirst[3], monthNumber(dayFirst[2]), Number(dayFirst[1]), dayFirst[4]);
  const nameFirst = NAME_THEN_DAY.exec(plain);
  return nameFirst && onDay(nameFirst[3], monthNumber(nameFirst[1]), Number(nameFirst[2]), nameFirst[4]);
}

function monthNumber(name = ""): number {
  return MONTHS.findIndex((month) => month.startsWith(name.toLowerCase())) + 1;
}

function onDay(yearText = "", month: number, day: number, rest = ""): DateCell | null {
  const century = yearText.length > 2 ? 0 : Number(yearText) < 70 ? 2000 : 1900;
  const year = century + Number(yearText);
  const midnightMs = Date.UTC(year, month - 1, day);
  if (year < 1900 || month < 1 || month > 12 || day < 1 || (day > 28 && midnightMs >= Date.UTC(year, month, 1)))
    return null;
  if (rest === "") return { dmy: midnightMs, mdy: midnightMs, zoned: false };
  const time = TIME_OF_DAY.exec(rest);
  if (!time) return null;
  const [, hour, minute, second = "0", fraction = "", half, utc, sign, zoneHours = "0", zoneMinutes = "0"] = time;
  const hours = onFullClock(Number(hour), half);
  if (!(hours * 60 + Number(minute) <= 24 * 60) || Number(minute) > 59 || Number(second) > 60) return null;
  const aheadMinutes = (sign === "-" ? -1 : 1) * (Number(zoneHours) * 60 + Number(zoneMinutes));
  const seconds = (hours * 60 + Number(minute) - aheadMinutes) * 60 + Number(second);
  const timeMs = midnightMs + seconds * 1000 + Number(fraction.slice(0, 3).padEnd(3, "0"));
  return { dmy: timeMs, mdy: timeMs, zoned: utc !== undefined || sign !== undefined };
}

function onFullClock(hour: number, half: string | undefined): number {
  if (half === undefined) return hour;
  return hour > 12 ? NaN : (hour % 12) + (half.toLowerCase() === "p" ? 12 : 0);
}

/** Milliseconds for `1h30m`, `1m 30s`, `01:30:00` or a time of day; null for anything else. */
export function parseElapsedCell(text: string): number | null {
  const clock = ELAPSED.exec(text);
  if (!clock) return parseDuration(text.replaceAll(" ", ""));
  const [, hour, minute, second = "0", half] = clock;
  const seconds = (onFullClock(Number(hour), half) * 60 + Number(minute)) * 60 + Number(second.replace(",", "."));
  return Number.isNaN(seconds) ? null : Math.round(seconds * 1000);
}
