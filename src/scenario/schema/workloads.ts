import * as z from "zod";
import { gatherInputs } from "../../controllers/inputs.js";
import { claimTemplate } from "../../input/schema/claims.js";
import { podOwnerFields } from "../../input/schema/pod.js";
import { anySelector } from "../../input/schema/selectors.js";
import { countOrSeries } from "../../input/schema/series.js";
import { inert, labels, list, object, optional } from "../../input/schema/structures.js";
import { count, countOrPercent, duration, once, oneOf, type Parsed } from "../../input/schema/values.js";
import { cronJobFields, jobFields } from "./batch.js";

const strategy = once(() =>
  object({
    type: optional(oneOf("RollingUpdate", "Recreate"), "Default: RollingUpdate."),
    rollingUpdate: optional(
      object({
        maxSurge: optional(countOrPercent(), "Pods above the wanted count. Default: 25%."),
        maxUnavailable: optional(countOrPercent(), "Pods below the wanted count. Default: 25%."),
        ...inert("partition"),
      }),
      "The pace of a rolling update.",
    ),
  }),
);

const claimRetention = once(() =>
  object({
    whenScaled: optional(
      oneOf("Retain", "Delete"),
      "Whether a pod that is scaled in takes its claims with it. Default: Retain.",
    ),
    ...inert("whenDeleted"),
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

/** The keys under which a workload holds its autoscaler. */
export const scalerFields = once(() => gatherInputs((input) => input.workloadFields?.()));

/** Each controller parses its own keys again, so they add nothing to a workload's type. */
function noTypes(fields: z.ZodRawShape): Record<never, never> {
  return fields;
}

export const workload = once(() =>
  object(
    {
      ...podOwnerFields(),
      kind: optional(
        oneOf("Deployment", "StatefulSet", "DaemonSet", "Job", "CronJob", "ScaledJob", "Pod"),
        "Default: Deployment.",
      ),
      replicas: optional(countOrSeries(), "A count, or a series where there is no HPA. Default: 1, or what fits."),
      labels: optional(labels(), "Labels of its pods. Default: app: NAME."),
      selector: optional(anySelector(), "Picks its pods. Default: their labels."),
      strategy: optional(strategy(), "As on a Deployment."),
      minReadySeconds: optional(count(), "How long a new pod must be ready before a rollout goes on."),
      podManagementPolicy: optional(oneOf("OrderedReady", "Parallel"), "As on a StatefulSet."),
      volumeClaimTemplates: optional(list(claimTemplate()), "As on a StatefulSet. Each pod stays in its claim's zone."),
      persistentVolumeClaimRetentionPolicy: optional(claimRetention(), "As on a StatefulSet."),
      ...jobFields(),
      ...cronJobFields(),
      runTime: optional(
        duration(),
        "A Job's pods finish this long after they are bound; a ScaledJob's, after they get work. Default: never.",
      ),
      ...noTypes(scalerFields()),
      pdb: optional(pdb(), "A PodDisruptionBudget over its pods."),
      annotate: optional(labels(), 'Annotations to put on all of its pods, those of a dump too. "-" removes one.'),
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
