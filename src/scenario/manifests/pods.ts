import { valueIn } from "../../engine/collections.js";
import { DEFAULT_AGE_MS } from "../../model/nodes.js";
import type { PodTemplate } from "../../model/pod-template.js";
import type { InitialPod } from "../../model/workloads.js";
import {
  buildPodTemplate,
  BUILT_IN_PRIORITY_CLASSES,
  type PriorityClass,
  type PriorityClasses,
} from "../../input/build/pod-template.js";
import { podSpec } from "../../input/schema/pod.js";
import { integer, once } from "../../input/schema/values.js";
import { mapTree, textAt } from "../../input/tree/tree.js";
import type { KubeObject, KubeObjects } from "../../input/manifests/objects.js";
import type { Family } from "./owners.js";
import { textIn } from "../../input/manifests/plain.js";
import { podFields } from "../../input/manifests/pod-fields.js";

const priorityValue = once(() => integer());

/** A dump seldom holds PriorityClass objects, but its pods show the value of each class that is in use. */
export function importPriorityClasses(objects: KubeObjects): PriorityClasses {
  const classes = new Map<string, PriorityClass>(BUILT_IN_PRIORITY_CLASSES);
  for (const { body } of objects.ofKind("Pod")) {
    const [name, value] = [textIn(body, "spec", "priorityClassName"), valueIn(body, "spec", "priority")];
    const preempts = textIn(body, "spec", "preemptionPolicy") !== "Never";
    if (name !== undefined && typeof value === "number") classes.set(name, { value, preempts });
  }
  for (const object of objects.ofKind("PriorityClass")) {
    const place = objects.placeOf(object);
    const value = place.at("value").parse(priorityValue()) ?? 0;
    const priorityClass = { value, preempts: textAt(place.tree, "preemptionPolicy") !== "Never" };
    classes.set(object.name, priorityClass);
    if (textAt(place.tree, "globalDefault") === "true") classes.set("", priorityClass);
  }
  return classes;
}

/** Returns a function that gives a family's initial pods. Pods that are alike share one template. */
export function podImporter(objects: KubeObjects, classes: PriorityClasses): (family: Family) => InitialPod[] {
  const byNamespace = new Map<string, Map<unknown, PodTemplate | null>>();
  const build = (pod: KubeObject): PodTemplate | null => {
    const place = objects.placeOf(pod);
    const spec = place.holding(mapTree(pod.at, podFields(place))).parse(podSpec());
    return spec ? buildPodTemplate(spec, pod.namespace, classes) : null;
  };
  const templateOf = (pod: KubeObject): PodTemplate | null => {
    const templates = byNamespace.get(pod.namespace) ?? new Map<unknown, PodTemplate | null>();
    if (!templates.has(pod.body)) byNamespace.set(pod.namespace, templates.set(pod.body, build(pod)));
    return templates.get(pod.body) ?? null;
  };
  return ({ kind, pods }) =>
    pods.flatMap((pod) => {
      const { node = null, ready = false } = pod.state ?? {};
      // The DaemonSet makes its pending pods anew, and a Pod that was never applied is just a workload.
      if (node === null && (kind === "DaemonSet" || (kind === "Pod" && pod.createdEpochMs === null))) return [];
      const template = templateOf(pod);
      const ageMs = objects.ageMs(pod) ?? (node === null ? 0 : DEFAULT_AGE_MS);
      const ofRun = kind === "CronJob" && pod.owner && { job: pod.owner.name };
      return template ? { name: pod.name, template, node, ageMs, ready, ...ofRun } : [];
    });
}
