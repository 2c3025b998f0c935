import { gatherInputs, ALL_INPUTS } from "../controllers/inputs.js";
import type { Settings } from "../input/controller-input.js";
import type { Place } from "../input/place.js";
import { machineTimeFields } from "../input/schema/machine-times.js";
import { podOwnerFields } from "../input/schema/pod.js";
import { defaultsIn } from "../input/schema/structures.js";
import type { Key } from "../input/tree/tree.js";
import { formatDuration } from "../model/duration.js";
import { type Scenario, hasUnlimitedCapacity } from "../model/scenario.js";

/** A setting that the scenario leaves out, with the value that it runs with, spelt as a scenario would spell it. */
export interface Default {
  keys: Key[];
  /** The id of the entry that it belongs to. */
  owner: string | null;
  value: unknown;
}

function runSettings(scenario: Scenario): Settings {
  const { durationMs, startEpochMs, measureFromMs, seed, rules, scheduler } = scenario;
  return {
    duration: formatDuration(durationMs),
    start: new Date(startEpochMs).toJSON()?.replace(".000Z", "Z"),
    measureFrom: formatDuration(measureFromMs),
    seed,
    rules,
    "scheduler.scoringStrategy": hasUnlimitedCapacity(scenario) ? undefined : scheduler.scoringStrategy,
    ...gatherInputs((input) => input.settings(scenario)),
  };
}

function entrySettings(scenario: Scenario): [string, Settings[]][] {
  const ofWorld = {
    nodeGroups: scenario.nodeGroups.map(({ minSize, size }) => ({ minSize, size, ...defaultsIn(machineTimeFields()) })),
    workloads: scenario.workloads.map(({ kind, replicas }) => ({
      kind,
      replicas: replicas?.source.kind === "constant" ? replicas.source.value : undefined,
      ...defaultsIn(podOwnerFields()),
    })),
  };
  return [ofWorld, ...ALL_INPUTS.map((input) => input.entrySettings?.(scenario) ?? {})].flatMap((lists) =>
    Object.entries(lists),
  );
}

function unwritten(settings: Settings, place: Place, above: Key[], owner: string | null): Default[] {
  return Object.entries(settings).flatMap(([path, value]) => {
    const keys = path.split(".");
    return value === undefined || place.at(...keys).tree ? [] : { keys: [...above, ...keys], owner, value };
  });
}

/** `scenario` was built from `root` without an error, so their lists are in step. */
export function defaultsOf(root: Place, scenario: Scenario): Default[] {
  const ofEntries = entrySettings(scenario).flatMap(([list, entries]) =>
    entries.flatMap((settings, index) =>
      unwritten(settings, root.at(list, index), [list, index], root.at(list, index).key),
    ),
  );
  return [...unwritten(runSettings(scenario), root, [], null), ...ofEntries];
}
