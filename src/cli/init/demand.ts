import type { HpaSpec } from "../../controllers/hpa/model/spec.js";
import { allHpas } from "../../controllers/keda/model/index.js";
import { groupedBy } from "../../engine/collections.js";
import { selects, type Labels } from "../../model/labels.js";
import { isOutsideMetric, type HpaMetric } from "../../model/metrics-api.js";
import { bytes, counted } from "../../model/numbers.js";
import { readSeries } from "../../model/series-reader.js";
import type { WorkloadSpec } from "../../model/workloads.js";
import { UsageReader } from "../../world/demand/usage-reader.js";
import { comment, flow, significant, type Value } from "../yaml-lines.js";
import type { LoadSource } from "./load-source.js";
import type { Loads } from "./loads.js";
import type { ManifestSummary } from "./manifest-summary.js";
import { triggerEntries } from "./trigger-loads.js";

/** Within the HPA's tolerance, so that an ordinary day neither adds pods nor removes any. */
const USUAL_SHARE_OF_TARGET = 0.95;
/** Low enough that memory does not hold up a scale-down. */
const STEADY_SHARE_OF_TARGET = 0.25;
const GUESSED_CORES = 0.1;
const GUESSED_BYTES = 2 ** 27;

export interface DemandEntry {
  /** Two HPAs, or two metrics of one, may read the same entry. */
  key: string;
  note: string;
  fields: Value;
}

/** An Object or External metric, with the reading that puts it just under its target. */
interface Outside {
  metric: HpaMetric;
  usual: number;
  load: LoadSource;
  note: string;
}

/** The entries under `metrics`: one for each metric that an HPA or a trigger reads. */
export function demandLines({ scenario, guessedTargets }: ManifestSummary, loads: Loads): string[] {
  const workloads = new Map(scenario.workloads.map((workload) => [workload.id, workload]));
  const loadOf = (id: string): LoadSource => loads.own.get(id) ?? loads.shared;
  const metricsOf = (hpas: readonly HpaSpec[], isOutside: boolean): [HpaMetric, HpaSpec, WorkloadSpec, LoadSource][] =>
    hpas.flatMap((hpa) => {
      const workload = workloads.get(hpa.target);
      const metrics = hpa.metrics.filter((metric) => isOutsideMetric(metric) === isOutside);
      return workload
        ? metrics.map((metric): [HpaMetric, HpaSpec, WorkloadSpec, LoadSource] => [
            metric,
            hpa,
            workload,
            loadOf(hpa.target),
          ])
        : [];
    });
  const measured = [...loads.own].flatMap(([id, { name, cpu }]) => {
    const workload = workloads.get(id);
    if (!cpu || !workload) return [];
    const fields = { workload: id, name: "cpu", total: { use: name, scale: cpu.scale, offset: cpu.offset } };
    return { key: podKey(workload, "cpu", null), note: `${id}: ${cpu.note}`, fields };
  });
  const entries = [
    ...measured,
    ...metricsOf(allHpas(scenario), false).flatMap((each) => podEntry(...each) ?? []),
    ...outsideEntries(metricsOf(scenario.hpas, true).map((each) => outsideMetric(...each))),
    ...scenario.scalers.flatMap((spec) => triggerEntries(spec, loadOf(spec.target), guessedTargets)),
  ];
  const seen = new Set<string>();
  const distinct = entries.filter(({ key }) => seen.size < seen.add(key).size);
  return distinct.flatMap(({ note, fields }) => [...comment(note, "  "), `  - ${flow(fields)}`]);
}

function podKey({ id, template }: WorkloadSpec, name: string, container: string | null): string {
  return JSON.stringify([id, name, container ?? template.containers[0]?.name]);
}

function usualReplicas({ minReplicas, maxReplicas }: HpaSpec, { replicas }: WorkloadSpec): number {
  const stated = replicas ? readSeries(replicas, 0).valueAt(0) : 0;
  return Math.min(maxReplicas, Math.max(minReplicas, stated, 1));
}

/** Labels that the metric's selector accepts. */
function labelsFor({ selector }: HpaMetric): Labels | undefined {
  const wanted = selector.filter(({ operator }) => operator === "In" || operator === "Exists");
  return wanted.length > 0 ? Object.fromEntries(wanted.map(({ key, values }) => [key, values[0] ?? "any"])) : undefined;
}

