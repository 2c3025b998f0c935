import type { Closeness, ExpectationResult } from "../analysis/expectations/result.js";
import type { SignalValue } from "../engine/track.js";
import { formatDuration } from "../model/duration.js";
import type { Expectation, ExpectationTime, Matcher } from "../model/expectations.js";
import { counted, formatValue, percent } from "../model/numbers.js";
import { lengthMs, totalMs } from "../wording/spans.js";

type Show = (value: SignalValue) => string;

function valuesIn(wanted: Matcher | Closeness): readonly SignalValue[] {
  switch (wanted.kind) {
    case "equals":
      return [wanted.value];
    case "range":
      return [wanted.min, wanted.max];
    case "oneOf":
      return wanted.values;
    case "not":
      return valuesIn(wanted.matcher);
    case "within":
      return [wanted.observed];
  }
}

/** Rounds for reading, unless that would make the value that was seen look like one that was wanted. */
function showerFor({ wanted, actual, unit }: ExpectationResult): Show {
  const rounded: Show = (value) => (value === null ? "null" : formatValue(value, unit));
  const misleads = valuesIn(wanted).some((value) => value !== actual && rounded(value) === rounded(actual));
  return misleads ? (value) => String(typeof value === "number" ? Number(value.toPrecision(13)) : value) : rounded;
}

function describeCloseness({ within: { abs, rel, lagMs } }: Closeness, show: Show): string {
  const tolerances = [abs > 0 && show(abs), rel > 0 && percent(rel, 2)].filter(Boolean).join(" or ");
  const lag = lagMs > 0 ? `, up to ${formatDuration(lagMs)} early or late,` : "";
  return `${tolerances ? `within ${tolerances} of what was` : "as"} observed${lag}`;
}

function describeMatcher(wanted: Matcher, show: Show): string {
  switch (wanted.kind) {
    case "equals":
      return show(wanted.value);
    case "range":
      if (wanted.max === null) return `at least ${show(wanted.min)}`;
      return wanted.min === null ? `at most ${show(wanted.max)}` : `${show(wanted.min)} to ${show(wanted.max)}`;
    case "oneOf":
      return `one of ${wanted.values.map(show).join(", ")}`;
    case "not":
      return `not ${describeMatcher(wanted.matcher, show)}`;
  }
}

function describeTime(when: ExpectationTime): string {
  if (when.kind === "at") return `at ${formatDuration(when.atMs)}`;
  const [from, to] = [formatDuration(when.fromMs), formatDuration(when.toMs)];
  if (when.kind === "throughout") return `from ${from} to ${to}`;
  return when.fromMs > 0 ? `at some time between ${from} and ${to}` : `by ${to}`;
}

function describeAllowance({ longestMs, totalMs }: NonNullable<Expectation["except"]>): string {
  const bounds = [
    longestMs < Infinity && `${formatDuration(longestMs)} at a time`,
    totalMs < Infinity && `${formatDuration(totalMs)} in all`,
  ];
  return `except for ${bounds.filter(Boolean).join(" and ")}`;
}

/** `at least 18 from 15m to 25m`. */
export function describeWanted(result: ExpectationResult): string {
  const { wanted, when, except, together } = result;
  const show = showerFor(result);
  const value = wanted.kind === "within" ? describeCloseness(wanted, show) : describeMatcher(wanted, show);
  return [
    when ? `${value} ${describeTime(when)}` : value,
    except && describeAllowance(except),
    together.length > 0 && `together with ${together.join(" and ")}`,
  ]
    .filter(Boolean)
    .join(", ");
}

function describeLapses({ lapses }: ExpectationResult): string {
  const missedMs = totalMs(lapses);
  if (missedMs === 0) return "";
  if (lapses.length === 1) return `; missed for ${formatDuration(missedMs)}`;
  const longestMs = lapses.reduce((mostMs, lapse) => Math.max(mostMs, lengthMs(lapse)), 0);
  const lengths = `${formatDuration(missedMs)} in all, ${formatDuration(longestMs)} at the longest`;
  return `; missed ${counted(lapses.length, "time")}, for ${lengths}`;
}

/** `12 at 15m; missed for 2m30s`. */
export function describeOutcome(result: ExpectationResult): string {
  const { wanted, when, passed, actual, atMs } = result;
  const show = showerFor(result);
  if (atMs === null) return show(actual);
  const seen = `${show(actual)} at ${formatDuration(atMs)}`;
  if (when?.kind === "by") return passed ? seen : `${seen}, the nearest that it came`;
  if (wanted.kind !== "within") return seen + describeLapses(result);
  if (wanted.observed === null) return `${seen}, and nothing observed to compare it with`;
  return `${seen} against ${show(wanted.observed)} observed${describeLapses(result)}`;
}

/** Its name, if it has one, and its signal. */
export function describeSubject({ name, signal }: ExpectationResult): string {
  return name === null ? signal : `${name}: ${signal}`;
}

/** One line of plain text. The caller escapes it for its medium. */
export function describeExpectation(result: ExpectationResult): string {
  return `${describeSubject(result)}: wanted ${describeWanted(result)}; got ${describeOutcome(result)}`;
}
