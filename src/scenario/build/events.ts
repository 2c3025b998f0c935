import { formatDuration } from "../../model/duration.js";
import type { Action, NodeChoice, ScenarioEvent } from "../../model/events.js";
import { LIMITS } from "../../model/limits.js";
import { isPossibleNode, type Scenario } from "../../model/scenario.js";
import type { Place } from "../../input/place.js";
import { event, eventActions, type EventInput, type NodeChoiceInput } from "../schema/events.js";
import { entriesOf, given, refersTo, refuseKeys, type ClusterContext, type Entry } from "../../input/build/context.js";
import { editsOf, SpecEditor } from "./set-events.js";

type ProvisioningFailureInput = NonNullable<EventInput["provisioningFailure"]>;

/** What an event's names are checked against. */
interface EventContext extends ClusterContext {
  scenario: Scenario;
}

function poolSubject(name: string, place: Place, { ids }: EventContext): string {
  refersTo("node pool", name, ids("nodePools"), place);
  return `nodePools.${name}`;
}

function buildProvisioningFailure(input: ProvisioningFailureInput, place: Place, world: EventContext): Action[] {
  const { group, mode, pool, instanceType = null, zone = null, capacityType = null, for: forMs = Infinity } = input;
  if (group !== undefined) {
    refersTo("node group", group, world.ids("nodeGroups"), place.at("group"));
    refuseKeys(
      given(input, "pool", "instanceType", "zone", "capacityType"),
      place,
      "applies to node pools, not to a group. Remove one.",
    );
    return [{ kind: "provisioningFailure", group, mode, forMs }];
  }
  if (world.ids("nodePools").size === 0) place.at("group").error("missing. Give the node group's name.");
  else if (mode === "rejected") place.at("mode").error("only a node group's resize can be rejected. Use stockout.");
  else {
    const pools = pool?.map((name) => poolSubject(name, place.at("pool"), world)) ?? null;
    const filters = { pools, instanceTypes: instanceType, zones: zone, capacityTypes: capacityType };
    return [{ kind: "launchFailure", mode, ...filters, forMs }];
  }
  return [];
}

function buildInterruption(input: NodeChoiceInput, place: Place, world: EventContext): Action {
  if (input.group !== undefined || world.ids("nodePools").size === 0)
    place.error("only a node pool's nodes get a notice. For a node group's spot nodes, use nodeLoss.");
  return { kind: "spotInterruption", nodes: buildNodeChoice(input, place, world) };
}

function buildNodeChoice(input: NodeChoiceInput, place: Place, world: EventContext): NodeChoice {
  const { nodes = null, group = null, selector = null, count = null } = input;
  if (given(input, "nodes", "group", "pool", "selector").length === 0)
    place.error("picks no nodes. Give nodes, group, pool or selector.");
  const pool = input.pool === undefined ? null : poolSubject(input.pool, place.at("pool"), world);
  if (group !== null) refersTo("node group", group, world.ids("nodeGroups"), place.at("group"));
  nodes?.forEach((name, index) => {
    if (!isPossibleNode(world.scenario, name)) refersTo("node", name, world.nodeNames(), place.at("nodes", index));
  });
  return { names: nodes, group, pool, selector, count };
}

function buildRollout(workload: string, place: Place, { ids, scenario }: EventContext): Action {
  refersTo("workload", workload, ids("workloads"), place);
  const kind = scenario.workloads.find(({ id }) => id === workload)?.kind ?? "Deployment";
  if (kind !== "Deployment") place.error(`only a Deployment's rollout is simulated, and ${workload} is a ${kind}.`);
  return { kind: "rollout", workload };
}

function buildFault(input: EventInput, place: Place, world: EventContext): Action[] {
  const { rollout, nodeFailure, nodeLoss, drain, provisioningFailure, scaleApiFailure, githubApiFailure } = input;
  const { readinessFailure } = input;
  const forMs = (readinessFailure ?? nodeFailure ?? drain ?? scaleApiFailure ?? githubApiFailure)?.for ?? Infinity;
  if (rollout) return [buildRollout(rollout.workload, place.at("rollout", "workload"), world)];
  if (nodeFailure)
    return [{ kind: "nodeFailure", nodes: buildNodeChoice(nodeFailure, place.at("nodeFailure"), world), forMs }];
  if (nodeLoss) return [{ kind: "nodeLoss", nodes: buildNodeChoice(nodeLoss, place.at("nodeLoss"), world) }];
  if (drain) return [{ kind: "drain", nodes: buildNodeChoice(drain, place.at("drain"), world), forMs }];
  if (input.spotInterruption) return [buildInterruption(input.spotInterruption, place.at("spotInterruption"), world)];
  if (provisioningFailure) return buildProvisioningFailure(provisioningFailure, place.at("provisioningFailure"), world);
  if (readinessFailure) {
    const { workload, count = null } = readinessFailure;
    refersTo("workload", workload, world.ids("workloads"), place.at("readinessFailure", "workload"));
    return [{ kind: "readinessFailure", workload, count, forMs }];
  }
  if (scaleApiFailure) {
    const { workload, verb } = scaleApiFailure;
    refersTo("workload", workload, world.ids("workloads"), place.at("scaleApiFailure", "workload"));
    return [{ kind: "scaleApiFailure", workload, verb, forMs }];
  }
  return githubApiFailure ? [{ kind: "githubApiFailure", call: githubApiFailure.call, forMs }] : [];
}

function firingCount({ at, every = Infinity }: EventInput, durationMs: number): number {
  if (Number.isNaN(durationMs)) return 1;
  return at > durationMs ? 0 : Math.floor((durationMs - at) / every) + 1;
}

/** Gives what each firing of the event does; a `set` must be asked in the order of time. */
function actionsOf({ input, place }: Entry<EventInput>, editor: SpecEditor, world: EventContext): () => Action[] {
  const stated = eventActions().filter((key) => place.at(key).tree);
  if (stated.length !== 1) {
    place.error(
      `an event needs exactly one of ${eventActions().join(", ")}, but has ${stated.join(" and ") || "none"}.`,
    );
  }
  const faults = buildFault(input, place, world);
  const edits = input.set ? editsOf(place.at("set"), world.root) : [];
  return () => (input.set ? edits.flatMap((edit) => editor.apply(edit)) : faults);
}

export function buildEvents(context: ClusterContext, scenario: Scenario): ScenarioEvent[] {
  const { durationMs } = context.timeline;
  const editor = new SpecEditor(context, scenario);
  const firings: { atMs: number; path: string; actions: () => Action[] }[] = [];
  for (const entry of entriesOf(context.root.at("events"), event)) {
    const { input, place } = entry;
    const actions = actionsOf(entry, editor, { ...context, scenario });
    const count = firingCount(input, durationMs);
    if (count === 0) {
      const message = `the run ends at ${formatDuration(durationMs)}, so this event never happens.`;
      place.at("at").warn(message, "events after the end");
    }
    if (firings.length + count > LIMITS.eventFirings) {
      place
        .at("every")
        .error(`events would fire more than the limit of ${LIMITS.eventFirings} times. Repeat less often.`);
      return [];
    }
    const { path } = place;
    // One that never fires is still played, last, to have its values checked.
    for (let index = 0; index < Math.max(1, count); index++)
      firings.push({ atMs: input.at + index * (input.every ?? 0), path, actions });
  }
  return firings
    .sort((first, second) => first.atMs - second.atMs)
    .flatMap(({ atMs, path, actions }) => actions().map((action) => ({ ...action, atMs, path })))
    .filter(({ atMs }) => atMs <= durationMs);
}