function following(name: string, usual: number, load: LoadSource): { use: string; scale: number | string } {
  const scale = usual / load.usual;
  return { use: load.name, scale: name === "memory" && scale >= 1024 ? bytes(scale) : significant(scale) };
}

function enoughFor(replicas: number): string {
  return `enough for ${counted(replicas, "pod")} on an ordinary day`;
}

function outsideMetric(metric: HpaMetric, hpa: HpaSpec, workload: WorkloadSpec, load: LoadSource): Outside {
  const { averageMilliValue, milliValue } = metric.target;
  const replicas = usualReplicas(hpa, workload);
  const atTarget = (averageMilliValue === null ? (milliValue ?? 0) : averageMilliValue * replicas) / 1000;
  const level = averageMilliValue === null ? "just under its target on an ordinary day" : enoughFor(replicas);
  const note = `EDIT: ${metric.name}, ${level}. More pods do not lower it; if it is a backlog, use queue instead of value.`;
  return { metric, usual: atTarget * USUAL_SHARE_OF_TARGET, load, note };
}

/** A metric reads the sum of the entries that its selector matches, so those share what keeps it under its target. */
function outsideEntries(wanted: readonly Outside[]): DemandEntry[] {
  return [...groupedBy(wanted, ({ metric }) => metric.name)].flatMap(([name, readers]) => {
    const byLabels = groupedBy(readers, ({ metric }) => JSON.stringify([name, labelsFor(metric)]));
    const entries = [...byLabels].flatMap(([key, [first]]) =>
      first ? { ...first, key, labels: labelsFor(first.metric) } : [],
    );
    for (const { metric, usual } of readers) {
      const read = entries.filter(({ labels = {} }) => selects(metric.selector, labels));
      const excess = Math.max(1, read.reduce((sum, entry) => sum + entry.usual, 0) / usual);
      for (const entry of read) entry.usual /= excess;
    }
    return entries.map(({ key, note, labels, usual, load }) => ({
      key,
      note,
      fields: { name, labels, value: following(name, usual, load) },
    }));
  });
}

function podEntry(metric: HpaMetric, hpa: HpaSpec, workload: WorkloadSpec, load: LoadSource): DemandEntry | null {
  const { name } = metric;
  const [replicas, labels] = [usualReplicas(hpa, workload), labelsFor(metric)];
  const { perPod, fault } = targetPerPod(metric, workload);
  if (perPod === null) return null;
  const key = podKey(workload, name, metric.container) + JSON.stringify(labels ?? {}).slice(1, -1);
  const subject = { workload: workload.id, name, container: metric.container ?? undefined, labels };
  if (name === "memory" && hpa.metrics.some((other) => other.name !== "memory")) {
    const note = `EDIT: the memory that each pod of ${workload.id} holds, whatever the load.${fault}`;
    return { key, note, fields: { ...subject, perPod: bytes(perPod * STEADY_SHARE_OF_TARGET) } };
  }
  const note = `EDIT: ${name === "cpu" ? "cores" : name}, summed over the pods of ${workload.id}, ${enoughFor(replicas)}.${fault}`;
  return { key, note, fields: { ...subject, total: following(name, perPod * replicas * USUAL_SHARE_OF_TARGET, load) } };
}

/** What one pod uses when the metric is at its target, in cores, bytes or the metric's unit; null if no pod can report it. */
function targetPerPod(metric: HpaMetric, { template }: WorkloadSpec): { perPod: number | null; fault: string } {
  const { averageMilliValue, averageUtilization } = metric.target;
  const { milliRequest, withoutRequest, lacksContainer } = new UsageReader(metric, template, []);
  if (lacksContainer) return { perPod: null, fault: "" };
  if (averageMilliValue !== null) return { perPod: averageMilliValue / 1000, fault: "" };
  const fault = withoutRequest === null ? "" : ` The HPA cannot act until ${withoutRequest} requests ${metric.name}.`;
  const guess = metric.name === "cpu" ? GUESSED_CORES : GUESSED_BYTES;
  return { perPod: ((milliRequest / 1000 || guess) * (averageUtilization ?? 100)) / 100, fault };
}
