import type { DecisionFor } from "../../../model/decision.js";
import { formatDuration } from "../../../model/duration.js";
import { listed } from "../../../model/names.js";
import { counted, percent } from "../../../model/numbers.js";
import { ANNOTATIONS } from "../../../model/well-known.js";
import { describePods, until } from "../../../wording/world.js";
import type {
  KarpenterDecision,
  LaunchDetails,
  NodeFacts,
  PricedOffering,
  TerminationCause,
} from "../model/decisions.js";
import { describeAmount, describePoolRefusals } from "../model/obstacle-text.js";
import { type DisruptionReason, MAX_INSTANCE_TYPES } from "../model/spec.js";
import { describeGate, describePreference, describeRequests, gateOf, perHour } from "./gates.js";

export const TERMINATION_CAUSES: Record<TerminationCause, string> = {
  Empty: "emptiness",
  Underutilized: "consolidation",
  Drifted: "drift",
  Expired: "expiry",
  SpotInterrupted: "a spot interruption",
  RegistrationTimedOut: "a registration time-out",
  AboveReplicas: "a cut in replicas",
  NodeLost: "the loss of its machine",
};

const REJECTIONS = {
  churn: "a node is no longer a candidate",
  budget: "the budget no longer allows it",
  scheduling: "the pods would now be placed otherwise",
};

/** `spot c5.large in us-east-1a at 0.03/h`. */
export function describeMachine({
  capacityType,
  instanceType,
  zone,
  pricePerHour,
}: Omit<NodeFacts, "node" | "pool" | "ageMs">): string {
  return `${capacityType} ${instanceType ?? "machine"}${zone ? ` in ${zone}` : ""}${pricePerHour === null ? "" : ` at ${perHour(pricePerHour)}`}`;
}

export function describeFunnel({ funnel, instanceType, nextSizeDown: smaller }: LaunchDetails): string {
  const { offered, allowed, compatible, largeEnough, launchable } = funnel;
  const steps = [
    counted(offered, "type"),
    `${allowed} allowed`,
    compatible < allowed && `${compatible} that suit the pods`,
    `${largeEnough} large enough`,
    launchable < Math.min(largeEnough, MAX_INSTANCE_TYPES) && `${launchable} left by price, stock and limits`,
    `${instanceType} the cheapest`,
  ];
  const lack =
    smaller &&
    `; ${smaller.instanceType} at ${perHour(smaller.pricePerHour)} has ${describeAmount(smaller.resource, smaller.allocatable)}, not ${describeAmount(smaller.resource, smaller.needed).split(" ")[0]}`;
  return `${steps.filter(Boolean).join(", ")}${lack ?? ""}`;
}

function describeOutOfStock(offerings: readonly PricedOffering[]): string {
  return listed(
    offerings.map(({ capacityType, instanceType, zone }) => `${capacityType} ${instanceType} in ${zone}`),
    2,
  );
}

export function describePurpose({
  cause,
  pods,
  requests,
  replaces,
  onlyForPreference: preference,
}: LaunchDetails): string {
  if (cause === "replicas") return "to reach the pool's replicas";
  const replaced = cause === "replacement" ? `in place of ${listed(replaces)}, ` : "";
  const purpose = `${replaced}for ${describePods(pods)}, which with any DaemonSets need ${describeRequests(requests)}`;
  return preference ? `${purpose}, only because of ${describePreference(preference)}` : purpose;
}

function describeLaunch(details: LaunchDetails): string {
  const skipped = details.outOfStock.length > 0 ? `; out of stock: ${describeOutOfStock(details.outOfStock)}` : "";
  return `${details.node} is ${describeMachine(details)}, ${describePurpose(details)} (${describeFunnel(details)})${skipped}`;
}

function describeCommand({ reason, details }: DecisionFor<DisruptionReason>): string {
  const { nodes, replacements, pods, receivers, savingPerHour } = details;
  const name = ({ node, instanceType }: NodeFacts): string => `${node} (${instanceType})`;
  const places = [...replacements.map(name), ...receivers];
  const state = { Empty: "empty", Underutilized: "underutilized", Drifted: "drifted" }[reason];
  const move =
    pods.length > 0
      ? `; ${describePods(pods)} can go to ${listed(places)}`
      : replacements.length > 0
        ? `; ${listed(places)} takes over`
        : "";
  const money = savingPerHour < 0 ? `costs ${perHour(-savingPerHour)} more` : `saves ${perHour(savingPerHour)}`;
  return `${listed(nodes.map(name))} ${nodes.length > 1 ? "are" : "is"} ${state}${move}; ${money}`;
}

