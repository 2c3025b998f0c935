import { groupedBy, highest } from "../../engine/collections.js";
import { trackValueAt, type Track } from "../../engine/track.js";
import { ScenarioProblem } from "../../model/diagnostics.js";
import type { Check, Expectation, Matcher } from "../../model/expectations.js";
import { nameMatcher } from "../../model/names.js";
import type { Run } from "../../model/run.js";
import type { Unit } from "../../model/signals.js";
import { fieldOf, subjectOf } from "../../model/subject.js";
import { findLapses, lengthMs, type Span } from "../../wording/spans.js";
import { instantsOf, trackOf } from "../../wording/tracks.js";
import { summaryFigure } from "../summary-figures.js";
import { matches, shortfall } from "./matcher.js";
import type { ExpectationResult } from "./result.js";

interface TimedCheck {
  signal: string;
  wanted: Matcher;
  track: Track;
}

type Verdict = Pick<ExpectationResult, "passed" | "lapses"> & { atMs: number };

function holdsAt({ track, wanted }: TimedCheck, timeMs: number): boolean {
  return matches(trackValueAt(track, timeMs), wanted);
}

function shortfallAt({ track, wanted }: TimedCheck, timeMs: number): number {
  return shortfall(trackValueAt(track, timeMs), wanted);
}

function changesOf(checks: readonly TimedCheck[], { fromMs, toMs }: Span): number[] {
  const timeLists = checks.map(({ track }) => track.timesMs);
  return instantsOf(timeLists, fromMs, toMs);
}

/** All the checks must hold at one instant. Failing that, the verdict names the latest instant that came nearest. */
function judgeBy(checks: readonly TimedCheck[], span: Span): Verdict {
  const instantsMs = changesOf(checks, span);
  const metAtMs = instantsMs.find((timeMs) => checks.every((check) => holdsAt(check, timeMs)));
  if (metAtMs !== undefined) return { passed: true, atMs: metAtMs, lapses: [] };
  const miss = (check: TimedCheck, timeMs: number): number =>
    holdsAt(check, timeMs) ? 0 : checks.length + Math.atan(shortfallAt(check, timeMs));
  const nearness = (timeMs: number): number => checks.reduce((sum, check) => sum - miss(check, timeMs), 0);
  return { passed: false, atMs: highest([span.toMs, ...instantsMs.reverse()], nearness) ?? span.toMs, lapses: [span] };
}

/** A lapse is a time when any check fails, so the checks share one allowance. Those at fault are the ones that fail. */
function judgeThroughout(
  checks: readonly TimedCheck[],
  span: Span,
  except: Expectation["except"],
): (check: TimedCheck) => Verdict {
  const allHoldAt = (timeMs: number): boolean => checks.every((check) => holdsAt(check, timeMs));
  const lapses = findLapses(changesOf(checks, span), span.toMs, allHoldAt);
  const forbidden = firstForbiddenLapse(lapses, except);
  return (check) => {
    const instantsMs = changesOf([check], { fromMs: forbidden?.fromMs ?? span.fromMs, toMs: span.toMs });
    const brokeAtMs = forbidden && instantsMs.find((timeMs) => !holdsAt(check, timeMs));
    if (brokeAtMs !== undefined) return { passed: false, atMs: brokeAtMs, lapses };
    const tightness = (timeMs: number): number => (holdsAt(check, timeMs) ? shortfallAt(check, timeMs) : Infinity);
    const atMs = highest(instantsMs, tightness) ?? span.fromMs;
    return { passed: true, atMs, lapses: holdsAt(check, atMs) ? [] : lapses };
  };
}

function judge(checks: readonly TimedCheck[], { when, except }: Expectation): (check: TimedCheck) => Verdict {
  if (when.kind === "at") return judgeThroughout(checks, { fromMs: when.atMs, toMs: when.atMs }, null);
  const span = { fromMs: when.fromMs, toMs: when.toMs };
  if (when.kind === "throughout") return judgeThroughout(checks, span, except);
  const verdict = judgeBy(checks, span);
  return () => verdict;
}

/** Where no pod had to wait there is no percentile, and no wait was too long. */
function isFigureMet(signal: string, actual: number | null, wanted: Matcher): boolean {
  const noPodWaited = actual === null && fieldOf(signal) === "pendingP95" && wanted.kind === "range";
  return matches(noPodWaited ? 0 : actual, wanted);
}

function checkTogether(expectation: Expectation, run: Run, unitOf: (signal: string) => Unit): ExpectationResult[] {
  const { path, name, when, except, checks } = expectation;
  const timed = checks
    .filter(({ signal }) => !signal.startsWith("summary."))
    .map((check) => ({ ...check, track: trackOf(run.signals, check.signal) }));
  const verdictOn = judge(timed, expectation);
  return checks.map(({ signal, wanted, glob }) => {
    const about = { path, name, signal, unit: unitOf(signal), wanted, ...(glob !== undefined && { glob }) };
    const check = timed.find((candidate) => candidate.signal === signal);
    if (!check) {
      const actual = summaryFigure(run.summary, signal) ?? null;
      const passed = isFigureMet(signal, actual, wanted);
      return { ...about, when: null, except: null, together: [], passed, actual, atMs: null, lapses: [] };
    }
    const others = when.kind === "by" ? timed.filter((other) => other !== check) : [];
    const verdict = verdictOn(check);
    const actual = trackValueAt(check.track, verdict.atMs);
    return { ...about, when, except, together: others.map((other) => other.signal), ...verdict, actual };
  });
}

function forEachNode(check: Check, run: Run, path: string): Check[] {
  if (!check.signal.includes("*")) return [check];
  const signals = [...run.signals.keys()].filter(nameMatcher([check.signal]));
  if (signals.length === 0) throw new ScenarioProblem(path, `the run had no node that matches "${check.signal}".`);
  return signals.map((signal) => ({ ...check, signal }));
}

/** One result for each signal that the expectation names. With `*`, it is as if written once for each subject. */
export function checkExpectation(
  expectation: Expectation,
  run: Run,
  unitOf: (signal: string) => Unit,
): ExpectationResult[] {
  const checks = expectation.checks.flatMap((check) => forEachNode(check, run, expectation.path));
  const named = checks.filter(({ glob }) => glob === undefined);
  const matched = groupedBy(
    checks.filter(({ glob }) => glob !== undefined),
    ({ signal }) => subjectOf(signal),
  );
  if (matched.size === 0) return checkTogether(expectation, run, unitOf);
  const results = [...matched.values()].flatMap((own) =>
    checkTogether({ ...expectation, checks: [...named, ...own] }, run, unitOf),
  );
  const alike = groupedBy(results, ({ glob, signal }) => `${glob} ${signal}`);
  return [...alike.values()].flatMap((verdicts) => verdicts.find(({ passed }) => !passed) ?? verdicts.slice(0, 1));
}

/** The first lapse that is too long, or that takes the total past what is allowed. */
function firstForbiddenLapse(lapses: readonly Span[], except: Expectation["except"]): Span | undefined {
  if (!except) return lapses[0];
  let totalMs = 0;
  return lapses.find((lapse) => {
    totalMs += lengthMs(lapse);
    return lengthMs(lapse) > except.longestMs || totalMs > except.totalMs;
  });
}
