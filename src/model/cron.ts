// Mirrors robfig/cron v3 (parser.go, spec.go), which Kubernetes, KEDA and Karpenter all read schedules with.
import { Cron } from "croner";
import { parseDuration } from "./duration.js";

export interface CronSchedule {
  /** The first scheduled time strictly after the given one; Infinity if there is none, as for 30 February. */
  nextAfter(epochMs: number): number;
}

export interface CronOptions {
  /** An IANA name; UTC by default. A `CRON_TZ=` or `TZ=` prefix on the schedule overrides it. */
  readonly timeZone?: string | undefined;
  /** Whether `@daily` and its like are accepted, as they are by default. */
  readonly descriptors?: boolean;
}

export interface CronProblem {
  /** A phrase that says what is wrong, such as `hour 24 is outside 0-23`. */
  readonly problem: string;
}

interface Field {
  readonly name: string;
  readonly min: number;
  readonly max: number;
  readonly names?: readonly string[];
}

const FIELDS: readonly Field[] = [
  { name: "minute", min: 0, max: 59 },
  { name: "hour", min: 0, max: 23 },
  { name: "day of month", min: 1, max: 31 },
  { name: "month", min: 1, max: 12, names: "jan feb mar apr may jun jul aug sep oct nov dec".split(" ") },
  { name: "day of week", min: 0, max: 6, names: "sun mon tue wed thu fri sat".split(" ") },
];

const DESCRIPTORS = new Map([
  ["@yearly", "0 0 1 1 *"],
  ["@annually", "0 0 1 1 *"],
  ["@monthly", "0 0 1 * *"],
  ["@weekly", "0 0 * * 0"],
  ["@daily", "0 0 * * *"],
  ["@midnight", "0 0 * * *"],
  ["@hourly", "0 * * * *"],
]);

export function parseCron(text: string, options: CronOptions = {}): CronSchedule | CronProblem {
  const [, timeZone = options.timeZone ?? "UTC", schedule = ""] = /^(?:(?:CRON_)?TZ=(\S*) )?(.*)$/s.exec(text) ?? [];
  if (!isTimeZone(timeZone)) return { problem: `"${timeZone}" is not a time zone such as Europe/Berlin` };
  const trimmed = schedule.trim();
  if (!trimmed.startsWith("@")) return parseFields(trimmed, timeZone);
  if (options.descriptors === false) return { problem: `"${trimmed}" is not accepted here: write the five fields` };
  if (trimmed.startsWith("@every ")) return parseEvery(trimmed.slice("@every ".length));
  const fields = DESCRIPTORS.get(trimmed);
  if (fields === undefined) return { problem: `"${trimmed}" is not one of ${[...DESCRIPTORS.keys()].join(", ")}` };
  return parseFields(fields, timeZone);
}

/** For a schedule that input has already checked with `parseCron`. */
export function cronSchedule(text: string, options: CronOptions = {}): CronSchedule {
  const parsed = parseCron(text, options);
  if ("problem" in parsed) throw new Error(`unchecked schedule "${text}": ${parsed.problem}`);
  return parsed;
}

export function isTimeZone(name: string): boolean {
  // Newer JavaScript engines also take offsets such as +02:00, which Go does not.
  if (!/^[A-Za-z]/.test(name)) return false;
  try {
    new Intl.DateTimeFormat("en-US", { timeZone: name });
    return true;
  } catch {
    return false;
  }
}

/** `@every` counts whole seconds, at least one, from the time that it is asked about. */
function parseEvery(text: string): CronSchedule | CronProblem {
  const durationMs = text.includes("d") ? null : parseDuration(text);
  if (durationMs === null) return { problem: `"${text}" is not a duration such as 1h30m` };
  const seconds = Math.max(1, Math.floor(durationMs / 1000));
  return { nextAfter: (epochMs) => (Math.floor(epochMs / 1000) + seconds) * 1000 };
}

function parseFields(text: string, timeZone: string): CronSchedule | CronProblem {
  const written = text === "" ? [] : text.split(/\s+/);
  if (written.length !== FIELDS.length) {
    return { problem: `expected 5 fields (${FIELDS.map(({ name }) => name).join(", ")}), found ${written.length}` };
  }
  const lists: string[] = [];
  for (const [index, field] of FIELDS.entries()) {
    const list = plainList(written[index] ?? "", field);
    if (typeof list !== "string") return list;
    lists.push(list);
  }
  // With a step in the seconds, croner treats daylight saving as upstream does: a skipped time does not fire, and a
  // repeated one fires twice.
  const zone = timeZone === "UTC" ? { utcOffset: 0 } : { timezone: timeZone };
  const cron = new Cron(`*/60 ${lists.join(" ")}`, { mode: "6-part", ...zone });
  let [askedMs, answerMs] = [Infinity, -Infinity];
  return {
    nextAfter(epochMs) {
      // Controllers ask on every pass, and the answer holds until its own time has come.
      if (epochMs < askedMs || epochMs >= answerMs) {
        [askedMs, answerMs] = [epochMs, cron.nextRun(new Date(epochMs))?.getTime() ?? Infinity];
      }
      return answerMs;
    },
  };
}

/**
 * A field as `*` or a list of numbers. The two grammars differ: upstream has no `L`, `W`, `#` or Sunday as 7, and
 * does have `5/15`. A day field counts as unrestricted only if it holds a star with no step above 1.
 */
function plainList(text: string, field: Field): string | CronProblem {
  const values = new Set<number>();
  let hasStar = false;
  for (const part of text.split(",").filter((entry) => entry !== "")) {
    const match = /^(?:([*?])|(\w+)(?:-(\w+))?)(?:\/(\d+))?$/.exec(part);
    const [, star, first = "", last, stepText] = match ?? [];
    const from = star ? field.min : valueOf(first, field);
    const openEnd = star || stepText ? field.max : from;
    const to = last === undefined ? openEnd : valueOf(last, field);
    const step = Number(stepText ?? 1);
    if (Number.isNaN(from + to)) return { problem: `${field.name} "${part}" is not a value, a range or a step` };
    if (from < field.min || Math.max(from, to) > field.max) {
      return { problem: `${field.name} ${part} is outside ${field.min}-${field.max}` };
    }
    if (from > to) return { problem: `${field.name} ${part} runs backwards` };
    if (step === 0) return { problem: `${field.name} ${part} has a step of 0` };
    hasStar ||= star !== undefined && step === 1;
    for (let value = from; value <= to; value += step) values.add(value);
  }
  if (values.size === 0) return { problem: `${field.name} "${text}" is empty` };
  return hasStar ? "*" : [...values].join(",");
}

function valueOf(text: string, field: Field): number {
  const named = field.names?.indexOf(text.toLowerCase()) ?? -1;
  if (named >= 0) return field.min + named;
  return /^\d+$/.test(text) ? Number(text) : NaN;
}
