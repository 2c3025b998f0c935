import { allHpas } from "../../controllers/keda/model/index.js";
import { usageError } from "../../model/diagnostics.js";
import { listed } from "../../model/names.js";
import { counted, rounded } from "../../model/numbers.js";
import { runningContainers } from "../../model/pod-template.js";
import type { Scenario } from "../../model/scenario.js";
import { readSeries } from "../../model/series-reader.js";
import type { WorkloadSpec } from "../../model/workloads.js";
import { printWarnings } from "../streams.js";
import type { DataFiles } from "./data-files.js";
import { type LoadSource, type MeasurementOptions, readLoad } from "./load-source.js";

export interface Loads {
  /** By workload, where a file was measured on it. */
  own: ReadonlyMap<string, LoadSource>;
  /** What all the others follow. */
  shared: LoadSource;
}

export function scaledWorkloads(scenario: Scenario): WorkloadSpec[] {
  const targets = new Set([...scenario.hpas, ...scenario.scalers].map(({ target }) => target));
  return scenario.workloads.filter(({ id }) => targets.has(id));
}

function measuredWorkload(scenario: Scenario, wanted: string | undefined): WorkloadSpec {
  const scaled = scaledWorkloads(scenario);
  const candidates = wanted === undefined && scaled.length > 0 ? scaled : scenario.workloads;
  const matching = candidates.filter(({ id }) => (wanted ?? id) === id);
  if (matching[0] && matching.length === 1) return matching[0];
  const ids = listed(
    candidates.map(({ id }) => id),
    20,
  );
  if (candidates.length === 0) throw usageError("the manifests hold no workload for --cpu to describe. Add one.");
  const cause =
    wanted === undefined
      ? "--cpu describes one workload, unless its series are named after workloads"
      : `there is no workload "${wanted}"`;
  throw usageError(`${cause}. Give --workload one of: ${ids}.`);
}

/** Pods cannot have used more than their limits, so such a file is in another unit or of other pods. */
function questionCpu({ id, template, replicas }: WorkloadSpec, { cpu }: LoadSource, scenario: Scenario): void {
  const milliLimit = runningContainers(template).reduce((sum, { limits }) => sum + (limits.cpu ?? Infinity), 0);
  const pods =
    allHpas(scenario).find(({ target }) => target === id)?.maxReplicas ??
    (replicas ? readSeries(replicas, 0).valueAt(0) : Infinity);
  const mostCores = (pods * milliLimit) / 1000;
  if (!cpu || !(cpu.peakCores > mostCores * 1.1)) return;
  const limit = `${counted(pods, "pod")} of ${id} can use at most ${rounded(mostCores)} under their limits`;
  const message = `--cpu peaks at ${rounded(cpu.peakCores)} cores, but ${limit}. If the file is in millicores or percent, or counts pods twice, export it again in cores.`;
  printWarnings([{ position: null, message }]);
}

/** The workloads after which the files name a series, each with those as its options. */
async function namedSeries(
  options: MeasurementOptions,
  scenario: Scenario,
  files: DataFiles,
): Promise<[WorkloadSpec, MeasurementOptions][]> {
  const { traffic, trafficColumn, cpu, cpuColumn, workload } = options;
  if (workload !== undefined || (cpu === undefined ? trafficColumn : cpuColumn) !== undefined) return [];
  const found: [WorkloadSpec, MeasurementOptions][] = [];
  for (const spec of scaledWorkloads(scenario)) {
    const columnIn = async (file?: string): Promise<string | undefined> =>
      file && files.seriesNamed(file, [spec.id, spec.name]);
    const own = {
      ...options,
      cpuColumn: await columnIn(cpu),
      trafficColumn: trafficColumn ?? (await columnIn(traffic)),
    };
    if ((cpu === undefined ? own.trafficColumn : own.cpuColumn) !== undefined) found.push([spec, own]);
  }
  return found;
}

export async function chooseLoads(options: MeasurementOptions, scenario: Scenario, files: DataFiles): Promise<Loads> {
  const measured = await namedSeries(options, scenario, files);
  if (measured.length === 0 && options.cpu !== undefined)
    measured.push([measuredWorkload(scenario, options.workload), options]);
  const own = new Map<string, LoadSource>();
  for (const [workload, each] of measured) {
    const load = await readLoad(each, files, measured.length > 1 ? `-${workload.id.replace(/[^\w-]/g, "-")}` : "");
    questionCpu(workload, load, scenario);
    own.set(workload.id, load);
  }
  const [first] = own.values();
  return { own, shared: first ?? (await readLoad(options, files)) };
}
