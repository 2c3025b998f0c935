import { formatDuration } from "../model/duration.js";
import type { Scenario } from "../model/scenario.js";
import type { Place } from "./place.js";
import { flagSpelling } from "./schema/flags.js";
import type { Key } from "./tree/tree.js";

/** A setting that the scenario leaves out, with the value that it runs with, spelt as a scenario would spell it. */
export interface Default {
  keys: Key[];
  /** The id of the entry that it belongs to. */
  owner: string | null;
  value: unknown;
}

/** By dotted path. Undefined is a setting that does not apply. */
type Settings = Record<string, unknown>;

const CPU_AT_80 = [
  { type: "Resource", resource: { name: "cpu", target: { type: "Utilization", averageUtilization: 80 } } },
];

function runSettings(scenario: Scenario): Settings {
  const { durationMs, startEpochMs, measureFromMs, seed, rules, hpas, hpaController: hpa, runners } = scenario;
  const hasNodes = scenario.nodes.length + scenario.nodeGroups.length > 0;
  return {
    duration: formatDuration(durationMs),
    start: new Date(startEpochMs).toJSON()?.replace(".000Z", "Z"),
    measureFrom: formatDuration(measureFromMs),
    seed,
    rules,
    ...(hasNodes && { "scheduler.scoringStrategy": scenario.scheduler.scoringStrategy }),
    ...(runners.length > 0 && {
      "runnerController.syncPeriod": formatDuration(scenario.runnerController.syncPeriodMs),
    }),
    ...(hpas.length > 0 && {
      "hpaController.syncPeriod": formatDuration(hpa.syncPeriodMs),
      "hpaController.tolerance": hpa.tolerance,
      "hpaController.downscaleStabilization": formatDuration(hpa.downscaleStabilizationMs),
      "hpaController.cpuInitializationPeriod": formatDuration(hpa.cpuInitializationPeriodMs),
      "hpaController.initialReadinessDelay": formatDuration(hpa.initialReadinessDelayMs),
      "hpaController.metricsWindow": formatDuration(hpa.metricsWindowMs),
      "hpaController.metricsDelay": formatDuration(hpa.metricsDelayMs),
    }),
  };
}

function flagSettings({ clusterAutoscaler, nodeGroups }: Scenario): Settings {
  if (!clusterAutoscaler || nodeGroups.length === 0) return {};
  // Upstream refuses the two together.
  const excluded = clusterAutoscaler["drain-priority-config"].length > 0 ? "max-graceful-termination-sec" : null;
  const flags = flagSpelling(clusterAutoscaler).filter(([name, value]) => value !== "" && name !== excluded);
  return Object.fromEntries(flags.map(([name, value]) => [`clusterAutoscaler.${name}`, value]));
}

function entrySettings({ nodeGroups, workloads, runners, hpas }: Scenario): [string, Settings[]][] {
  const scalers = new Map(hpas.map((hpa) => [hpa.target, hpa]));
  const groups = nodeGroups.map(({ minSize, size, provisionMs, startupMs, deletionMs }) => ({
    minSize,
    size,
    provisionTime: formatDuration(provisionMs),
    startupTime: formatDuration(startupMs),
    deletionTime: formatDuration(deletionMs),
  }));
  const times = ({ startupMs, shutdownMs }: { startupMs: number; shutdownMs: number }): Settings => ({
    startupTime: formatDuration(startupMs),
    shutdownTime: formatDuration(shutdownMs),
  });
  const ofWorkloads = workloads.map((workload) => ({
    kind: workload.kind,
    replicas: workload.replicas?.source.kind === "constant" ? workload.replicas.source.value : undefined,
    ...times(workload),
    "hpa.minReplicas": scalers.get(workload.id)?.minReplicas,
    "hpa.metrics": scalers.has(workload.id) ? CPU_AT_80 : undefined,
  }));
  return [
    ["nodeGroups", groups],
    ["workloads", ofWorkloads],
    ["runners", runners.map((pool) => ({ ...times(pool), ephemeral: pool.ephemeral }))],
  ];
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
  return [...unwritten({ ...runSettings(scenario), ...flagSettings(scenario) }, root, [], null), ...ofEntries];
}