function describeOmission({ cause, key }: DecisionFor<"PodsIgnored">["details"]): string {
  switch (cause) {
    case "match-fields":
      return "they select a node by matchFields";
    case "label":
      return `they select on ${key}, which no pool can promise`;
    case "opted-out":
      return `they require ${key} DoesNotExist`;
    case "volume":
      return `their claim ${key} does not exist`;
  }
}

function describeHeldDrain({ pod, budgets, deadlineMs }: DecisionFor<"FailedDraining">["details"]): string {
  const guard =
    budgets.length > 0
      ? `PodDisruptionBudget ${listed(budgets)} refuses the eviction of pod ${pod}`
      : `pod ${pod} is annotated ${ANNOTATIONS.doNotDisrupt}`;
  return `${guard}; the drain waits ${deadlineMs === null ? "with no deadline" : `${until(deadlineMs)} at most`}`;
}

function describeNodeDecision(decision: Extract<KarpenterDecision, { action: "drain" | "evict" | "delete" }>): string {
  const { reason, details } = decision;
  switch (reason) {
    case "DisruptionTerminating": {
      const wait =
        details.waitedMs > 0 ? `, after ${formatDuration(details.waitedMs)} of waiting for its replacement` : "";
      return `drained for ${TERMINATION_CAUSES[details.cause]}, with ${counted(details.pods, "pod")} to move${wait}`;
    }
    case "Expired":
      return `expired at the age of ${formatDuration(details.ageMs)}, with ${counted(details.pods, "pod")} to move; expiry waits for no budget or replacement`;
    case "SpotInterrupted":
      return `given two minutes' notice by the cloud, with ${counted(details.pods, "pod")} to move`;
    case "RegistrationTimedOut":
      return "deleted, as its node did not register within 15m";
    case "AboveReplicas":
      return `deleted as more than the pool's replicas, with ${counted(details.pods, "pod")} to move`;
    case "Evicted":
      return `${describePods(details.pods)} ${details.forced ? "deleted, as terminationGracePeriod runs out" : "evicted"}`;
    case "Terminated": {
      const killed = details.killed.length > 0 ? `; it took ${describePods(details.killed)} with it` : "";
      return `gone ${formatDuration(details.drainMs)} after ${TERMINATION_CAUSES[details.cause]}, at the age of ${formatDuration(details.ageMs)}${killed}`;
    }
  }
}

export function describeKarpenterDecision(decision: KarpenterDecision): string {
  if (decision.action === "keep")
    return `stays at ${percent(decision.details.utilization)} requested: ${describeGate(gateOf(decision))}`;
  const { reason, details } = decision;
  switch (reason) {
    case "Launched":
      return describeLaunch(details);
    case "InsufficientCapacity": {
      const { node, pods, outOfStock, untilMs } = details;
      const tried =
        outOfStock.length > 0
          ? `${describeOutOfStock(outOfStock)} out of stock, and not tried again ${until(untilMs)}`
          : "none of its types is on offer in the capacity type that it asks for";
      return `claim ${node}${pods.length > 0 ? ` for ${describePods(pods)}` : ""} failed: ${tried}`;
    }
    case "Empty":
    case "Underutilized":
    case "Drifted":
      return describeCommand(decision);
    case "ConsolidationRejected":
      return `keeps ${listed(details.nodes)}: after 15s of validation, ${REJECTIONS[details.cause]}`;
    case "DisruptionAbandoned":
      return `keeps ${listed(details.nodes)}: the replacement ${details.replacement} ${details.cause === "vanished" ? "is gone" : "was not ready within 10m"}`;
    case "NoPoolFits":
      return `no pool can make a node for ${counted(details.pods, "pod")}: ${describePoolRefusals(details.pools)}`;
    case "PodsIgnored":
      return `Karpenter makes no node for ${counted(details.pods, "pod")}: ${describeOmission(details)}`;
    case "PodsNominated":
      return `Karpenter expects room for ${counted(details.pods, "pod")} on ${listed(details.nodes)}`;
    case "DriftDetected":
      return details.cause === "NodePoolDrifted"
        ? `drifted: its pool's ${details.key} changed`
        : `drifted: its ${details.key} does not meet the pool's requirement`;
    case "FailedDraining":
      return describeHeldDrain(details);
    default:
      return describeNodeDecision(decision);
  }
}
