// Upstream: actions-runner-controller, controllers/actions.summerwind.net/runner_controller.go
import { podFields, reduced, type Fields } from "../../../input/manifests/pod-fields.js";
import type { Place } from "../../../input/place.js";
import { readQuantity } from "../../../input/schema/values.js";
import {
  child,
  entriesAt,
  fromPlain,
  itemsAt,
  listTree,
  mapTree,
  textAt,
  withEntries,
  type Origin,
  type Tree,
} from "../../../input/tree/tree.js";

function named(name: string, entries: readonly Tree[]): Tree | undefined {
  return entries.find((entry) => textAt(entry, "name") === name);
}

/** `config` is the part of the spec that a Runner and a RunnerSet share. */
function hasDockerSidecar(config: Tree | undefined): boolean {
  return (
    textAt(config, "containerMode") !== "kubernetes" &&
    textAt(config, "dockerEnabled") !== "false" &&
    textAt(config, "dockerdWithinRunnerContainer") !== "true"
  );
}

/** The containers that the controller adds where they are not listed. */
function withOwnContainers(listed: readonly Tree[], config: Tree | undefined, at: Origin): Tree[] {
  const missing = (name: string): Tree[] => (named(name, listed) ? [] : [fromPlain({ name }, at)]);
  const dropped = textAt(config, "containerMode") === "kubernetes" ? named("docker", listed) : undefined;
  return [
    ...missing("runner"),
    ...listed.filter((container) => container !== dropped),
    ...(hasDockerSidecar(config) ? missing("docker") : []),
  ];
}

/** The runner's scratch space is local storage, which keeps Cluster Autoscaler from draining its node. */
function withOwnVolumes(volumes: Tree | undefined, config: Tree | undefined, at: Origin): Tree | undefined {
  if (volumes && volumes.kind !== "list") return volumes;
  const medium = textAt(config, "volumeStorageMedium");
  const own = [
    ...(readQuantity(textAt(config, "volumeSizeLimit")) === 0 ? [] : [{ name: "runner", emptyDir: { medium } }]),
    ...(hasDockerSidecar(config) ? [{ name: "work", emptyDir: {} }] : []),
  ].filter(({ name }) => !named(name, itemsAt(volumes)));
  return listTree(volumes?.at ?? at, [...itemsAt(volumes), ...own.map((volume) => fromPlain(volume, at))]);
}

/** Requests and limits each fall back on their own. */
function withResources(container: Tree, fallback: Tree | undefined): Tree {
  const stated = child(container, "resources");
  if (!fallback || container.kind !== "map" || (stated && stated.kind !== "map")) return container;
  if (!stated) return withEntries(container, { resources: fallback });
  const unset = ["requests", "limits"].filter((key) => entriesAt(stated, key).length === 0);
  const resources = withEntries(stated, Object.fromEntries(unset.map((key) => [key, child(fallback, key)])));
  return withEntries(container, { resources });
}

/** A RunnerDeployment's template describes a Runner, from which the controller makes the pod. */
export function runnerDeploymentPod(spec: Place, at: Origin): Fields {
  const runner = child(spec.tree, "template", "spec");
  const fields = podFields(reduced(spec.at("template")), "podLabels");
  const sidecars = spec.holding(mapTree(at, { spec: mapTree(at, { containers: child(runner, "sidecarContainers") }) }));
  const listed = itemsAt(fields.containers);
  const fallbacks = new Map([["runner", fields.resources]]);
  // A docker container that is added to a list without one gets no resources.
  if (listed.length === 0 || named("docker", listed))
    fallbacks.set("docker", child(runner, "dockerdContainerResources"));
  const containers = [
    ...withOwnContainers(listed, runner, at).map((each) =>
      withResources(each, fallbacks.get(textAt(each, "name") ?? "")),
    ),
    ...itemsAt(reduced(sidecars).tree, "spec", "containers"),
  ];
  const volumes = withOwnVolumes(fields.volumes, runner, at);
  return { ...fields, resources: undefined, containers: listTree(at, containers), volumes };
}

export function runnerSetPod(spec: Place, at: Origin): Fields {
  const fields = podFields(reduced(spec.at("template")), "podLabels");
  const containers = withOwnContainers(itemsAt(fields.containers), spec.tree, at);
  return { ...fields, containers: listTree(at, containers), volumes: withOwnVolumes(fields.volumes, spec.tree, at) };
}
