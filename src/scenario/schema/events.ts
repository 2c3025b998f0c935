import * as z from "zod";
import { anySelector } from "../../input/schema/selectors.js";
import { mapOf, object, oneOrMore, optional, required } from "../../input/schema/structures.js";
import { count, duration, name, once, oneOf, period, type Parsed } from "../../input/schema/values.js";

const nodeChoiceFields = once(() => ({
  nodes: optional(oneOrMore(name()), "Nodes by name."),
  group: optional(name(), "The nodes of this group."),
  pool: optional(name(), "The nodes of this node pool."),
  selector: optional(anySelector(), "The nodes with these labels."),
  count: optional(count(), "Only this many, picked among those that are ready."),
}));

const actions = once(() => {
  const lasting = { for: optional(duration(), "How long it lasts. Default: to the end.") };
  const workload = required(name(), "The workload's id.");
  return {
    set: optional(
      mapOf(() => z.unknown()),
      "New values by path: replicas, suspend, hpa.*, keda.*, autoscaler.* or scaleSet.*, a group's minSize or maxSize, or a node pool's spec.",
    ),
    rollout: optional(object({ workload }), "A rolling update by the Deployment's strategy."),
    readinessFailure: optional(
      object({ workload, count: optional(count(), "Only this many, oldest first. Default: all."), ...lasting }),
      "Ready pods turn unready and keep running.",
    ),
    nodeFailure: optional(object({ ...nodeChoiceFields(), ...lasting }), "Nodes turn unready."),
    nodeLoss: optional(object(nodeChoiceFields()), "Nodes vanish, as spot nodes do, and the cloud replaces them."),
    spotInterruption: optional(object(nodeChoiceFields()), "Spot nodes of node pools get two minutes' notice."),
    drain: optional(
      object({ ...nodeChoiceFields(), ...lasting }),
      "Nodes are cordoned, and emptied one at a time as by kubectl drain.",
    ),
    provisioningFailure: optional(
      object({
        group: optional(name(), "The node group. Without one, it applies to the launches of node pools."),
        pool: optional(oneOrMore(name()), "Only these node pools."),
        instanceType: optional(oneOrMore(name()), "Only a node pool's launches of these types."),
        zone: optional(oneOrMore(name()), "Only a node pool's launches in these zones."),
        capacityType: optional(oneOrMore(oneOf("on-demand", "spot")), "Only a node pool's launches of this kind."),
        mode: required(oneOf("rejected", "stockout", "neverRegisters", "neverReady"), "How its new nodes fail."),
        ...lasting,
      }),
      "Nodes that are requested meanwhile never arrive.",
    ),
    scaleApiFailure: optional(
      object({ workload, verb: required(oneOf("get", "update"), "The call that fails."), ...lasting }),
      "The HPA cannot read or write its target's scale.",
    ),
    githubApiFailure: optional(
      object({ call: required(oneOf("listJobs", "listRuns", "listRunners"), "The call that fails."), ...lasting }),
      "A call to GitHub fails.",
    ),
  };
});

export const eventActions = once(() => Object.keys(actions()));

export const event = once(() =>
  object(
    {
      at: required(duration(), "When it first happens."),
      every: optional(period(), "Repeats it."),
      ...actions(),
    },
    { for: "It belongs inside the failure that it limits." },
  ),
);

export type EventInput = Parsed<typeof event>;
export type NodeChoiceInput = NonNullable<EventInput["nodeLoss"]>;
