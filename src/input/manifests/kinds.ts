import { valueIn } from "../../engine/collections.js";
import { nearestName } from "../../model/names.js";
import { textIn } from "./plain.js";

const APPS = ["apps", "extensions", "apps.kruise.io"];
const ARC = ["actions.summerwind.dev"];

/** The kinds that are read, each with its API groups: other projects have a Node and a Job of their own. */
const GROUPS = new Map(
  Object.entries({
    ...{
      Deployment: APPS,
      StatefulSet: APPS,
      DaemonSet: APPS,
      ReplicaSet: APPS,
      Job: ["batch"],
      Rollout: ["argoproj.io"],
    },
    ...{
      HorizontalPodAutoscaler: ["autoscaling"],
      PodDisruptionBudget: ["policy"],
      PriorityClass: ["scheduling.k8s.io"],
    },
    ...{ Pod: [], Node: [], ConfigMap: [], ClusterConfig: ["eksctl.io"], LimitRange: [], ResourceQuota: [] },
    ...{
      RunnerDeployment: ARC,
      RunnerSet: ARC,
      HorizontalRunnerAutoscaler: ARC,
      AutoscalingRunnerSet: ["actions.github.com"],
    },
    Kustomization: ["kustomize.config.k8s.io"],
  }).map(([kind, groups]): [string, readonly string[]] => [kind, groups]),
);

/** Kinds that change scaling and are not simulated, each with what it does. */
export const UNSIMULATED_KINDS = new Map([
  ["ScaledObject", "scales a workload through KEDA"],
  ["ScaledJob", "starts Jobs through KEDA"],
  ["NodePool", "lets Karpenter add and remove nodes"],
  ["Provisioner", "lets Karpenter add and remove nodes"],
  ["VerticalPodAutoscaler", "changes pods' requests"],
  ["CronJob", "starts Jobs on a schedule"],
]);

/** Kinds that are not simulated either, but matter only sometimes. */
export const DOUBTFUL_KINDS = new Map([
  ["LimitRange", "the default requests and limits that it gives are not applied. State them on the containers."],
  ["ResourceQuota", "quotas are not simulated, so it holds no pod back."],
  ["Kustomization", 'its changes are not applied. Pipe `kustomize build` into a manifests entry of "-" instead.'],
]);

const PRIORITY_CONFIG_MAP = "cluster-autoscaler-priority-expander";

/** An object with no kind, by its shape. */
export function guessKind(value: unknown): string | undefined {
  if (valueIn(value, "metadata", "name") === undefined) return undefined;
  if (valueIn(value, "spec", "scaleTargetRef") && valueIn(value, "spec", "maxReplicas"))
    return "HorizontalPodAutoscaler";
  if (!valueIn(value, "spec", "template", "spec", "containers") || !valueIn(value, "spec", "selector"))
    return undefined;
  return valueIn(value, "spec", "serviceName") ? "StatefulSet" : "Deployment";
}

function changesObjects(kustomization: unknown): boolean {
  const keys = [
    "patches",
    "patchesStrategicMerge",
    "patchesJson6902",
    "replicas",
    "namespace",
    "namePrefix",
    "nameSuffix",
  ];
  return [...keys, "components", "replacements", "helmCharts"].some((key) => valueIn(kustomization, key));
}

function groupOf(value: unknown): string | undefined {
  return /^(.+)\//.exec(textIn(value, "apiVersion") ?? "")?.[1];
}

export function bearsOnScaling(kind: string, value: unknown): boolean {
  if (UNSIMULATED_KINDS.has(kind)) return true;
  const group = groupOf(value);
  const groups = GROUPS.get(kind);
  if (!groups || (group !== undefined && group.includes(".") && !groups.includes(group))) return false;
  if (kind === "ConfigMap") return textIn(value, "metadata", "name") === PRIORITY_CONFIG_MAP;
  return kind !== "Kustomization" || changesObjects(value);
}

/** The kind that is read and that this one, in the same API group, is a misspelling of. */
export function kindMeant(kind: string, value: unknown): string | undefined {
  if (GROUPS.has(kind) || UNSIMULATED_KINDS.has(kind)) return undefined;
  const group = groupOf(value);
  const peers = [...GROUPS].filter(([, groups]) =>
    group === undefined ? groups.length === 0 : groups.includes(group),
  );
  return (
    nearestName(
      kind.normalize("NFKC"),
      peers.map(([known]) => known),
    ) ?? undefined
  );
}
