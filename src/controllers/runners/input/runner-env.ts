// Upstream: actions-runner-controller/runner/graceful-stop.sh, and the k8s hook of actions/runner-container-hooks

import { load } from "js-yaml";
import { valueIn } from "../../../engine/collections.js";
import type { KubeObject, KubeObjects } from "../../../input/manifests/objects.js";
import { keeping, listIn, textIn } from "../../../input/manifests/plain.js";
import type { Place } from "../../../input/place.js";
import {
  assumedTree,
  child,
  fromPlain,
  itemsAt,
  mapTree,
  textAt,
  type Origin,
  type Tree,
} from "../../../input/tree/tree.js";

const DEFAULT_STOP_SECONDS = 15;
const JOB_CONTAINER = "$job";

/** A Runner may state its environment beside its containers. */
function variable(pod: Tree | undefined, name: string): Tree | undefined {
  const runner = itemsAt(pod, "containers").find((container) => textAt(container, "name") === "runner");
  const entry = [...itemsAt(runner, "env"), ...itemsAt(pod, "env")].find((each) => textAt(each, "name") === name);
  return child(entry, "value");
}

/** Only the older controller's image waits for its job. */
export function gracefulStopTimeout(pod: Tree | undefined, at: Origin): Tree {
  return variable(pod, "RUNNER_GRACEFUL_STOP_TIMEOUT") ?? assumedTree(at, DEFAULT_STOP_SECONDS);
}

export function holdsHookTemplate(configMap: unknown): boolean {
  return Object.values(valueIn(configMap, "data") ?? {}).some((text) => /name: *["']?\$job\b/.test(String(text)));
}

function jobContainerOf(file: Place): unknown {
  try {
    return listIn(load(textAt(file.tree) ?? ""), "spec", "containers").find(
      (each) => textIn(each, "name") === JOB_CONTAINER,
    );
  } catch {
    return file.error("this hook template is not valid YAML. Fix it, or give workflowPod under runners.");
  }
}

/** The file that the runner is pointed at, in one of the ConfigMaps that its pod mounts. */
function hookTemplate(pod: Tree | undefined, namespace: string, objects: KubeObjects): Place | undefined {
  const name = textAt(variable(pod, "ACTIONS_RUNNER_CONTAINER_HOOK_TEMPLATE"))?.split("/").at(-1);
  const files = itemsAt(pod, "volumes").flatMap((volume) => {
    const configMap = objects.find("ConfigMap", namespace, textAt(volume, "configMap", "name") ?? "");
    return configMap ? objects.placeOf(configMap).along(["data", "*"]) : [];
  });
  // A mount may give the only file another name.
  return name === undefined
    ? undefined
    : (files.find(({ key }) => key === name) ?? (files.length === 1 ? files[0] : undefined));
}

/** Undefined unless the pool runs its jobs in pods of their own. `isSized` says that the scenario gives their size. */
export function workflowPodOf(object: KubeObject, objects: KubeObjects, isSized: boolean): Tree | undefined {
  const spec = objects.placeOf(object).at("spec");
  const pod = child(spec.tree, "template", "spec");
  const mode = textAt(pod, "containerMode") ?? textAt(spec.tree, "containerMode");
  if (mode !== "kubernetes" && !textAt(variable(pod, "ACTIONS_RUNNER_CONTAINER_HOOKS"))?.includes("k8s"))
    return undefined;
  const file = hookTemplate(pod, object.namespace, objects);
  const resources = file && valueIn(jobContainerOf(file), "resources");
  if (resources)
    return fromPlain(
      keeping(resources, (key) => key === "requests" || key === "limits"),
      file.position,
    );
  if (!isSized) {
    const message =
      "its jobs run in pods of their own, and no hook template in manifests gives their size, so they request nothing. Add that ConfigMap, or give workflowPod: { requests } under runners.";
    spec.warn(message, "runner pools whose workflow pods have no size");
  }
  return mapTree(object.at);
}
