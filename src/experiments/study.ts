import { randomStream } from "../engine/random.js";
import type { Override, Sources } from "../input/sources.js";
import { InputError, usageError } from "../model/diagnostics.js";
import type { Scenario } from "../model/scenario.js";
import { load } from "../scenario/load.js";
import { checkPath, resolve } from "../scenario/resolve.js";
import { amountsOf } from "./axis.js";
import { fingerprint } from "./fingerprint.js";
import type { Grid } from "./grid.js";
import { type MachineMove, machineMoves } from "./machine-moves.js";
import { scatter } from "./sampling.js";
import type { Trial } from "./trial.js";

/** In a grid above this size, only so many combinations are looked at to find a valid one. */
const MOST_PROBES = 2000;

/** A scenario that has been read, with the settings to vary. */
export interface Study {
  sources: Sources;
  set: readonly Override[];
  grid: Grid;
  /** One valid combination, which stands for them all where names and ids are needed. */
  sample: Scenario;
}

function asVaried(override: Override): Override {
  return { ...override, flag: "--vary" };
}

function overridesOf({ set, grid }: Omit<Study, "sample">, combination: number): Override[] {
  return [...set, ...grid.overridesAt(combination).map(asVaried)];
}

/** The varied values that are no amounts, and so may name a file or another part of the scenario. */
function namingOverrides({ axes }: Grid): Override[] {
  return axes.flatMap((axis) =>
    amountsOf(axis) ? [] : axis.values.map((value) => asVaried({ path: axis.path, value })),
  );
}

function tryResolve(sources: Sources, overrides: readonly Override[]): Scenario | InputError {
  try {
    return resolve(sources, overrides).scenario;
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}

function checkPaths({ sources, set, grid }: Omit<Study, "sample">): void {
  if (grid.axes.some(({ path }) => /^extends(\.|$)/.test(path))) {
    const message = "--vary extends: the files that a scenario extends cannot be varied. Use simulate compare.";
    throw usageError(message);
  }
  const varied = grid.overridesAt(0).map(asVaried);
  const faults = varied.flatMap((override, axis) => checkPath(sources, override, [...set, ...varied.slice(0, axis)]));
  if (faults.length > 0) throw new InputError(faults);
}

function findSample(study: Omit<Study, "sample">): Scenario {
  const { sources, set, grid } = study;
  const first = tryResolve(sources, overridesOf(study, 0));
  if (!(first instanceof InputError)) return first;
  // A scenario that is broken in itself is not worth resolving thousands of times.
  const asWritten = tryResolve(sources, set);
  const probes = asWritten instanceof InputError ? MOST_PROBES / 100 : MOST_PROBES;
  const combinations =
    grid.size <= probes
      ? Array.from({ length: grid.size }, (_, combination) => combination)
      : scatter(grid, probes, randomStream(0, "probes"));
  for (const combination of combinations) {
    const scenario = tryResolve(sources, overridesOf(study, combination));
    if (!(scenario instanceof InputError)) return scenario;
  }
  if (asWritten instanceof InputError) throw asWritten;
  if (grid.size > probes) return asWritten;
  const message = "no combination of the --vary values is valid. The errors above are those of the first.";
  throw new InputError([...first.diagnostics, { position: null, message }]);
}

/** Refuses what would make every run invalid. */
export function studyOf(sources: Sources, set: readonly Override[], grid: Grid): Study {
  const study = { sources, set, grid };
  checkPaths(study);
  return { ...study, sample: findSample(study) };
}

/** Reads every file once. */
export async function openStudy(file: string, set: readonly Override[], grid: Grid): Promise<Study> {
  const named = namingOverrides(grid).filter(({ path }) => path !== "extends");
  return studyOf(await load(file, [...set, ...named]), set, grid);
}

/** Changes with whatever a run may read, but not with the place or the layout of the files. */
export function digestOf({ sources, set, grid, sample }: Study): string {
  const named = namingOverrides(grid).map((override) => {
    const scenario = tryResolve(sources, [...set, override]);
    return scenario instanceof InputError ? null : fingerprint(scenario);
  });
  return fingerprint([sample, set, named]);
}

export function* trialsOf(study: Study, slots: Iterable<Slot>): Generator<Slot & Trial> {
  for (const slot of slots) yield { ...slot, overrides: overridesOf(study, slot.combination) };
}

export function hasExpectations({ expectations, observed }: Scenario): boolean {
  return expectations.length > 0 || observed.some(({ within }) => within !== null);
}

export interface Slot {
  combination: number;
  seedOffset: number;
}

/** What a valid combination does to the kind of the machines. */
export function movesTo(study: Study, combination: number): MachineMove[] {
  const asWritten = tryResolve(study.sources, study.set);
  return machineMoves(
    asWritten instanceof InputError ? study.sample : asWritten,
    resolve(study.sources, overridesOf(study, combination)).scenario,
  );
}
