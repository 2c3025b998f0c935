import type { DecisionFor } from "../../../../model/decision.js";
import type { Run } from "../../../../model/run.js";
import type { Scenario } from "../../../../model/scenario.js";
import { subjectName } from "../../../../model/subject.js";
import { Episodes, type Tally } from "../../../../wording/episodes.js";
import { quoting } from "../../../../wording/phrases.js";
import {
  isPendingSignal,
  pendingFor,
  pendingTrack,
  type PodWait,
  podWait,
  REFUSED_MS,
  waitOf,
} from "../../../../wording/pod-waits.js";
import { isPositive, lengthMs, measuredSpan, spansWhere } from "../../../../wording/spans.js";
import type { Detector, FindingKinds, Setting, Symptom, Words } from "../../../../wording/symptom.js";
import type { PoolRefusal } from "../../model/decisions.js";
import { poolSubject } from "../../model/index.js";
import { nearestRefusal, obstacleFix } from "../fixes.js";

type Refused = DecisionFor<"NoPoolFits" | "PodsIgnored" | "InsufficientCapacity">;
type PendingKind = "PodsFitNoPool" | "PinnedAtPoolLimit" | "PoolOutOfStock";

declare module "../../../../wording/symptom.js" {
  interface Facts {
    PodsFitNoPool: PodWait & { decision: Refused };
    PinnedAtPoolLimit: PodWait & { decision: Refused };
    PoolOutOfStock: PodWait & { decision: Refused };
  }
}

function refusalOf(decision: Refused): PoolRefusal | undefined {
  if (decision.reason === "NoPoolFits") return nearestRefusal(decision.details.pools);
  return decision.reason === "PodsIgnored"
    ? undefined
    : { pool: subjectName(decision.subject), cause: "offering", types: 0, outOfStock: true };
}

function kindOf(refusal: PoolRefusal | undefined): PendingKind {
  if (refusal?.cause === "limit") return "PinnedAtPoolLimit";
  return refusal?.cause === "offering" && refusal.outOfStock ? "PoolOutOfStock" : "PodsFitNoPool";
}

/** Pods for which Karpenter makes no node. */
export function detectUnprovisionedPods(scenario: Scenario): Detector {
  const byKind = {
    PodsFitNoPool: new Episodes<Refused>(scenario),
    PinnedAtPoolLimit: new Episodes<Refused>(scenario),
    PoolOutOfStock: new Episodes<Refused>(scenario),
  };
  const hasPools = scenario.nodePools.length > 0;
  const shortestMs = Math.min(REFUSED_MS, lengthMs(measuredSpan(scenario)) / 2);
  const note = (owner: string, atMs: number, decision?: Refused): void => {
    for (const episodes of Object.values(byKind)) episodes.end(owner, atMs);
    if (decision) byKind[kindOf(refusalOf(decision))].begin(owner, atMs, decision);
  };
  const symptomOf = (
    kind: PendingKind,
    { subject: owner, cause: decision, spans }: Tally<Refused>,
    run: Run,
  ): Symptom[] => {
    const track = pendingTrack(run, [owner]);
    // The pods may have found room before the next word on them.
    const waits = spans.flatMap((span) =>
      spansWhere(track, span, isPositive).filter(({ fromMs }) => fromMs === span.fromMs),
    );
    if (!waits[0] || !waits.some((span) => lengthMs(span) >= shortestMs)) return [];
    const wait = waitOf(owner, waits, track, scenario);
    const pool = kind === "PodsFitNoPool" ? undefined : refusalOf(decision)?.pool;
    const subject = pool === undefined ? owner : poolSubject(pool);
    return [{ kind, subject, atMs: waits[0].fromMs, lastedMs: wait.waitMs, ...wait, decision }];
  };
  return {
    hears: hasPools ? ["karpenter", "cluster"] : [],
    records: (signal) => hasPools && isPendingSignal(signal),
    onDecision(decision) {
      const { reason, details, subject, atMs } = decision;
      if (reason === "NoPoolFits" || reason === "PodsIgnored") note(subject, atMs, decision);
      else if (reason === "PodsNominated") note(subject, atMs);
      else if (reason === "InsufficientCapacity") for (const owner of details.pods) note(owner.subject, atMs, decision);
      else if (reason === "Launched" || reason === "ScaledUpGroup")
        for (const owner of details.pods) note(owner.subject, atMs);
    },
    finish: (run) =>
      (Object.keys(byKind) as PendingKind[]).flatMap((kind) =>
        byKind[kind].finish().flatMap((tally) => symptomOf(kind, tally, run)),
      ),
  };
}

function words(title: string, symptom: Symptom<PendingKind>, { run, describe }: Setting): Words {
  const refusal = refusalOf(symptom.decision);
  return {
    title,
    evidence: quoting(describe)(symptom.decision),
    cost: podWait(symptom, run),
    suggestion: refusal ? obstacleFix(refusal) : "Change what the pods ask for, or give them a node outside the pools.",
  };
}

export const UNPROVISIONED_FINDINGS: FindingKinds<PendingKind> = {
  PodsFitNoPool: {
    rank: 25,
    meaning: "Pending pods fit a new node of no Karpenter pool",
    explainsWaits: "own",
    words: (symptom, setting) => words(`Pods of ${subjectName(symptom.owner)} fit no node pool`, symptom, setting),
  },
  PoolOutOfStock: {
    rank: 105,
    meaning: "Pods wait because all that their pool allows is out of stock",
    explainsWaits: "own",
    words: (symptom, setting) =>
      words(
        `${subjectName(symptom.subject)} found no capacity for ${pendingFor([symptom.owner], symptom.lastedMs)}`,
        symptom,
        setting,
      ),
  },
  PinnedAtPoolLimit: {
    rank: 115,
    meaning: "Pods wait because their pool is at its `limits`",
    explainsWaits: "own",
    words: (symptom, setting) =>
      words(
        `${subjectName(symptom.subject)} could not grow past its limits for ${pendingFor([symptom.owner], symptom.lastedMs)}`,
        symptom,
        setting,
      ),
  },
};
