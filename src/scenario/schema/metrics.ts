import { countOrSeries, series } from "../../input/schema/series.js";
import { labels, mapOf, object, optional, required } from "../../input/schema/structures.js";
import {
  boolean,
  count,
  duration,
  integer,
  name,
  once,
  quantity,
  signedQuantity,
  type Parsed,
} from "../../input/schema/values.js";

export const metric = once(() =>
  object({
    id: optional(name(), "Default: WORKLOAD:NAME or NAME, then its container or label values after more colons."),
    name: required(name(), "cpu, memory, or the name under which an HPA or a trigger reads it."),
    workload: optional(
      name(),
      "Whose pods it describes, or whose triggers read it. Without one it feeds External and Object.",
    ),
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
    servingPods: optional(countOrSeries(), "At most this many of the oldest ready pods share `total`. Default: all."),
    capacity: optional(quantity(), "The most of `total` that one pod can serve. Default: its cpu limit, if any."),
    value: optional(series(), "The value of an External or Object metric, or of a trigger."),
    target: optional(quantity(), "A trigger's target, where its manifest does not say."),
    activation: optional(signedQuantity(), "A trigger's activation threshold, where its manifest does not say."),
    partitions: optional(
      integer(1),
      "At most this many pods drain it, and scalers such as kafka cap their value by it.",
    ),
    queue: optional(
      object({
        arrivals: optional(series(), "Messages that arrive each second. Default: 0."),
        bursts: optional(mapOf(count), "By time, messages that arrive at once. At 0s it is the first backlog."),
        workload: optional(name(), "The workload that takes the messages. Default: the entry's."),
        perPod: optional(quantity(), "Messages that one ready pod takes each second."),
        perJob: optional(integer(1), "For a ScaledJob: the most messages that one job takes. Default: 1."),
        countInFlight: optional(
          boolean(),
          "For a ScaledJob: triggers count what jobs hold too. Default: the scaler's way.",
        ),
      }),
      "Makes the value a backlog.",
    ),
  }),
);

export type MetricInput = Parsed<typeof metric>;
