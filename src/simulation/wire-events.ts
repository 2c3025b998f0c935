import { endOf } from "../model/events.js";
import { settingChanged } from "../model/recorder.js";
import type { Node } from "../state/node.js";
import { struckNodes } from "../world/cloud/node-choice.js";
import { DrainEvents } from "../world/eviction/drain-event.js";
import { BatchWorkload } from "../world/workloads/batch-workload.js";
import { Deployment } from "../world/workloads/deployment.js";
import type { World } from "../world/world.js";

function wireFaults(world: World): void {
  const { onEvent, recorder, cloud, cluster } = world;
  const fault = { controller: "event", action: "fault" } as const;
  onEvent("nodeFailure", (event) =>
    struckNodes(cluster.nodes, event, recorder).forEach((node) => world.nodes.fail(node, event.forMs)),
  );
  onEvent("nodeLoss", (event) => struckNodes(cluster.nodes, event, recorder).forEach((node) => cloud.lose(node)));
  onEvent("provisioningFailure", (event) => {
    cloud.groups.get(event.group)?.failProvisioning(event.mode, event.forMs);
    const details = { mode: event.mode, untilMs: endOf(event) };
    recorder.record({ ...fault, subject: `nodeGroups.${event.group}`, reason: "ProvisioningFailure", details });
  });
  onEvent("readinessFailure", (event) => {
    const active = world.workloads.get(event.workload)?.listPods() ?? [];
    const struck = active.filter(({ ready }) => ready).slice(0, event.count ?? Infinity);
    const details = { pods: struck.length, untilMs: endOf(event) };
    recorder.record({ ...fault, subject: `workloads.${event.workload}`, reason: "ReadinessFailure", details });
    for (const pod of struck) world.pods.failReadiness(pod, event.forMs);
  });
  onEvent("scaleApiFailure", (event) => {
    const details = { verb: event.verb, untilMs: endOf(event) };
    recorder.record({ ...fault, subject: `workloads.${event.workload}`, reason: "ScaleApiFailure", details });
  });
  onEvent("githubApiFailure", (event) => {
    const details = { call: event.call, untilMs: endOf(event) };
    recorder.record({ ...fault, subject: "cluster", reason: "GithubApiFailure", details });
  });
}

function wireDrains(world: World): void {
  const drains = new DrainEvents(world);
  world.onEvent("drain", (event) => {
    const turns = new Map(event.nodes.names?.map((name, index) => [name, index]));
    const asListed = (a: Node, b: Node): number => (turns.get(a.name) ?? 0) - (turns.get(b.name) ?? 0);
    drains.start(struckNodes(world.cluster.nodes, event, world.recorder).sort(asListed), event.forMs);
  });
}

/** Applies the events that change the world, and puts every fault and new setting in the decision log. */
export function wireEvents(world: World): void {
  wireFaults(world);
  wireDrains(world);
  world.onEvent("setSuspended", ({ workload: id, suspended }) => {
    const workload = world.workloads.get(id);
    if (workload instanceof BatchWorkload) workload.setSuspended(suspended);
  });
  world.onEvent("setGroupSize", ({ group: name, minSize, maxSize }) => {
    const group = world.cloud.groups.get(name);
    if (group) Object.assign(group, { minSize, maxSize });
    world.recorder.record(settingChanged(`nodeGroups.${name}`, "size", minSize, maxSize));
  });
  world.onEvent("rollout", ({ workload: id }) => {
    const workload = world.workloads.get(id);
    if (workload instanceof Deployment) workload.rollOut();
  });
}
