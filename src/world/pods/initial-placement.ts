import { ScenarioProblem } from "../../model/diagnostics.js";
import { TRANSIENT_TAINTS } from "../../model/well-known.js";
import type { Cluster } from "../../state/cluster.js";
import type { Node } from "../../state/node.js";
import { refusalTexts } from "../../state/placement/refusal-text.js";
import { Refusal } from "../../state/placement/refusal.js";
import type { Pod } from "../../state/pod.js";
import type { InitialPodOptions, PodLifecycle } from "./pod-lifecycle.js";

/** Whether these hold depends on the order in which the pods came, which `placement` does not give. */
const ORDER_DEPENDENT: readonly Refusal[] = [Refusal.None, Refusal.Spread, Refusal.PodAffinity];

/** The scheduler's choice for a pod: undefined when it fits nowhere, null where capacity is unlimited. */
type NodeChooser = (pod: Pod) => Node | null | undefined;

/** Pods with less freedom go first. */
function turn(pod: Pod, { found, node }: InitialPodOptions): number {
  if (found) return 0;
  if (pod.pinnedNode) return 1;
  return node === null ? 3 : 2;
}

function namedNode(cluster: Cluster, pod: Pod, name: string): Node {
  const node = cluster.findNode(name);
  if (node) return node;
  throw new ScenarioProblem(
    `${pod.owner.subject}.placement`,
    `there is no node "${name}" at 0s. List it under nodes, or raise its group's size.`,
  );
}

/** A pod may have been there before its node was cordoned or failed, so those do not count against it. */
function checkFit({ placement }: Cluster, pod: Pod, node: Node): void {
  const lasting = node.taints.filter(({ key }) => !TRANSIENT_TAINTS.has(key));
  const reasons = placement.trial(() => {
    placement.changeKind(node.host, placement.kinds.vary(node.host.kind, lasting, false));
    pod.shape.refreshRules();
    return ORDER_DEPENDENT.includes(placement.refusal(pod.shape, node.host))
      ? []
      : refusalTexts(placement, pod.shape, node.host);
  });
  if (reasons.length === 0) return;
  throw new ScenarioProblem(
    `${pod.owner.subject}.placement.${node.name}`,
    `a pod of ${pod.owner.subject} does not fit on node "${node.name}": ${reasons.join(", ")}. ` +
      "Place it on another node, or leave it to the scheduler.",
  );
}

/** Puts the pods that exist at 0s on their nodes. Those that fit nowhere count as created at 0s. */
export function placeInitialPods(cluster: Cluster, pods: PodLifecycle, choose: NodeChooser): void {
  const waiting = [...pods.initialPods].sort(
    ([a, aOptions], [b, bOptions]) => turn(a, aOptions) - turn(b, bOptions) || b.shape.priority - a.shape.priority,
  );
  pods.initialPods.clear();
  for (const [pod, { node: name, found }] of waiting) {
    const named = name === null ? undefined : namedNode(cluster, pod, name);
    if (named && !found) checkFit(cluster, pod, named);
    const node = named ?? (found ? undefined : choose(pod));
    if (node === undefined) pod.createdAtMs = 0;
    else pods.bindInitial(pod, node, found?.ready ?? true);
  }
}
