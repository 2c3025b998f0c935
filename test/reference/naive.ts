// A scheduler and a removal simulation that copy the cluster and count everything afresh, to stand in for the fast ones.
import { Candidates } from "../../src/controllers/cluster-autoscaler/run/scale-down/candidates.js";
import { whyNoCandidates } from "../../src/controllers/cluster-autoscaler/run/scale-down/eligibility.js";
import { RemovalSimulation } from "../../src/controllers/cluster-autoscaler/run/scale-down/removal-simulation.js";
import { podId } from "../../src/state/pod.js";
import { NodePicker } from "../../src/world/scheduler/node-picker.js";
import { nodesToFind } from "../../src/world/scheduler/scan-order.js";
import { Scheduler } from "../../src/world/scheduler/scheduler.js";
import { copyHosts, naiveFits, naiveFitsBesideNominees } from "./naive-filters.js";
import { naiveBest } from "./naive-scores.js";

const rotated = (items, start) => [...items.slice(start), ...items.slice(0, start)];

const naivePicker = {
  findFeasible(pod) {
    const nodes = copyHosts(this.cluster.placement);
    const fits = (host) =>
      naiveFitsBesideNominees(
        pod,
        nodes.find((node) => node.host === host),
        nodes,
        this.cluster.nominatedPods,
      );
    const favourite = pod.pinnedNode ?? pod.nominatedNode;
    this.feasible = favourite && !favourite.gone && fits(favourite.host) ? [favourite.host] : [];
    if (pod.pinnedNode || this.feasible.length > 0) return this.feasible.length > 0;
    const order = this.order.list.hosts;
    if (this.cursor >= order.length) this.cursor = 0;
    for (const host of rotated(order, this.cursor)) {
      if (this.feasible.length === nodesToFind(order.length)) break;
      if (fits(host)) this.feasible.push(host);
      this.cursor = (this.cursor + 1) % order.length;
    }
    return this.feasible.length > 0;
  },

  highestScoring(pod) {
    const nodes = copyHosts(this.cluster.placement);
    const feasible = this.feasible.map((host) => nodes.find((node) => node.host === host));
    return naiveBest(pod, feasible, nodes, this.spec.scoringStrategy).map((node) => node.host);
  },
};

/** No lines and nothing remembered: every pending pod is tried, in order, and from the top again after each binding. */
function naivePass() {
  const rank = (a, b) =>
    Number(b.pinnedNode !== null) - Number(a.pinnedNode !== null) ||
    b.shape.priority - a.shape.priority ||
    a.serial - b.serial;
  for (let outcome = "bound"; outcome === "bound";) {
    outcome = "failed";
    const pending = [...this.context.cluster.pendingPods].filter(({ template }) => !template.gated).sort(rank);
    for (const pod of pending) if ((outcome = this.attempt(pod)) !== "failed") break;
  }
  this.reports.flush();
}

const naiveRemoval = {
  begin(awaitedPods) {
    const { placement } = this.context.cluster;
    this.nodes = copyHosts(placement);
    this.left = new Map(this.context.evictions.budgets.map((budget) => [budget, budget.disruptionsAllowed()]));
    const aged = (hints) => ({ old: hints?.fresh ?? new Map(), fresh: new Map() });
    this.moveHints = aged(this.moveHints);
    this.awaitedHints = aged(this.awaitedHints);
    awaitedPods.every((pod) => naiveRemoval.place.call(this, pod, this.nodes, this.awaitedHints, () => true));
    // They count toward the utilization of the nodes that they were put on.
    for (const [pod, host] of this.awaitedHints.fresh) placement.place(pod, host);
  },

  place(pod, nodes, hints, accepts) {
    const present = nodes.filter((node) => node.present);
    const takes = (node) => node.present && accepts(node) && naiveFits(pod, node, present);
    let node = nodes.find((each) => each.host === (hints.fresh.get(pod) ?? hints.old.get(pod)) && takes(each));
    if (!node) {
      node = rotated(nodes, this.search.cursor % nodes.length).find((each) => !each.cordoned && takes(each));
      if (!node) return false;
      this.search.cursor = (nodes.indexOf(node) + 1) % nodes.length;
    }
    hints.fresh.set(pod, node.host);
    node.pods.push(pod);
    return true;
  },

  remove(tracked, group) {
    const { clock, flags, inventory, evictions } = this.context;
    const recheckAtMs = clock.nowMs + flags["unremovable-node-recheck-timeout"];
    const nodes = this.nodes.map((node) => ({ ...node, pods: [...node.pods] }));
    const source = nodes.find((node) => node.host === tracked.host);
    const pods = this.drainability.podsToMove(source.pods, (budget) => this.left.get(budget));
    if (!Array.isArray(pods)) return { reason: "BlockedByPod", recheckAtMs, ...pods };
    source.pods = [];
    source.taints = [...source.taints, { key: "ToBeDeletedByClusterAutoscaler", value: "", effect: "NoSchedule" }];
    const accepts = (node) => node !== source && node.host.node !== null && inventory.of(node.host).deletion === null;
    const stuck = pods.find((pod) => !naiveRemoval.place.call(this, pod, nodes, this.moveHints, accepts));
    if (stuck)
      return { reason: "NoPlaceToMovePods", recheckAtMs, pod: podId(stuck), owner: stuck.owner.subject, refusals: [] };
    source.present = false;
    this.nodes = nodes;
    const charged = pods.flatMap((pod) => evictions.budgetsOf(pod));
    const risky = charged.some((budget) => charged.filter((other) => other === budget).length > this.left.get(budget));
    for (const budget of charged) this.left.set(budget, this.left.get(budget) - 1);
    return { tracked, group, pods, risky };
  },
};

function pickAmongHighest(pod) {
  const best = naivePicker.highestScoring.call(this, pod);
  return best[best.length === 1 ? 0 : Math.floor(this.random() * best.length)];
}

function wakeAll() {
  this.byGroup = this.context.inventory.groups.map((group) => whyNoCandidates(group, this.cooldowns));
  for (const tracked of this.context.inventory.nodes) this.rouse(tracked);
}

const REPLACEMENTS = [
  // Every node is measured and judged in every loop.
  [Candidates.prototype, "wake", wakeAll],
  [NodePicker.prototype, "findFeasible", naivePicker.findFeasible],
  [NodePicker.prototype, "pickFeasible", pickAmongHighest],
  [Scheduler.prototype, "pass", naivePass],
  // Preemption is planned even where no bound pod has a lower priority.
  [Scheduler.prototype, "hasLowerPriority", () => true],
  [RemovalSimulation.prototype, "begin", naiveRemoval.begin],
  [RemovalSimulation.prototype, "remove", naiveRemoval.remove],
];

/** Runs `work` with the naive scheduler and planner in place. */
export function naively(work) {
  const originals = REPLACEMENTS.map(([prototype, name]) => prototype[name]);
  if (originals.includes(undefined)) throw new Error("a method that the naive reference replaces is gone");
  for (const [prototype, name, method] of REPLACEMENTS) prototype[name] = method;
  try {
    return work();
  } finally {
    REPLACEMENTS.forEach(([prototype, name], index) => (prototype[name] = originals[index]));
  }
}
