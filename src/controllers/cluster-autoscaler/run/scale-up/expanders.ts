// Upstream: cluster-autoscaler/expander/
import type { RandomStream } from "../../../../engine/random.js";
import type { ScaleUpDetails, ScaleUpOption } from "../../model/decisions.js";
import type { ExpanderName } from "../../model/flags.js";
import type { Machine } from "../../../../model/nodes.js";
import { amountOf } from "../../../../model/resources.js";
import type { Group } from "../tracked.js";
import { priceScore } from "./price-score.js";
import { countPods, type PodEquivalenceGroup } from "./waiting-pods.js";

/** One way to help pending pods: this many nodes of this group. */
export interface Option {
  group: Group;
  machine: Machine;
  nodes: number;
  pods: readonly PodEquivalenceGroup[];
  scores: ScaleUpOption["scores"];
}

export interface ExpanderContext {
  random: RandomStream;
  clusterNodes: number;
  priceOf(group: Group): number | null;
}

/** The lowest priority that can win. */
const MIN_PRIORITY = -1;

/** The unused shares of cpu and of memory, added up. */
function waste({ machine, nodes, pods }: Option): number {
  const unused = (resource: "cpu" | "memory"): number => {
    const offered = nodes * amountOf(machine.capacity, resource);
    return offered > 0
      ? (offered - pods.reduce((sum, { oldest, count }) => sum + count * oldest.shape[resource], 0)) / offered
      : 0;
  };
  return unused("cpu") + unused("memory");
}

interface Expander {
  /** Null drops the option. */
  score(option: Option, context: ExpanderContext): number | null;
  best: (...scores: number[]) => number;
  /** With no option scored, it lets all through. */
  lenient?: true;
}

const SCORING: Record<Exclude<ExpanderName, "random">, Expander> = {
  "least-waste": { score: waste, best: Math.min },
  "most-pods": { score: ({ pods }) => countPods(pods), best: Math.max },
  "least-nodes": { score: ({ nodes }) => nodes, best: Math.min },
  priority: {
    score: ({ group }) => {
      const { priority } = group.cloud.spec;
      return priority !== null && priority >= MIN_PRIORITY ? priority : null;
    },
    best: Math.max,
    lenient: true,
  },
  price: {
    score: (option, { priceOf, clusterNodes }) => {
      const price = priceOf(option.group);
      return price === null ? null : priceScore(option, price, clusterNodes);
    },
    best: Math.min,
  },
};

function narrow<Each extends Option>(options: Each[], name: keyof typeof SCORING, context: ExpanderContext): Each[] {
  const { score, best, lenient } = SCORING[name];
  const scores = options.flatMap((option) => (option.scores[name] = score(option, context)) ?? []);
  if (scores.length === 0) return lenient ? options : [];
  const winning = best(...scores);
  return options.filter((option) => option.scores[name] === winning);
}

/** Runs the chain until one option is left, and notes each score on its option. Null when all are dropped. */
export function chooseOption<Each extends Option>(
  options: Each[],
  chain: readonly ExpanderName[],
  context: ExpanderContext,
): { option: Each; decidedBy: ScaleUpDetails["decidedBy"] } | null {
  let left = options;
  let decidedBy: ScaleUpDetails["decidedBy"] = "tie";
  for (const name of chain) {
    if (name !== "random") left = narrow(left, name, context);
    if (name !== "random" && left.length > 1) continue;
    decidedBy = name;
    break;
  }
  const option = left[left.length > 1 ? Math.floor(context.random() * left.length) : 0];
  return option ? { option, decidedBy: options.length === 1 ? null : decidedBy } : null;
}
