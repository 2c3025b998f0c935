import type { Track } from "../../engine/track.js";
import type { Decision } from "../../model/decision.js";
import { usageError } from "../../model/diagnostics.js";
import { formatDuration } from "../../model/duration.js";
import { nameMatcher } from "../../model/names.js";
import { nodeName } from "../../model/nodes.js";
import type { Scenario } from "../../model/scenario.js";
import { SIGNALS } from "../../model/signals.js";
import { subjectName, subjectOf } from "../../model/subject.js";
import { signalPicker } from "../../output/json/run.js";
import type { Sampling } from "../../output/sampling.js";
import { isStateSignal } from "../../output/terminal/timeline.js";
import { listSignals, signalFinder } from "../../scenario/scopes.js";
import { trackOf } from "../../wording/tracks.js";

export interface SelectionOptions {
  format: "table" | "json" | "ndjson" | "csv";
  allTicks?: boolean;
  every?: number;
  only?: string[];
  from?: number;
  to?: number;
  quiet?: boolean;
  signals?: string[];
}

/** What the flags of `run` ask to see. None of it changes the run. */
export interface Selection {
  sampling: Sampling;
  hasDecisions: boolean;
  showsSubject(subject: string): boolean;
  showsSignal(signal: string): boolean;
  showsDecision(decision: Decision): boolean;
  traces(subject: string): boolean;
  /** The signals to show among those recorded. */
  pickSignals(recorded: ReadonlyMap<string, Track>): Map<string, Track>;
}

function samplingOf({ from = 0, to = Infinity, every }: SelectionOptions, { durationMs }: Scenario): Sampling {
  const late = `--from ${formatDuration(from)} is after`;
  if (from > durationMs) throw usageError(`${late} the run's end at ${formatDuration(durationMs)}. Start earlier.`);
  if (from > to) throw usageError(`${late} --to ${formatDuration(to)}. Swap them.`);
  if (every === 0) throw usageError("--every must be above 0s. Write a period such as 1m.");
  return { fromMs: from, toMs: Math.min(to, durationMs), everyMs: every ?? null };
}

/** A subject is picked by its full name, or by the id that the table shows. */
function subjectPicker(globs: readonly string[] | undefined): (subject: string) => boolean {
  if (!globs) return () => true;
  const matches = nameMatcher(globs);
  return (subject) => matches(subject) || matches(subjectName(subject));
}

function signalsOfFormat({ format, signals, only, every, quiet }: SelectionOptions): (signal: string) => boolean {
  if (format === "ndjson" || (format === "table" && (quiet || every === undefined))) return () => false;
  // Single nodes are left out unless asked for, and --only is one way to ask.
  const picked = signalPicker(signals ?? (only && ["*"]));
  return format === "table" && !signals ? (signal) => picked(signal) && isStateSignal(signal) : picked;
}

export function select(options: SelectionOptions, scenario: Scenario): Selection {
  const sampling = samplingOf(options, scenario);
  const showsSubject = subjectPicker(options.only);
  const ofFormat = signalsOfFormat(options);
  const showsSignal = (signal: string): boolean => ofFormat(signal) && showsSubject(subjectOf(signal));
  const hasDecisions = !options.quiet && options.format !== "csv";
  const traces = (subject: string): boolean => hasDecisions && options.allTicks === true && showsSubject(subject);
  // A node that is named outright is shown even if it never comes to exist.
  const namedNodeSignals = (options.signals ?? []).filter(
    (name) => /^nodes\.[^*]+$/.test(name) && signalFinder(scenario)(name),
  );
  return {
    sampling,
    hasDecisions,
    showsSubject,
    showsSignal,
    traces,
    showsDecision: ({ atMs, subject, routine }) =>
      atMs >= sampling.fromMs &&
      atMs <= sampling.toMs &&
      (routine ? traces(subject) : hasDecisions && showsSubject(subject)),
    pickSignals(recorded) {
      const names = [...recorded.keys(), ...namedNodeSignals].filter(showsSignal);
      return new Map(names.map((name) => [name, trackOf(recorded, name)]));
    },
  };
}

/** Flags that will show nothing: most likely slips of the hand. */
export function idleFlagWarnings(options: SelectionOptions, scenario: Scenario): string[] {
  const { format, only = [], signals = [], every } = options;
  if (only.length + signals.length === 0 && every === undefined) return [];
  const nodeNames = [
    ...scenario.nodes.map(({ name }) => name),
    ...scenario.machinePools.map(({ name }) => nodeName(name, 1)),
  ];
  const known = [
    ...[...listSignals(scenario).keys()].filter((name) => !name.startsWith("summary.")),
    ...nodeNames.flatMap((node) => Object.keys(SIGNALS.nodes).map((field) => `nodes.${node}.${field}`)),
  ];
  // The first node of a group stands for all that the group may make.
  const spellings = (glob: string): string[] => [glob, glob.replace(/-\d+(?=[.*]|$)/, "-1")];
  return [
    ...only
      .filter((glob) => !glob.startsWith("jobs.") && !known.map(subjectOf).some(subjectPicker(spellings(glob))))
      .map((glob) => `--only ${glob} matches no subject. Try an id, or a pattern such as 'workloads.*'.`),
    ...signals
      .filter((glob) => !known.some(nameMatcher(spellings(glob))))
      .map((glob) => `--signals ${glob} matches no signal. Try a pattern such as 'workloads.*.ready'.`),
    ...(signals.length > 0 && (format === "ndjson" || (format === "table" && every === undefined))
      ? ["--signals shows only with --format json, --format csv, or a table with --every."]
      : []),
    ...(every !== undefined && format.endsWith("json") ? ["--every shows only in a table or with --format csv."] : []),
  ];
}
