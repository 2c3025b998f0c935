import * as z from "zod";
import { isRecord } from "../../engine/collections.js";
import { hpa } from "./hpa.js";
import { podOwnerFields } from "./pod.js";
import { anySelector } from "./selectors.js";
import { series, type SeriesInput } from "./series.js";
import { checkedBy, labels, object, optional, passedOver } from "./structures.js";
import { count, countOrPercent, duration, once, oneOf, type Parsed } from "./values.js";

/** A written count is whole; only a series is rounded. */
export const countOrSeries = once(() =>
  checkedBy<SeriesInput>(
    () => z.union([count(), series()]),
    (value, parse) => (isRecord(value) ? parse(series(), value) : parse(count(), value)),
  ),
);

const strategy = once(() =>
  object({
    type: optional(oneOf("RollingUpdate", "Recreate"), "Default: RollingUpdate."),
    rollingUpdate: optional(
      object({
        maxSurge: optional(countOrPercent(), "Pods above the wanted count. Default: 25%."),
        maxUnavailable: optional(countOrPercent(), "Pods below the wanted count. Default: 25%."),
        ...passedOver("partition"),
      }),
      "The pace of a rolling update.",
    ),
  }),
);

export const pdb = once(() =>
  object({
    minAvailable: optional(countOrPercent(), "Pods that must stay ready."),
    maxUnavailable: optional(countOrPercent(), "Pods that may be unready."),
    unhealthyPodEvictionPolicy: optional(oneOf("IfHealthyBudget", "AlwaysAllow"), "When unready pods may be evicted."),
    selector: optional(anySelector(), "The pods that it covers. Default: the workload's."),
  }),
);

function belongsUnder(parent: string, ...keys: string[]): Record<string, string> {
  return Object.fromEntries(keys.map((key) => [key, `It belongs under "${parent}": indent it there.`]));
}

export const workload = once(() =>
  object(
    {
      ...podOwnerFields(),
      kind: optional(oneOf("Deployment", "StatefulSet", "DaemonSet", "Job", "Pod"), "Default: Deployment."),
      replicas: optional(countOrSeries(), "A count, or a series where there is no HPA. Default: 1, or what fits."),
      labels: optional(labels(), "Labels of its pods. Default: app: NAME."),
      selector: optional(anySelector(), "Picks its pods. Default: their labels."),
      strategy: optional(strategy(), "As on a Deployment."),
      minReadySeconds: optional(count(), "How long a new pod must be ready before a rollout goes on."),
      podManagementPolicy: optional(oneOf("OrderedReady", "Parallel"), "As on a StatefulSet."),
      runTime: optional(duration(), "A Job's pods finish this long after they are bound. Default: never."),
      hpa: optional(hpa(), "An autoscaling/v2 HorizontalPodAutoscaler's spec, without scaleTargetRef."),
      pdb: optional(pdb(), "A PodDisruptionBudget over its pods."),
    },
    {
      ...belongsUnder("hpa", "minReplicas", "maxReplicas", "behavior"),
      ...belongsUnder("pdb", "minAvailable", "maxUnavailable"),
      ...belongsUnder("requests", "cpu", "memory"),
      metrics: "What the HPA watches belongs under hpa, and the load under the top-level metrics.",
    },
  ),
);

export type WorkloadInput = Parsed<typeof workload>;
export type PdbInput = Parsed<typeof pdb>;
