import { ALL_INPUTS } from "../../controllers/inputs.js";
import { checkTotal, type Share } from "../../input/build/context.js";
import type { Place } from "../../input/place.js";
import { LIMITS } from "../../model/limits.js";
import type { QueueMetricSpec } from "../../model/metrics.js";
import type { Machine, NodeGroupSpec } from "../../model/nodes.js";
import type { Scenario, WorldSpec } from "../../model/scenario.js";
import { readSeries } from "../../model/series-reader.js";
import type { WorkloadSpec } from "../../model/workloads.js";

function messagesOf({ arrivals, bursts }: QueueMetricSpec, { seed, durationMs }: Scenario): number {
  const rates = readSeries(arrivals, seed);
  let messages = bursts.reduce((sum, { count }) => sum + count, 0);
  for (let atMs = 0; atMs < durationMs && messages <= LIMITS.messages;) {
    const untilMs = Math.min(durationMs, rates.nextChangeAfter(atMs));
    messages += (rates.heldValueAt(atMs) * (untilMs - atMs)) / 1000;
    atMs = untilMs;
  }
  return messages;
}

/** A flow costs the same however much goes through it, but jobs take their messages one by one. */
export function checkMessageLimit(scenario: Scenario, root: Place): void {
  const whole = scenario.metrics.filter((spec) => spec.kind === "queue").filter(({ perPod }) => perPod === null);
  const shares = whole.map((spec) => ({ amount: messagesOf(spec, scenario), place: root.at("metrics") }));
  checkTotal(
    shares,
    LIMITS.messages,
    "messages or more for ScaledJobs",
    "Let one message stand for many, or shorten the duration.",
  );
}

export function checkTickLimit(scenario: Scenario, root: Place): void {
  const periods = ALL_INPUTS.flatMap((input) => input.periods(scenario));
  // Passes that fall together are one tick, so a period that is a multiple of another adds none.
  const distinct = periods.filter(({ ms }, index) =>
    periods.every((other, otherIndex) => ms % other.ms !== 0 || (ms === other.ms && index <= otherIndex)),
  );
  const shares = distinct.map(({ ms, keys }) => ({
    amount: Math.floor(scenario.durationMs / ms) + 1,
    place: root.at(...keys),
  }));
  checkTotal(shares, LIMITS.ticks, "ticks", "Lengthen this period, or shorten the duration.");
}

/** The DaemonSet pods that are sure to exist at 0s: a DaemonSet that picks no nodes has one on each node with no taint. */
function daemonPodCount(workloads: readonly WorkloadSpec[], { nodeGroups, nodes }: WorldSpec): number {
  const everywhere = workloads.filter(
    ({ kind, template: { nodeSelector, nodeAffinity } }) =>
      kind === "DaemonSet" && Object.keys(nodeSelector).length + nodeAffinity.required.length === 0,
  );
  const isOpen = ({ machine }: { machine: Machine }): boolean => machine.taints.length === 0;
  const unlisted = ({ name, size }: NodeGroupSpec): number => size - nodes.filter(({ group }) => group === name).length;
  const listed = nodes.filter((node) => node.ready && isOpen(node)).length;
  return everywhere.length * nodeGroups.filter(isOpen).reduce((sum, group) => sum + unlisted(group), listed);
}

/** `shares` are what each owner is sure to want from 0s. */
export function checkPodLimit(shares: Iterable<Share>, world: WorldSpec, root: Place): void {
  const daemons = { amount: daemonPodCount(world.workloads, world), place: root.at("workloads") };
  checkTotal([...shares, daemons], LIMITS.pods, "pods at 0s", "Use fewer replicas, DaemonSets or nodes.");
}
