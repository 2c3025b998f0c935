import type { Decision } from "../model/decision.js";
import { formatDuration, MINUTE_MS } from "../model/duration.js";
import { runningContainers } from "../model/pod-template.js";
import { amountOf } from "../model/resources.js";
import type { Run } from "../model/run.js";
import type { Scenario } from "../model/scenario.js";
import { subjectName } from "../model/subject.js";
import type { WorkloadSpec } from "../model/workloads.js";
import { figuresOf } from "./figures.js";

/** One value to set. */
export interface Edit {
  path: string;
  value: unknown;
  /** Which flag, annotation or field of which object. Empty for a value that only keeps the run's start as it was. */
  what: string;
}

/** Something that `advise` may try. */
export interface Change {
  /** What is done, such as `Raise the HPA's target`. Changes with the same lever and subject are alternatives. */
  lever: string;
  /** Null for a setting of the whole cluster, or where the title says it all. */
  subject: string | null;
  title: string;
  edits: readonly Edit[];
  /** One that serves better is tried only where an expectation fails. `limit` is a ceiling that was hit; `spare`, one that may be next. */
  aim: "save" | "serve" | "limit" | "spare";
  /** Where many subjects have the lever, the heaviest are tried alone. */
  weight?: number;
  /** What the run cannot show. */
  caution?: string;
}

/** The run as written, from which changes are drawn up. */
export interface Basis {
  scenario: Scenario;
  run: Run;
  /** The last decision for each subject and reason. */
  decisions: readonly Decision[];
}

export function edit(path: string, value: unknown, field: string, from: unknown): Edit {
  const text = (each: unknown): string => (typeof each === "object" ? JSON.stringify(each) : String(each));
  return { path, value, what: `${field}: ${text(from)} → ${text(value)}` };
}

/** The edits and cautions of several changes, each once. Of edits to one path, the last stands. */
export function united(parts: readonly Pick<Change, "edits" | "caution">[]): Pick<Change, "edits" | "caution"> {
  const edits = [...new Map(parts.flatMap((part) => part.edits).map((each) => [each.path, each])).values()];
  const caution = [...new Set(parts.flatMap((part) => part.caution ?? []))].join(" ");
  return { edits, ...(caution && { caution }) };
}

/** One change for each of the values that differs from the present one, the mildest first. */
export function steps<Value>(
  change: Pick<Change, "lever" | "subject" | "aim" | "weight" | "caution">,
  setting: { path: string; field: string; now: Value },
  values: readonly Value[],
): Change[] {
  const whose = change.subject === null ? "" : ` of ${subjectName(change.subject)}`;
  return [...new Set(values)]
    .filter((value) => value !== setting.now)
    .map((value) => ({
      ...change,
      title: `${change.lever}${whose} to ${String(value)}`,
      edits: [edit(setting.path, value, setting.field, setting.now)],
    }));
}

/** Half of a count, and then the least that it may be. */
export function lowered(count: number, least: number): number[] {
  return count > least ? [Math.max(least, Math.floor(count / 2)), least] : [];
}

/** A quarter, half and all of the way from a count to what the run needed at its peak. */
export function raised(count: number, peak: number): number[] {
  return peak > count ? [0.25, 0.5, 1].map((share) => count + Math.ceil((peak - count) * share)) : [];
}

/** A ceiling that was hit, two and four times as high. */
export function lifted(limit: number): number[] {
  return [Math.max(1, limit) * 2, Math.max(1, limit) * 4];
}

/** The durations below `nowMs`, as text. */
export function shorter(nowMs: number, ...minutes: number[]): string[] {
  return minutes
    .map((each) => each * MINUTE_MS)
    .filter((ms) => ms < nowMs)
    .map(formatDuration);
}

/** How much of the cluster a workload takes, and how badly it is served. */
export function weightsOf(run: Run, { id, template }: WorkloadSpec): { save: number; serve: number } {
  const { podHours, secondsUnmet, secondsAtMax } = figuresOf(run, "workloads", `workloads.${id}`);
  const cpu = runningContainers(template).reduce((sum, { requests }) => sum + amountOf(requests, "cpu"), 1);
  return { save: (podHours ?? 0) * cpu, serve: (secondsUnmet ?? 0) * 10 + (secondsAtMax ?? 0) };
}
