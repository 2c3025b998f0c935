import { valueIn } from "../../engine/collections.js";
import type { KubeObject, KubeObjects } from "../../input/manifests/objects.js";
import { textIn } from "../../input/manifests/plain.js";
import { type Fields, podFields, reduced } from "../../input/manifests/pod-fields.js";
import type { Place } from "../../input/place.js";
import {
  assumedTree,
  child,
  entriesAt,
  itemsAt,
  listTree,
  mapTree,
  picked,
  textAt,
  type Tree,
  withEntries,
} from "../../input/tree/tree.js";
import { nearestName } from "../../model/names.js";
import { cronJobKeys, jobKeys } from "../schema/batch.js";
import { cronJobFields, jobFields } from "./job-fields.js";
import { isKeptWhole } from "./kinds.js";
import { type Family, newest } from "./owners.js";

/** The Deployment whose template an Argo Rollout borrows. */
export function referencedBy({ kind, body, namespace }: KubeObject, objects: KubeObjects): KubeObject | undefined {
  const borrows = kind === "Rollout" && !valueIn(body, "spec", "template", "spec");
  const name = borrows ? textIn(body, "spec", "workloadRef", "name") : undefined;
  return name === undefined
    ? undefined
    : objects.find(textIn(body, "spec", "workloadRef", "kind") ?? "Deployment", namespace, name);
}

function rolloutStrategy(strategy: Place): Tree | undefined {
  const staged = [strategy.at("canary", "steps"), strategy.at("canary", "trafficRouting"), strategy.at("blueGreen")];
  const message = "not simulated: a `rollout` event makes a plain rolling update, without this strategy's extra pods.";
  staged.find(({ tree }) => tree)?.warn(message, "Rollouts with a staged strategy");
  const canary = child(strategy.tree, "canary");
  return (
    canary && mapTree(canary.at, { rollingUpdate: mapTree(canary.at, picked(canary, ["maxSurge", "maxUnavailable"])) })
  );
}

function kindFields(object: Place, family: Family): Fields {
  const spec = object.at("spec");
  const scaled = picked(spec.tree, ["replicas", "selector", "minReadySeconds"]);
  switch (family.kind) {
    case "Job":
      return jobFields(object);
    case "CronJob":
      return cronJobFields(spec);
    case "ScaledJob": {
      const unfinished = Math.max(family.jobs.length, family.pods.length);
      return {
        ...picked(spec.at("jobTargetRef").tree, ["parallelism", "completions", "activeDeadlineSeconds"]),
        replicas: unfinished > 0 && spec.tree ? assumedTree(spec.tree.at, unfinished) : undefined,
      };
    }
    case "DaemonSet":
      return picked(spec.tree, ["selector"]);
    case "StatefulSet":
      return {
        ...scaled,
        ...picked(spec.tree, ["podManagementPolicy", "volumeClaimTemplates", "persistentVolumeClaimRetentionPolicy"]),
      };
    case "Rollout":
      return { ...scaled, strategy: rolloutStrategy(spec.at("strategy")) };
    default:
      return { ...scaled, ...picked(spec.tree, ["strategy"]) };
  }
}

function statesResources(container: Tree): boolean {
  return entriesAt(container, "resources").some(([, amounts]) => entriesAt(amounts).length > 0);
}

/** New pods will get what admission gave the running ones: injected sidecars, default requests, overhead. */
function asAdmitted(fields: Fields, pod: Tree): Fields {
  const admitted = (key: string): Tree | undefined => {
    const [own, running] = [itemsAt(fields[key]), itemsAt(pod, "spec", key)];
    const twin = (container: Tree, others: readonly Tree[]): Tree | undefined =>
      others.find((other) => textAt(other, "name") === textAt(container, "name"));
    const filled = own.map((container) =>
      container.kind === "map" && !statesResources(container)
        ? withEntries(container, { resources: child(twin(container, running), "resources") })
        : container,
    );
    // A pod that lacks one of the template's containers is from another revision.
    const isCurrent = own.every((container) => twin(container, running));
    const all = [...filled, ...running.filter((container) => isCurrent && !twin(container, own))];
    return all.length === 0 ? fields[key] : listTree(fields[key]?.at ?? pod.at, all);
  };
  return {
    ...fields,
    containers: admitted("containers"),
    initContainers: admitted("initContainers"),
    overhead: fields.overhead ?? child(pod, "spec", "overhead"),
  };
}

function warnOfInjection(template: Place): void {
  const asks = (key: string): boolean =>
    ["labels", "annotations"].some(
      (map) => !/^(false|disabled)?$/.test(textAt(template.tree, "metadata", map, key) ?? ""),
    );
  if (!["sidecar.istio.io/inject", "sidecar.istio.io/proxyCPU", "linkerd.io/inject"].some(asks)) return;
  const message = "the sidecar that a webhook would inject is not counted. Add it under containers, with its requests.";
  template.at("metadata").warn(message, "workloads with an injected sidecar");
}

const SPEC_KEYS = [
  "replicas",
  "selector",
  "template",
  "strategy",
  "minReadySeconds",
  "podManagementPolicy",
  "volumeClaimTemplates",
];

/** Other keys are skipped, but one that is nearly a key which matters would be a quiet misreading. */
function refuseNearMisses(spec: Place, kind: string): void {
  const isBatch = kind.endsWith("Job");
  const keys = isBatch ? ["template", "jobTemplate", ...jobKeys(), ...cronJobKeys()] : SPEC_KEYS;
  for (const [key] of entriesAt(spec.tree)) {
    const meant = nearestName(key, keys);
    if (meant !== null && meant !== key) spec.at(key).error(`unknown key. Did you mean "${meant}"?`, "key");
  }
}

function labelsOf(template: Place, selector: Tree | undefined): Tree | undefined {
  const labels = child(template.tree, "metadata", "labels");
  const selected = child(selector, "matchLabels");
  if (entriesAt(labels).length > 0 || !selected) return labels;
  template.warn("has no labels, which an API server refuses. It is given those of the selector.");
  return selected;
}

/** The keys of a workload whose own object is at hand. */
export function objectFields(object: KubeObject, family: Family, objects: KubeObjects): Fields {
  const spec = objects.placeOf(object).at("spec");
  const lender = referencedBy(object, objects);
  const holder =
    object.kind === "CronJob"
      ? spec.at("jobTemplate", "spec")
      : object.kind === "ScaledJob"
        ? spec.at("jobTargetRef")
        : spec;
  const lent = lender ? objects.placeOf(lender).at("spec") : holder;
  const template = isKeptWhole(object.kind, object.body) ? reduced(lent.at("template")) : lent.at("template");
  if (!child(template.tree, "spec")) {
    if (spec.at("workloadRef").tree && !lender)
      spec.at("workloadRef").error("the workload that it names is not in manifests. Add it.");
    else template.at("spec").error("missing. A workload needs the spec of its pods.");
  }
  if (!object.isLive) for (const each of new Set([spec, holder])) refuseNearMisses(each, object.kind);
  const own = kindFields(objects.placeOf(object), family);
  const selector = own.selector ?? (lender && child(lent.tree, "selector"));
  const fields = { ...podFields(template), ...own, selector, labels: labelsOf(template, selector) };
  const pod = newest(family.pods);
  if (!pod) warnOfInjection(template);
  return pod ? asAdmitted(fields, objects.placeOf(pod).tree) : fields;
}
