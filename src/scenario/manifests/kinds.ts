import { ALL_INPUTS } from "../../controllers/inputs.js";
import { valueIn } from "../../engine/collections.js";
import type { KindRule } from "../../input/controller-input.js";
import { listIn, textIn } from "../../input/manifests/plain.js";
import { UNSIMULATED_KINDS } from "../../input/manifests/unsimulated-kinds.js";
import { nearestName } from "../../model/names.js";

const APPS = { groups: ["apps", "extensions", "apps.kruise.io"] };

/** Two controllers may each read some objects of one kind. */
function controllerKinds(): Record<string, KindRule> {
  const rules: Record<string, KindRule> = {};
  for (const [kind, rule] of ALL_INPUTS.flatMap(({ kinds = {} }) => Object.entries(kinds))) {
    const other = rules[kind];
    rules[kind] = other
      ? { ...rule, matters: (object) => [other, rule].some((each) => each.matters?.(object) ?? true) }
      : rule;
  }
  return rules;
}

/** The kinds that are read. */
export const KINDS: ReadonlyMap<string, KindRule> = new Map(
  Object.entries<KindRule>({
    Deployment: APPS,
    StatefulSet: APPS,
    DaemonSet: APPS,
    ReplicaSet: APPS,
    Job: { groups: ["batch"] },
    CronJob: { groups: ["batch"] },
    Rollout: { groups: ["argoproj.io"] },
    PodDisruptionBudget: { groups: ["policy"] },
    PriorityClass: { groups: ["scheduling.k8s.io"], isClusterWide: true },
    Pod: { groups: [] },
    Node: { groups: [], isClusterWide: true },
    ClusterConfig: { groups: ["eksctl.io"], isClusterWide: true },
    LimitRange: { groups: [] },
    ResourceQuota: { groups: [] },
    PersistentVolume: { groups: [], isClusterWide: true },
    PersistentVolumeClaim: { groups: [] },
    StorageClass: { groups: ["storage.k8s.io"], isClusterWide: true },
    Kustomization: { groups: ["kustomize.config.k8s.io"], matters: changesObjects },
    ...controllerKinds(),
  }),
);

/** Whether a controller needs more of the object's pod template than scheduling does. */
export function isKeptWhole(kind: string, object: unknown): boolean {
  return ALL_INPUTS.some((input) => input.keepsWhole?.(kind, object));
}

/** An object with no kind, by its shape. */
export function guessKind(value: unknown, file: string): string | undefined {
  if (/(^|[\\/])kustomization\.ya?ml$/.test(file)) return "Kustomization";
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
  const included = [...listIn(kustomization, "resources"), ...listIn(kustomization, "bases")];
  return (
    [...keys, "components", "replacements", "helmCharts"].some((key) => valueIn(kustomization, key)) ||
    included.some((path) => /^\.\.\/|:\/\/|^github\.com\//.test(String(path)))
  );
}

/** An unquoted Off is YAML's false. */
function onlyRecommends(autoscaler: unknown): boolean {
  const mode = valueIn(autoscaler, "spec", "updatePolicy", "updateMode");
  return mode === "Off" || mode === false;
}

function groupOf(value: unknown): string | undefined {
  return /^(.+)\//.exec(textIn(value, "apiVersion") ?? "")?.[1];
}

export function bearsOnScaling(kind: string, value: unknown): boolean {
  if (kind === "VerticalPodAutoscaler") return !onlyRecommends(value);
  if (UNSIMULATED_KINDS.has(kind)) return true;
  const group = groupOf(value);
  const rule = KINDS.get(kind);
  if (!rule || (group !== undefined && group.includes(".") && !rule.groups.includes(group))) return false;
  return rule.matters?.(value) ?? true;
}

/** The kind that is read and that this one, in the same API group, is a misspelling of. */
export function kindMeant(kind: string, value: unknown): string | undefined {
  if (KINDS.has(kind) || UNSIMULATED_KINDS.has(kind)) return undefined;
  const group = groupOf(value);
  const peers = [...KINDS].filter(([, { groups }]) =>
    group === undefined ? groups.length === 0 : groups.includes(group),
  );
  return (
    nearestName(
      kind.normalize("NFKC"),
      peers.map(([known]) => known),
    ) ?? undefined
  );
}
