import { groupedBy, highest, remembered } from "../../../../engine/collections.js";
import type { DecisionFor } from "../../../../model/decision.js";
import { formatDuration, MINUTE_MS } from "../../../../model/duration.js";
import { counted } from "../../../../model/numbers.js";
import type { Scenario } from "../../../../model/scenario.js";
import { scopeOf, subjectName } from "../../../../model/subject.js";
import { ANNOTATIONS } from "../../../../model/well-known.js";
import { figuresOf } from "../../../../wording/figures.js";
import { lasting, usedTime } from "../../../../wording/phrases.js";
import type { Detector, FindingKinds, Setting, Symptom } from "../../../../wording/symptom.js";
import type { EvictedPods } from "../../model/decisions.js";
import { poolSubject } from "../../model/index.js";
import { CAPACITY_TYPE_LABEL } from "../../model/labels.js";
import { TERMINATION_CAUSES } from "../wording.js";

/** Expiries that follow each other this closely overlap in their drains and their wait for new nodes. */
const EXPIRY_GAP_MS = 2 * MINUTE_MS;
const LEAST_EXPIRING = 3;

type Eviction = DecisionFor<"Evicted" | "Terminated">;

export interface Casualties {
  decision: Eviction;
  pods: number;
  ranMs: number;
}

declare module "../../../../wording/symptom.js" {
  interface Facts {
    JobsKilledByDisruption: Casualties;
    LoneReplicaEvicted: Casualties;
    NodesExpireTogether: { nodes: number; pods: number; ageMs: number };
  }
}

function kindOf({
  subject,
  controllerKind,
  replicas,
}: EvictedPods): "JobsKilledByDisruption" | "LoneReplicaEvicted" | null {
  // Lost CI jobs have a finding of their own.
  if (scopeOf(subject) !== "workloads") return null;
  if (controllerKind === "Job") return "JobsKilledByDisruption";
  return replicas === 1 || controllerKind === null ? "LoneReplicaEvicted" : null;
}

/** Pods that Karpenter ended, and for which that is more than a move. */
export function detectCasualties({ measureFromMs }: Scenario): Detector {
  const symptoms = new Map<string, Symptom<"JobsKilledByDisruption" | "LoneReplicaEvicted">>();
  return {
    hears: ["karpenter"],
    onDecision(decision) {
      const { reason, details, atMs } = decision;
      if ((reason !== "Evicted" && reason !== "Terminated") || atMs < measureFromMs || details.cause === "NodeLost")
        return;
      for (const owner of reason === "Evicted" ? details.pods : details.killed) {
        const kind = kindOf(owner);
        if (!kind) continue;
        const fresh = {
          kind,
          subject: owner.subject,
          variant: details.cause,
          shownOn: [decision.subject],
          atMs,
          lastedMs: 0,
          decision,
          pods: 0,
          ranMs: 0,
        };
        const symptom = remembered(symptoms, [kind, owner.subject, details.cause], () => fresh);
        symptom.pods += owner.pods;
        symptom.ranMs += owner.ranMs;
      }
    },
    finish: () => [...symptoms.values()].sort((a, b) => b.pods - a.pods),
  };
}

export function detectMassExpiry({ measureFromMs }: Scenario): Detector {
  const waves: Symptom<"NodesExpireTogether">[] = [];
  return {
    hears: ["karpenter"],
    onDecision({ reason, details, atMs }) {
      if (reason !== "Expired" || atMs < measureFromMs) return;
      const subject = poolSubject(details.pool);
      const wave = waves.findLast((each) => each.subject === subject);
      if (wave && atMs - wave.atMs - wave.lastedMs <= EXPIRY_GAP_MS)
        Object.assign(wave, { lastedMs: atMs - wave.atMs, nodes: wave.nodes + 1, pods: wave.pods + details.pods });
      else
        waves.push({
          kind: "NodesExpireTogether",
          subject,
          atMs,
          lastedMs: 0,
          nodes: 1,
          pods: details.pods,
          ageMs: details.ageMs,
        });
    },
    finish: (run) =>
      [...groupedBy(waves, ({ subject }) => subject)].flatMap(([subject, own]) => {
        const largest = highest(own, ({ nodes }) => nodes) ?? own[0];
        return largest.nodes >= Math.max(LEAST_EXPIRING, (figuresOf(run, "nodePools", subject).peakNodes ?? 0) / 5)
          ? largest
          : [];
      }),
  };
}

function evidenceOf({ decision }: Casualties, { describe }: Setting): string {
  return `At ${formatDuration(decision.atMs)}, on ${subjectName(decision.subject)}: ${describe(decision)}.`;
}

/** `do-not-disrupt` holds off neither the cloud nor a drain's deadline. */
function protection({ decision }: Casualties): string {
  if (decision.details.cause === "SpotInterrupted") return `have them select ${CAPACITY_TYPE_LABEL}: on-demand`;
  if (decision.reason === "Evicted" && decision.details.forced) return "raise the pool's terminationGracePeriod";
  return `annotate them ${ANNOTATIONS.doNotDisrupt}: "true"`;
}

export const CASUALTY_FINDINGS: FindingKinds<"JobsKilledByDisruption" | "LoneReplicaEvicted" | "NodesExpireTogether"> =
  {
    JobsKilledByDisruption: {
      rank: 171,
      meaning: "Karpenter evicted a Job's running pods, whose work is lost",
      words: (symptom, setting) => ({
        title: `${counted(symptom.pods, "running pod")} of ${subjectName(symptom.subject)} ended by ${TERMINATION_CAUSES[symptom.decision.details.cause]}`,
        evidence: evidenceOf(symptom, setting),
        cost: `${usedTime(symptom.ranMs, "pod")} of work lost.`,
        suggestion: `To let its pods finish, ${protection(symptom)}.`,
      }),
    },
    LoneReplicaEvicted: {
      rank: 172,
      meaning: "Karpenter evicted a workload's only pod, or a bare pod",
      words: (symptom, setting) => ({
        title: `${subjectName(symptom.subject)} lost its only pod to ${TERMINATION_CAUSES[symptom.decision.details.cause]}`,
        evidence: evidenceOf(symptom, setting),
        cost: `It was down ${counted(symptom.pods, "time")}, each until a new pod was ready. Karpenter waits for a new node, never for a new pod.`,
        suggestion: `Run two pods under a PodDisruptionBudget, or ${protection(symptom)}.`,
      }),
    },
    NodesExpireTogether: {
      rank: 173,
      meaning: "Many nodes of a pool reach `expireAfter` together, and no budget spaces them out",
      words: ({ subject, atMs, lastedMs, nodes, pods, ageMs }) => ({
        title: `${nodes} nodes of ${subjectName(subject)} expired within ${lasting(lastedMs)}`,
        evidence: `They reached the age of ${formatDuration(ageMs)} from ${formatDuration(atMs)} on. Expiry waits for no budget and no replacement, and the new nodes will be of one age again.`,
        cost: `${counted(pods, "pod")} had to move at once, with only PodDisruptionBudgets to pace them.`,
        suggestion: `Give the workloads PodDisruptionBudgets, or set ${subject}.template.spec.expireAfter=Never and renew nodes by drift, which keeps to the budgets.`,
      }),
    },
  };
