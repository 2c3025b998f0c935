import { type Slot, type Study, trialsOf } from "../study.js";
import type { RunTrials } from "../trial.js";
import { type SweepRun, sweepRunOf } from "./plan.js";

export async function* runSweep(
  study: Study,
  slots: Iterable<Slot>,
  runTrials: RunTrials,
): AsyncGenerator<[Slot, SweepRun]> {
  for await (const [trial, result] of runTrials(trialsOf(study, slots))) {
    yield [trial, sweepRunOf(study.grid, trial.combination, result)];
  }
}
