import type { MetricSpec, PodMetricSpec } from "../../model/metrics.js";
import { runningContainers } from "../../model/pod-template.js";
import type { Series } from "../../model/series.js";
import type { WorkloadSpec } from "../../model/workloads.js";
import { entriesOf, given, refersTo, refuseKeys, type Context, type Entry } from "../../input/build/context.js";
import { metric, type MetricInput } from "../schema/metrics.js";
import { buildQueue } from "./queues.js";

const POD_KEYS = ["total", "perPod", "warmup", "missingPods", "servingPods"] as const;

function buildPodMetric({ id, input, place }: Entry<MetricInput>, workload: string, context: Context): PodMetricSpec {
  const { name, container = null, labels = {}, warmup, capacity = null } = input;
  refuseKeys(given(input, "target", "activation", "partitions"), place, "applies only beside value or queue.");
  if (given(input, ...POD_KEYS).length === 0) {
    const fix = "Give total (shared among the ready pods) or perPod; for a trigger, value or queue.";
    place.error(`says nothing of the load. ${fix}`);
  }
  if (input.total === undefined)
    refuseKeys(given(input, "servingPods"), place, "says who shares total. Give total too.");
  const series = (key: "total" | "perPod" | "missingPods" | "servingPods"): Series | null =>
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
    servingPods: series("servingPods"),
    capacity,
  };
}

function buildOutsideMetric(
  entry: Entry<MetricInput>,
  context: Context,
  workloads: ReadonlyMap<string, WorkloadSpec>,
): MetricSpec {
  const { id, input, place } = entry;
  const { name, labels = {}, value = 0, queue, target = null, activation = null, partitions = null } = input;
  const reader = input.workload ?? null;
  const misplaced = given(input, ...POD_KEYS, "container", "capacity");
  const fix =
    reader === null ? "Add workload, or use value for an External metric." : "It cannot stand beside value or queue.";
  refuseKeys(misplaced, place, `describes a workload's pods. ${fix}`);
  if (misplaced.length === 0 && given(input, "value", "queue").length !== 1) {
    place.error(
      `a metric ${reader === null ? "without a workload" : "for a trigger"} needs exactly one of value and queue.`,
    );
  }
  if (reader !== null && (name === "cpu" || name === "memory")) {
    const why = "is for External and Object metrics and for triggers. For the pods' usage, give total or perPod.";
    refuseKeys(given(input, "value", "queue"), place, why);
  }
  if (target === 0) place.at("target").error("must be above 0.");
  const shared = { id, name, labels, reader, target, activation, partitions };
  if (!queue) return { kind: "value", ...shared, value: context.series(value, place.at("value")) };
  return {
    kind: "queue",
    ...shared,
    ...buildQueue({ workload: input.workload, ...queue }, place.at("queue"), context, workloads),
  };
}

export function buildMetrics(context: Context, workloads: readonly WorkloadSpec[]): MetricSpec[] {
  const byId = new Map(workloads.map((workload) => [workload.id, workload]));
  return entriesOf(context.root.at("metrics"), metric).map((entry) => {
    const { workload, container } = entry.input;
    if (workload !== undefined) refersTo("workload", workload, context.ids("workloads"), entry.place.at("workload"));
    if (workload === undefined || given(entry.input, "value", "queue").length > 0)
      return buildOutsideMetric(entry, context, byId);
    const owner = byId.get(workload);
    if (owner && container !== undefined) {
      const templates = new Set([owner, ...owner.initialPods].map(({ template }) => template));
      const names = new Set([...templates].flatMap(runningContainers).map(({ name }) => name));
      refersTo("running container", container, names, entry.place.at("container"));
    }
    return buildPodMetric(entry, workload, context);
  });
}
