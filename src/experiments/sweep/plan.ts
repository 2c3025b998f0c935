import packageJson from "../../../package.json" with { type: "json" };
import type { Override } from "../../input/sources.js";
import { usageError } from "../../model/diagnostics.js";
import { LIMITS } from "../../model/limits.js";
import type { Summary } from "../../model/run.js";
import type { Axis } from "../axis.js";
import type { Grid } from "../grid.js";
import { dependsOnSeed } from "../randomness.js";
import { digestOf, hasExpectations, type Study, type Slot } from "../study.js";
import type { TrialResult } from "../trial.js";

/** Of the JSON that `sweep` prints and `merge` reads. */
export const SWEEP_FORMAT_VERSION = 1;

/** What makes one sweep that sweep. It is stored with the results, and all its shards have the same. */
export interface SweepPlan {
  name: string;
  /** The release that ran it. */
  release: string;
  /** Of the resolved scenario, with its data. */
  digest: string;
  /** Empty in what release 1.0 stored, whatever the flags were. */
  set: readonly Override[];
  vary: readonly Axis[];
  seeds: number;
  dependsOnSeed: boolean;
  hasExpectations: boolean;
  /** The front trades the first against the second. */
  columns: readonly string[];
}

export interface Shard {
  index: number;
  count: number;
}

export const WHOLE_SWEEP: Shard = { index: 0, count: 1 };

/** One run, as it is stored. */
export interface SweepRun {
  values: Record<string, unknown>;
  seed: number | null;
  passed: boolean;
  summary: Summary | null;
  /** The signals whose expectations it missed. */
  failed: readonly string[];
  /** Why the combination is invalid. */
  error: string | null;
}

export function checkRunCount(grid: Grid, seeds: number): void {
  const runs = grid.size * seeds;
  if (runs <= LIMITS.sweepRuns) return;
  const factors = [...grid.lengths, ...(seeds > 1 ? [`${seeds} seeds`] : [])].join(" × ");
  const message = `this sweep has ${runs} runs (${factors}), and the limit is ${LIMITS.sweepRuns}. Give --vary fewer values, or let simulate optimize search them.`;
  throw usageError(message);
}

export function planSweep(study: Study, seeds: number, columns: readonly string[]): SweepPlan {
  const { sample, grid } = study;
  return {
    name: sample.name,
    release: packageJson.version,
    digest: digestOf(study),
    set: study.set.map(({ path, value }) => ({ path, value })),
    vary: grid.axes,
    seeds,
    dependsOnSeed: dependsOnSeed(sample),
    hasExpectations: hasExpectations(sample),
    columns,
  };
}

export function countRuns(grid: Grid, seeds: number, { index, count }: Shard): number {
  return Math.max(0, Math.ceil((grid.size * seeds - index) / count));
}

/** A sweep's fixed order: by combination, then by seed. Shards take turns, so each gets a share of the slow runs. */
export function* slotsOf(grid: Grid, seeds: number, { index, count }: Shard): Generator<Slot> {
  for (let run = index; run < grid.size * seeds; run += count) {
    yield { combination: Math.floor(run / seeds), seedOffset: run % seeds };
  }
}

export function sweepRunOf(grid: Grid, combination: number, result: TrialResult): SweepRun {
  const { seed, passed, summary, failures, error } = result;
  const failed = [...new Set(failures.map(({ signal }) => signal))];
  return { values: grid.valuesAt(combination), seed, passed, summary, failed, error };
}
