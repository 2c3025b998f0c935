import { countOrSeries, series } from "../../input/schema/series.js";
import { labels, object, optional, required } from "../../input/schema/structures.js";
import { duration, name, once, quantity, type Parsed } from "../../input/schema/values.js";

export const metric = once(() =>
  object({
    id: optional(name(), "Default: WORKLOAD:NAME or NAME, then its container or label values after more colons."),
    name: required(name(), "cpu, memory, or the name under which an HPA reads it."),
    workload: optional(name(), "The workload whose pods it describes. Without one it feeds External and Object."),
    container: optional(name(), "Whose usage this is. Default: the first container."),
    labels: optional(labels(), "What an HPA's selector matches. Matching entries are summed."),
    total: optional(series(), "The whole workload's demand, shared evenly among its ready pods."),
    perPod: optional(series(), "Added on every running pod, ready or not."),
    warmup: optional(
      object({
        extra: required(quantity(), "The amount added."),
        for: required(duration(), "How long it lasts."),
      }),
      "Added on a pod for a while after it is bound.",
    ),
    missingPods: optional(countOrSeries(), "That many of the newest ready pods report nothing."),
    capacity: optional(quantity(), "The most of `total` that one pod can serve. Default: its cpu limit, if any."),
    value: optional(series(), "The value of an External or Object metric."),
    queue: optional(
      object({
        arrivals: required(series(), "Items that arrive each second."),
        workload: required(name(), "The workload whose ready pods drain it."),
        perPod: required(quantity(), "Items that one pod takes each second."),
      }),
      "Makes the value a backlog.",
    ),
  }),
);

export type MetricInput = Parsed<typeof metric>;
