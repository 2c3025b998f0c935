// Upstream: karpenter/pkg/controllers/provisioning/provisioner.go

import type { DecisionFor } from "../../../../model/decision.js";
import { HOSTNAME_LABEL, selectorOf } from "../../../../model/labels.js";
import type { PodTemplate } from "../../../../model/pod-template.js";
import type { Pod } from "../../../../state/pod.js";
import { isReservedLabel, NODE_POOL_LABEL, optsOutOfPools } from "../../model/labels.js";
import type { KarpenterContext } from "../context.js";
import { largestFirst } from "../scheduling/scheduler.js";
import { isProvisionable, willMove } from "../state/pod-traits.js";

type Omission = Omit<DecisionFor<"PodsIgnored">["details"], "pods">;

const OMISSIONS = new WeakMap<PodTemplate, Omission | null>();

function omissionByTemplate(template: PodTemplate): Omission | null {
  const { nodeSelector, nodeAffinity } = template;
  const terms = [...nodeAffinity.required, ...nodeAffinity.preferred.map(({ term }) => term)];
  const requirements = [...selectorOf(nodeSelector), ...terms.flatMap(({ labels }) => labels)];
  if (optsOutOfPools(template)) return { cause: "opted-out", key: NODE_POOL_LABEL };
  if (terms.some(({ fields }) => fields.length > 0)) return { cause: "match-fields", key: "metadata.name" };
  const reserved = requirements.find(({ key }) => key === HOSTNAME_LABEL || isReservedLabel(key));
  return reserved ? { cause: "label", key: reserved.key } : null;
}

/** Why Karpenter does not provision for a pending pod; null if it does. */
export function omissionOf({ shape, template }: Pod): Omission | null {
  if (shape.hasClaims && shape.missingClaim) return { cause: "volume", key: shape.missingClaim.name };
  if (!OMISSIONS.has(template)) OMISSIONS.set(template, omissionByTemplate(template));
  return OMISSIONS.get(template) ?? null;
}

/** What every pass has to place: the pending pods, and those of the nodes that are on their way out. */
export function podsToPlace({ world, state }: KarpenterContext): Pod[] {
  const pods = [...world.cluster.pendingPods].filter((pod) => isProvisionable(pod) && !omissionOf(pod));
  for (const claim of state.deleting) for (const pod of claim.pods) if (willMove(pod, world)) pods.push(pod);
  return pods.sort(largestFirst);
}
