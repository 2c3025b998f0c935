// Upstream: karpenter/pkg/controllers/nodeclaim/disruption/drift.go

import { requirementsOf, unmetKey } from "../../model/requirements.js";
import type { ClaimTemplate } from "../../model/spec.js";
import type { KarpenterContext } from "../context.js";
import { inWholeSeconds, type NodeClaim } from "../state/state-node.js";

/** By their names in a NodePool. The order within a list or a map is no change. */
const HASHED_FIELDS: Record<string, (template: ClaimTemplate) => unknown> = {
  labels: ({ labels }) => Object.entries(labels).sort(),
  annotations: ({ annotations }) => Object.entries(annotations).sort(),
  taints: ({ taints }) => taints.map(({ key, value, effect }) => [key, value, effect]).sort(),
  startupTaints: ({ startupTaints }) => startupTaints.map(({ key, value, effect }) => [key, value, effect]).sort(),
  expireAfter: ({ expireAfterMs }) => expireAfterMs,
  terminationGracePeriod: ({ terminationGraceMs }) => terminationGraceMs,
  nodeClassRef: ({ nodeClassRef: ref }) => [ref?.group, ref?.kind, ref?.name],
};

function driftOf({
  origin,
  pool,
  machine,
}: NodeClaim): { cause: "NodePoolDrifted" | "RequirementsDrifted"; key: string } | null {
  const { template } = pool.spec;
  const differs = (read: (each: ClaimTemplate) => unknown): boolean =>
    JSON.stringify(read(template)) !== JSON.stringify(read(origin.template));
  const changed =
    template === origin.template ? undefined : Object.entries(HASHED_FIELDS).find(([, read]) => differs(read));
  if (changed) return { cause: "NodePoolDrifted", key: changed[0] };
  const key = unmetKey(requirementsOf(template.requirements), machine.labels);
  return key === undefined ? null : { cause: "RequirementsDrifted", key };
}

export function reviewDrift({ world, record }: KarpenterContext, claim: NodeClaim): void {
  const { nowMs } = world.clock;
  const drift = claim.deletion ? null : driftOf(claim);
  if (!drift) claim.driftedAtMs = null;
  if (!drift || claim.driftedAtMs !== null) return;
  claim.driftedAtMs = inWholeSeconds(nowMs);
  record({
    subject: claim.subject,
    action: "none",
    reason: "DriftDetected",
    details: { ...claim.facts(nowMs), ...drift },
  });
}
