import { amountOf, type Resources } from "../../model/resources.js";
import type { Place } from "../place.js";
import type { PodSpecInput } from "../schema/pod.js";
import { readQuantity } from "../schema/values.js";
import { entriesAt, textAt } from "../tree/tree.js";
import type { PriorityClasses } from "./pod-template.js";

interface Requirements {
  requests?: Resources;
  limits?: Resources;
}

/** `place` holds `requests` and `limits`. */
export function checkRequirements({ requests = {}, limits = {} }: Requirements, place: Place): void {
  for (const [name, limit] of Object.entries(limits)) {
    if (amountOf(requests, name) <= limit) continue;
    const written = textAt(place.tree, "limits", name);
    place
      .at("requests", name)
      .error(`must be less than or equal to its limit, ${written}. Lower it or raise the limit.`);
  }
  for (const key of ["requests", "limits"]) {
    for (const [name, amount] of entriesAt(place.tree, key)) {
      if (!name.includes("/") || name.includes("kubernetes.io/") || Number.isInteger(readQuantity(textAt(amount)) ?? 0))
        continue;
      place.at(key, name).error("must be an integer: an extended resource is given out whole.");
    }
    const memory = textAt(place.tree, key, "memory");
    if (!memory?.endsWith("m") || memory.length > 6) continue;
    place.at(key, "memory").warn(`${memory} is thousandths of a byte. Did you mean ${memory.slice(0, -1)}Mi?`);
  }
}

function checkContainers(spec: PodSpecInput, place: Place): void {
  const names = new Set<string>();
  for (const key of ["containers", "initContainers"] as const) {
    spec[key]?.forEach(({ name, resources }, index) => {
      if (names.has(name)) place.at(key, index).error("another container of the pod has this name. Rename one.");
      names.add(name);
      if (resources) checkRequirements(resources, place.at(key, index, "resources"));
    });
  }
}

function warnOfUnsimulated(spec: PodSpecInput, place: Place, classes: PriorityClasses): void {
  const { resourceClaims = [], schedulerName, priorityClassName, priority } = spec;
  if (resourceClaims.length > 0) {
    const message = "resource claims are not simulated, so the pods fit on nodes that lack the device.";
    place.at("resourceClaims").warn(message, "workloads with resource claims");
  }
  if (schedulerName && schedulerName !== "default-scheduler") {
    const message = `"${schedulerName}" is not simulated; the default scheduler places these pods.`;
    place.at("schedulerName").warn(message, "workloads with another scheduler");
  }
  if (spec.nodeName) {
    const message = "not simulated, so the scheduler places these pods. Use a nodeSelector on kubernetes.io/hostname.";
    place.at("nodeName").warn(message, "workloads with a nodeName");
  }
  if (spec.runtimeClassName && !spec.overhead) {
    const message = "a RuntimeClass's overhead and node selector are not applied. State them here, if it has any.";
    place.at("runtimeClassName").warn(message, "workloads with a RuntimeClass");
  }
  if (priorityClassName && priority === undefined && !classes.has(priorityClassName)) {
    const message = `the PriorityClass "${priorityClassName}" is not in manifests, so the priority is 0. Add it, or give priority.`;
    place.at("priorityClassName").warn(message, "workloads whose PriorityClass is missing");
  }
}

/** What the API server would refuse in a pod's spec, and what in it could change a decision but is not simulated. */
export function checkPodSpec(spec: PodSpecInput, place: Place, classes: PriorityClasses): void {
  checkContainers(spec, place);
  warnOfUnsimulated(spec, place, classes);
}
