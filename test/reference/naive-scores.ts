// The scheduler's scores, each worked out for every feasible node from the pods that are on the nodes.
import { tolerates } from "../../src/model/taints.js";
import { matchesTerm, podMatches, podsInDomain, spreadCounts, sum } from "./naive-filters.js";

const HOSTNAME = "kubernetes.io/hostname";
const ZONE = "topology.kubernetes.io/zone";
const div = (a, b) => Math.floor(a / b);

function allocation(pod, node, strategy) {
  const score = (name, field) => {
    const used = pod.shape[`incoming${field}`] + sum(node.pods, ({ shape }) => shape[`scored${field}`]);
    const offered = node.allocatable[name];
    return div(100 * (strategy === "MostAllocated" ? Math.min(used, offered) : Math.max(0, offered - used)), offered);
  };
  return div(score("cpu", "Cpu") + score("memory", "Memory"), 2);
}

function balance(pod, node) {
  if (pod.shape.cpu + pod.shape.memory === 0) return 0;
  const share = (name) => Math.min(1, sum([pod, ...node.pods], ({ shape }) => shape[name]) / node.allocatable[name]);
  return Math.floor((1 - Math.abs(share("cpu") - share("memory")) / 2) * 100);
}

function outOfMax(raws) {
  const max = Math.max(...raws);
  return raws.map((raw) => (max === 0 ? 0 : div(100 * raw, max)));
}

function softTaints(pod, feasible) {
  const untolerated = (taint) => taint.effect === "PreferNoSchedule" && !tolerates(pod.shape.tolerations, taint);
  return outOfMax(feasible.map((node) => node.taints.filter(untolerated).length)).map((score) => 100 - score);
}

function nodeAffinity(pod, feasible) {
  const { preferred } = pod.template.nodeAffinity;
  return outOfMax(feasible.map((node) => sum(preferred, ({ term, weight }) => (matchesTerm(term, node) ? weight : 0))));
}

function spreadTerms(pod, nodes) {
  if (pod.template.spread.length > 0) {
    return pod.template.spread
      .filter((constraint) => constraint.whenUnsatisfiable === "ScheduleAnyway")
      .map((constraint) => {
        const { counts } = spreadCounts(pod, constraint, nodes);
        return { ...constraint, countAt: (node) => counts.get(node.labels[constraint.topologyKey]) ?? 0 };
      });
  }
  const { controllerKind } = pod.owner;
  if (controllerKind !== "ReplicaSet" && controllerKind !== "StatefulSet") return [];
  const isSibling = (other) =>
    other.owner === pod.owner && other.phase === "running" && other.revision === pod.revision;
  return [
    { topologyKey: HOSTNAME, maxSkew: 3, countAt: (node) => node.pods.filter(isSibling).length },
    { topologyKey: ZONE, maxSkew: 5, countAt: (node) => podsInDomain(nodes, node, ZONE).filter(isSibling).length },
  ];
}

function spread(pod, feasible, nodes) {
  const terms = spreadTerms(pod, nodes);
  const has = (node, { topologyKey }) => node.labels[topologyKey] !== undefined;
  const scored = feasible.filter((node) => pod.template.spread.length === 0 || terms.every((term) => has(node, term)));
  const weights = terms.map(({ topologyKey }) =>
    Math.log(new Set(scored.map((node) => node.labels[topologyKey])).size + 2),
  );
  const crowding = (node) =>
    terms.map((term, index) => (has(node, term) ? term.countAt(node) * weights[index] + (term.maxSkew - 1) : 0));
  const raws = new Map(scored.map((node) => [node, Math.round(sum(crowding(node), Number))]));
  const [min, max] = [Math.min(...raws.values()), Math.max(...raws.values())];
  return feasible.map((node) => (!raws.has(node) ? 0 : max === 0 ? 100 : div(100 * (max + min - raws.get(node)), max)));
}

function podAffinity(pod, feasible, nodes) {
  const preferences = ({ template }) => [
    ...template.podAffinity.preferred,
    ...template.podAntiAffinity.preferred.map(({ term, weight }) => ({ term, weight: -weight })),
  ];
  const pulls = nodes.flatMap((there) =>
    there.pods.flatMap((other) => {
      const theirs = [
        ...preferences(other),
        ...other.template.podAffinity.required.map((term) => ({ term, weight: 1 })),
      ];
      return [
        ...preferences(pod).filter(({ term }) => podMatches(term, other)),
        ...theirs.filter(({ term }) => podMatches(term, pod)),
      ].map(({ term: { topologyKey }, weight }) => ({ topologyKey, weight, domain: there.labels[topologyKey] }));
    }),
  );
  const raws = feasible.map((node) =>
    sum(pulls, ({ topologyKey, domain, weight }) =>
      domain !== undefined && node.labels[topologyKey] === domain ? weight : 0,
    ),
  );
  const [min, max] = [Math.min(...raws), Math.max(...raws)];
  return raws.map((raw) => (max === min ? 0 : Math.floor(100 * ((raw - min) / (max - min)))));
}

export function naiveBest(pod, feasible, nodes, strategy) {
  const weighted = [
    [1, feasible.map((node) => allocation(pod, node, strategy) + balance(pod, node))],
    [3, softTaints(pod, feasible)],
    [2, nodeAffinity(pod, feasible)],
    [2, spread(pod, feasible, nodes)],
    [2, podAffinity(pod, feasible, nodes)],
  ];
  const totals = feasible.map((_, index) => sum(weighted, ([weight, scores]) => weight * scores[index]));
  const highest = Math.max(...totals);
  return feasible.filter((_, index) => totals[index] === highest);
}
