// Upstream: cluster-autoscaler/expander/price/price.go
import type { Machine } from "../../../../model/nodes.js";
import { amountOf, type Resources } from "../../../../model/resources.js";
import { gpuResourceIn } from "../gpus.js";
import type { PodEquivalenceGroup } from "./waiting-pods.js";

/** What upstream's GCE provider takes a pod's resources to cost for an hour. A scenario prices only nodes. */
const CORE_PRICE = 0.033174;
const GIB_PRICE = 0.004446;
const GPU_PRICE = 0.7;
/** Added to both sides of the ratio, so that tiny pods do not make it huge. */
const STABILIZING_POD = { cpu: 500, memory: 500 * 2 ** 20 };
const GPU_UNFITNESS = 1000;
/** The most nodes for which each size of node, in cores, is preferred. */
const PREFERRED_CORES = [
  { upToNodes: 2, cores: 1 },
  { upToNodes: 6, cores: 2 },
  { upToNodes: 20, cores: 4 },
  { upToNodes: 60, cores: 8 },
  { upToNodes: 200, cores: 16 },
];
const LARGEST_PREFERRED_CORES = 32;

function podPrice(requests: Resources): number {
  const gpus = amountOf(requests, gpuResourceIn(requests) ?? "");
  return (
    (amountOf(requests, "cpu") / 1000) * CORE_PRICE +
    (amountOf(requests, "memory") / 2 ** 30) * GIB_PRICE +
    gpus * GPU_PRICE
  );
}

/** How far the node is from the size that suits the cluster. It matters less the more nodes are added at once. */
function unfitness(machine: Machine, nodes: number, clusterNodes: number): number {
  if (gpuResourceIn(machine.allocatable)) return GPU_UNFITNESS;
  const preferred =
    PREFERRED_CORES.find(({ upToNodes }) => clusterNodes <= upToNodes)?.cores ?? LARGEST_PREFERRED_CORES;
  const cores = Math.max(1, amountOf(machine.capacity, "cpu")) / 1000;
  return 1 + (Math.max(preferred / cores, cores / preferred) - 1) * (1 - Math.tanh((nodes - 1) / 15));
}

/** The price expander's score: what the nodes cost against what the pods are worth. Lower is better. */
export function priceScore(
  { machine, nodes, pods }: { machine: Machine; nodes: number; pods: readonly PodEquivalenceGroup[] },
  nodePrice: number,
  clusterNodes: number,
): number {
  const stabilizer = podPrice(STABILIZING_POD);
  const worth = pods.reduce((sum, { oldest, count }) => sum + count * podPrice(oldest.shape.requests), 0);
  return unfitness(machine, nodes, clusterNodes) * ((nodes * nodePrice + stabilizer) / (worth + stabilizer));
}
