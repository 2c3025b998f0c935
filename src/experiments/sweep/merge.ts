import { isDeepStrictEqual } from "node:util";
import { type Diagnostic, InputError } from "../../model/diagnostics.js";
import { andMore } from "../../model/names.js";
import { Grid } from "../grid.js";
import type { Slot } from "../study.js";
import { countRuns, slotsOf, type SweepPlan, type SweepRun, WHOLE_SWEEP } from "./plan.js";
import type { StoredSweep } from "./stored.js";

const MOST_MISSING_NAMED = 10;

/** The likeliest cause first: other flags also change the digest. */
const IDENTITY: readonly [keyof SweepPlan, string][] = [
  ["release", "another release of autoscale-sim made it"],
  ["vary", "its --vary flags differ"],
  ["seeds", "its --seeds differs"],
  ["digest", "its scenario, data files or --set flags differ"],
  ["columns", "its --cost, --service or --show flags differ"],
];

function nameOf({ shard }: StoredSweep): string {
  return `${shard.index}/${shard.count}`;
}

function whyForeign(stored: StoredSweep, first: StoredSweep): string | undefined {
  const [, cause] = IDENTITY.find(([key]) => !isDeepStrictEqual(stored.sweep[key], first.sweep[key])) ?? [];
  if (cause !== undefined || stored.shard.count === first.shard.count) return cause;
  return `it is shard ${nameOf(stored)}, of a sweep that was not split in ${first.shard.count}`;
}

function whyIncomplete(stored: StoredSweep, grid: Grid): string | undefined {
  const { sweep, shard, runs, interrupted } = stored;
  const expected = countRuns(grid, sweep.seeds, shard);
  if (interrupted) return `was interrupted after ${runs.length} of its ${expected} runs`;
  if (runs.length !== expected) return `should hold ${expected} runs, and holds ${runs.length}`;
  const stray = [...slotsOf(grid, sweep.seeds, shard)].findIndex(
    ({ combination }, place) => !isDeepStrictEqual(runs[place]?.values, grid.valuesAt(combination)),
  );
  return stray < 0 ? undefined : `holds a run that is not its own, at runs.${stray}`;
}

function describeMissing(present: ReadonlyMap<number, unknown>, count: number): string {
  const missing: string[] = [];
  for (let index = 0; index < count && missing.length < MOST_MISSING_NAMED; index++) {
    if (!present.has(index)) missing.push(`${index}/${count}`);
  }
  const named = [missing.join(", "), ...andMore(count - present.size, missing.length)];
  if (missing.length === 1) return `shard ${missing.join()} is missing. Name its file too.`;
  return `shards ${named.join(" ")} are missing. Name their files too.`;
}

/** The shards by index, once they are known to make one whole sweep. */
function checkShards(shards: readonly StoredSweep[], first: StoredSweep, grid: Grid): Map<number, StoredSweep> {
  const byIndex = new Map<number, StoredSweep>();
  const problems: Diagnostic[] = [];
  for (const stored of shards) {
    const refuse = (message: string): number => problems.push({ position: { file: stored.file }, message });
    const foreign = whyForeign(stored, first);
    const twin = byIndex.get(stored.shard.index);
    if (foreign) refuse(`this belongs to another sweep than ${first.file}: ${foreign}. Run every shard alike.`);
    else if (twin) refuse(`shard ${nameOf(stored)} is repeated: ${twin.file} holds it too. Name each shard once.`);
    else {
      byIndex.set(stored.shard.index, stored);
      const incomplete = whyIncomplete(stored, grid);
      if (incomplete) refuse(`shard ${nameOf(stored)} ${incomplete}. Run it again.`);
    }
  }
  const { count } = first.shard;
  if (byIndex.size < count) problems.push({ position: null, message: describeMissing(byIndex, count) });
  if (problems.length > 0) throw new InputError(problems);
  return byIndex;
}

/** The runs of the whole sweep, in its own order. */
export function mergeShards(first: StoredSweep, others: readonly StoredSweep[]): [Slot, SweepRun][] {
  const grid = new Grid(first.sweep.vary);
  const byIndex = checkShards([first, ...others], first, grid);
  const { count } = first.shard;
  return [...slotsOf(grid, first.sweep.seeds, WHOLE_SWEEP)].flatMap((slot, place): [Slot, SweepRun][] => {
    const run = byIndex.get(place % count)?.runs[Math.floor(place / count)];
    return run ? [[slot, run]] : [];
  });
}
