import type { HpaSpec } from "../../controllers/hpa/model/spec.js";
import type { Labels } from "../../model/labels.js";
import type { HpaMetric } from "../../model/metrics-api.js";
import type { Scenario } from "../../model/scenario.js";
import { readSeries } from "../../model/series-reader.js";
import type { WorkloadSpec } from "../../model/workloads.js";
import { bytes, counted } from "../../wording/numbers.js";
import { UsageReader } from "../../world/demand/usage-reader.js";
import type { LoadSource } from "./load-source.js";
import { comment, flow, significant } from "./yaml-lines.js";

/** Within the HPA's tolerance, so that an ordinary day neither adds pods nor removes any. */
const USUAL_SHARE_OF_TARGET = 0.95;
/** Low enough that memory does not hold up a scale-down. */
const STEADY_SHARE_OF_TARGET = 0.25;
const GUESSED_CORES = 0.1;
const GUESSED_BYTES = 2 ** 27;

interface Entry {
  /** Two HPAs, or two metrics of one, may read the same entry. */
  key: string;
  note: string;
  fields: Parameters<typeof flow>[0];
}

/** The entries under `metrics`: one for each metric that an HPA reads. `measured` is whose cpu the load describes. */
export function demandLines(scenario: Scenario, load: LoadSource, measured: WorkloadSpec | null): string[] {
  const workloads = new Map(scenario.workloads.map((workload) => [workload.id, workload]));
  const entries = scenario.hpas.flatMap((hpa) => {
    const workload = workloads.get(hpa.target);
    return workload ? hpa.metrics.flatMap((metric) => guessEntry(metric, hpa, workload, load) ?? []) : [];
  });
  if (measured && load.cpu) {
    const { note, ...line } = load.cpu;
    const fields = { workload: measured.id, name: "cpu", total: { use: load.name, ...line } };
    entries.unshift({ key: podKey(measured, "cpu", null), note: `${measured.id}: ${note}`, fields });
  }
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

function guessEntry(metric: HpaMetric, hpa: HpaSpec, workload: WorkloadSpec, load: LoadSource): Entry | null {
  const { type, name, target } = metric;
  const replicas = usualReplicas(hpa, workload);
  const enough = `enough for ${counted(replicas, "pod")} on an ordinary day`;
  const following = (atTarget: number): { use: string; scale: number | string } => {
    const scale = (atTarget * USUAL_SHARE_OF_TARGET) / load.usual;
    return { use: load.name, scale: name === "memory" && scale >= 1024 ? bytes(scale) : significant(scale) };
  };
  const labels = labelsFor(metric);
  if (type === "Object" || type === "External") {
    const perPod = target.averageMilliValue !== null;
    const atTarget = (perPod ? (target.averageMilliValue ?? 0) * replicas : (target.milliValue ?? 0)) / 1000;
    const level = perPod ? enough : "just under its target on an ordinary day";
    const note = `EDIT: ${name}, ${level}. More pods do not lower it; if it is a backlog, use queue instead of value.`;
    return { key: JSON.stringify([name, labels]), note, fields: { name, labels, value: following(atTarget) } };
  }
  const { perPod, fault } = targetPerPod(metric, workload);
  if (perPod === null) return null;
  const key = podKey(workload, name, metric.container) + JSON.stringify(labels ?? {}).slice(1, -1);
  const subject = { workload: workload.id, name, container: metric.container ?? undefined, labels };
  if (name === "memory" && hpa.metrics.some((other) => other.name !== "memory")) {
    const note = `EDIT: the memory that each pod of ${workload.id} holds, whatever the load.${fault}`;
    return { key, note, fields: { ...subject, perPod: bytes(perPod * STEADY_SHARE_OF_TARGET) } };
  }
  const note = `EDIT: ${name === "cpu" ? "cores" : name}, summed over the pods of ${workload.id}, ${enough}.${fault}`;
  return { key, note, fields: { ...subject, total: following(perPod * replicas) } };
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
