import type { MetricSpec, PodMetricSpec } from "../../model/metrics.js";
import { runningContainers } from "../../model/pod-template.js";
import type { Series } from "../../model/series.js";
import type { WorkloadSpec } from "../../model/workloads.js";
import { metric, type MetricInput } from "../schema/metrics.js";
import { entriesOf, given, refersTo, refuseKeys, type Context, type Entry } from "../../input/build/context.js";

const POD_KEYS = ["total", "perPod", "warmup", "missingPods"] as const;

function buildPodMetric({ id, input, place }: Entry<MetricInput>, workload: string, context: Context): PodMetricSpec {
  const { name, container = null, labels = {}, warmup, capacity = null } = input;
  refersTo("workload", workload, context.ids("workloads"), place.at("workload"));
  const why = "is for External and Object metrics, which have no workload. Remove workload, or use total or perPod.";
  const misplaced = given(input, "value", "queue");
  refuseKeys(misplaced, place, why);
  if (misplaced.length === 0 && given(input, ...POD_KEYS).length === 0) {
    place.error("says nothing of the load. Give total (shared among the ready pods) or perPod.");
  }
  const series = (key: "total" | "perPod" | "missingPods"): Series | null =>
    input[key] === undefined ? null : context.series(input[key], place.at(key));
  return {
    kind: "pods",
    id,
    name,
    workload,
    container,
    labels,
    total: series("total"),
    perPod: series("perPod"),
    warmup: warmup ? { extra: warmup.extra, forMs: warmup.for } : null,
    missingPods: series("missingPods"),
    capacity,
  };
}

function buildOutsideMetric({ id, input, place }: Entry<MetricInput>, context: Context): MetricSpec {
  const { name, labels = {}, value = 0, queue } = input;
  const misplaced = given(input, ...POD_KEYS, "container", "capacity");
  refuseKeys(misplaced, place, "describes a workload's pods. Add workload, or use value for an External metric.");
  if (misplaced.length === 0 && given(input, "value", "queue").length !== 1) {
    place.error("a metric without a workload needs exactly one of value and queue.");
  }
  if (!queue) return { kind: "value", id, name, labels, value: context.series(value, place.at("value")) };
  refersTo("workload", queue.workload, context.ids("workloads"), place.at("queue", "workload"));
  const arrivals = context.series(queue.arrivals, place.at("queue", "arrivals"));
  return { kind: "queue", id, name, labels, arrivals, workload: queue.workload, perPod: queue.perPod };
}

export function buildMetrics(context: Context, workloads: readonly WorkloadSpec[]): MetricSpec[] {
  const byId = new Map(workloads.map((workload) => [workload.id, workload]));
  return entriesOf(context.root.at("metrics"), metric).map((entry) => {
    const { workload, container } = entry.input;
    if (workload === undefined) return buildOutsideMetric(entry, context);
    const owner = byId.get(workload);
    if (owner && container !== undefined) {
      const templates = new Set([owner, ...owner.initialPods].map(({ template }) => template));
      const names = new Set([...templates].flatMap(runningContainers).map(({ name }) => name));
      refersTo("running container", container, names, entry.place.at("container"));
    }
    return buildPodMetric(entry, workload, context);
  });
}
