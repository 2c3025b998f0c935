import { advise, planAdvice } from "../experiments/advice/advise.js";
import { type Axis, parseAxes } from "../experiments/axis.js";
import { chooseColumns, type ColumnChoices } from "../experiments/columns.js";
import { compare, playSide, type Variant } from "../experiments/compare.js";
import { Grid } from "../experiments/grid.js";
import { openPool, usefulWorkers } from "../experiments/pool.js";
import { studyOf } from "../experiments/study.js";
import {
  checkRunCount,
  planSweep,
  slotsOf,
  SWEEP_FORMAT_VERSION,
  type SweepRun,
  WHOLE_SWEEP,
} from "../experiments/sweep/plan.js";
import { RowTally } from "../experiments/sweep/rows.js";
import { runSweep } from "../experiments/sweep/run.js";
import type { RunTrials } from "../experiments/trial.js";
import type { Sources } from "../input/sources.js";
import { LIMITS } from "../model/limits.js";
import { type AdviceJson, adviceJson } from "../output/experiments/advice-json.js";
import { combinationJson, type CombinationJson } from "../output/experiments/combination-json.js";
import { comparisonJson, type ComparisonJson } from "../output/experiments/comparison-json.js";
import { type Contents, contentsOf, type LoadedScenario, type SetOptions, withResolved, yamlOf } from "./scenarios.js";

export interface ManyRunOptions extends SetOptions {
  /** Like `--seeds`. */
  seeds?: number;
  /** Threads to use. By default there are none, and the runs take turns in the caller's. */
  workers?: number;
}

export interface SweepOptions extends ManyRunOptions, ColumnChoices {
  /** By path, a list of values, or text as `--vary` takes it. */
  vary: Readonly<Record<string, readonly unknown[] | string>>;
}

/** What `simulate sweep --format json` prints of a whole sweep. */
export interface SweepResult {
  version: typeof SWEEP_FORMAT_VERSION;
  runs: SweepRun[];
  combinations: CombinationJson[];
}

function checkCounts({ seeds = 1, workers = 1 }: ManyRunOptions): void {
  for (const [name, count] of Object.entries({ seeds, workers })) {
    if (!Number.isInteger(count) || count < 1 || count > LIMITS.sweepRuns)
      throw new RangeError(`${name} must be a whole number from 1 to ${LIMITS.sweepRuns}`);
  }
}

async function withTrials<Result>(
  sources: Sources,
  { workers = 1 }: ManyRunOptions,
  runs: number,
  work: (runTrials: RunTrials) => Promise<Result>,
): Promise<Result> {
  const pool = await openPool("trial", sources, { workers: workers === 1 ? 0 : usefulWorkers(workers, runs) });
  try {
    return await work(pool.run);
  } finally {
    await pool.close();
  }
}

async function play(contents: Contents, options: ManyRunOptions): Promise<Variant> {
  const { seeds = 1 } = options;
  const { file, sources, overrides: set } = contents;
  const variant = await withResolved(contents, ({ scenario }, locate) =>
    withTrials(sources, options, seeds, (runTrials) =>
      playSide({ file, set, scenario }, { seeds, keeps: "run", locate }, runTrials),
    ),
  );
  if (!variant) throw new Error(`the thread that ran ${file} died, as for lack of memory`);
  return variant;
}

/** Like `simulate compare`: the first is the baseline, and with only one, `set` makes the second. */
export async function compareScenarios(
  scenarios: readonly LoadedScenario[],
  options: ManyRunOptions = {},
): Promise<ComparisonJson> {
  checkCounts(options);
  const [first, second] = scenarios;
  if (!first || (!second && !options.set)) throw new RangeError("there must be two scenarios, or one and a set");
  const sides = [...(second ? [] : [contentsOf(first)]), ...scenarios.map((each) => contentsOf(each, options))];
  const variants: Variant[] = [];
  for (const side of sides) variants.push(await play(side, options));
  return comparisonJson(compare(variants));
}

function axesOf({ vary }: SweepOptions): Axis[] {
  return Object.entries(vary).flatMap(([path, values]) => {
    if (typeof values === "string") return parseAxes([`${path}=${values}`]);
    if (!(values.length > 0)) throw new RangeError(`vary has no list of values for ${path}`);
    return { path, values: [...new Set(values.map((value) => yamlOf(value ?? null)))] };
  });
}

/** Like `simulate sweep`. Throws `InputError` for a wrong path; an invalid combination is a run with an `error`. */
export async function sweepScenario(scenario: LoadedScenario, options: SweepOptions): Promise<SweepResult> {
  checkCounts(options);
  const { seeds = 1 } = options;
  const { sources, overrides } = contentsOf(scenario, options);
  const grid = new Grid(axesOf(options));
  checkRunCount(grid, seeds);
  const study = studyOf(sources, overrides, grid);
  const plan = planSweep(study, seeds, chooseColumns(study.sample, grid.axes, options));
  const tally = new RowTally(plan.columns);
  const runs: SweepRun[] = [];
  await withTrials(sources, options, grid.size * seeds, async (runTrials) => {
    for await (const [{ combination }, run] of runSweep(study, slotsOf(grid, seeds, WHOLE_SWEEP), runTrials)) {
      tally.add(combination, run);
      runs.push(run);
    }
  });
  const combinations = tally.finish().map((row) => combinationJson(grid, plan.columns, row));
  return { version: SWEEP_FORMAT_VERSION, runs, combinations };
}

/** Like `simulate advise`. */
export async function adviseScenario(loaded: LoadedScenario, options: ManyRunOptions = {}): Promise<AdviceJson> {
  checkCounts(options);
  const contents = contentsOf(loaded, options);
  const { sources, overrides } = contents;
  const plan = withResolved(contents, ({ scenario }, locate) =>
    planAdvice(sources, overrides, { scenario, locate }, options.seeds),
  );
  const advised = await withTrials(sources, options, plan.seeds + plan.candidates.length, (runTrials) =>
    advise(plan, runTrials),
  );
  if (!advised) throw new Error("the scenario ran once, but not again");
  return adviceJson(advised);
}
