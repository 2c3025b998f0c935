import { formatDuration, MINUTE_MS } from "../../../../model/duration.js";
import type { Scenario } from "../../../../model/scenario.js";
import { subjectName } from "../../../../model/subject.js";
import { Episodes, headingOf, lastingMs } from "../../../../wording/episodes.js";
import { lasting, usedTime } from "../../../../wording/phrases.js";
import type { Detector, Symptom, FindingKinds } from "../../../../wording/symptom.js";
import { decidingReport, isScaling, type HpaDecision, type ScalingDecision } from "../../model/decisions.js";
import { describeHpaDecision, describeHpaMetric } from "../wording.js";

/** Longer than the default scale-down window, after which a passing surplus would have gone. */
const SURGE_KEPT_MS = 6 * MINUTE_MS;

/** The workloads whose pods use the same memory whatever the load. */
function withFixedMemory({ metrics }: Scenario): Set<string> {
  const entries = metrics.filter((spec) => spec.kind === "pods").filter(({ name }) => name === "memory");
  const subjects = new Set(entries.map(({ workload }) => `workloads.${workload}`));
  for (const { workload, total } of entries) if (total !== null) subjects.delete(`workloads.${workload}`);
  return subjects;
}

/** Memory decides the count, and asks for no more. */
function isHeldByMemory(decision: ScalingDecision): boolean {
  const { reason, to, details } = decision;
  if (reason !== "BelowTarget" && reason !== "WithinTolerance") return false;
  return decidingReport(decision).name === "memory" && (to ?? 0) > details.minReplicas;
}

/** Pods that an HPA keeps though no load asks for them. */
export function detectSurplusReplicas(scenario: Scenario): Detector {
  const fixedMemory = withFixedMemory(scenario);
  const memory = new Episodes<ScalingDecision>(scenario);
  const surges = new Episodes<ScalingDecision>(scenario);
  const surgePods = new Map<string, number>();

  const followSurge = (decision: HpaDecision): void => {
    const { subject, atMs, from, to } = decision;
    if (from === to) return;
    // Within the tolerance a count rises only by taking the pods that exist, and only a rollout makes more exist.
    if (decision.reason === "WithinTolerance" && decision.action === "scale-up") {
      const pods = (surges.has(subject) ? (surgePods.get(subject) ?? 0) : 0) + (to ?? 0) - (from ?? 0);
      surgePods.set(subject, pods);
      surges.begin(subject, atMs, decision, pods);
    } else surges.end(subject, atMs);
  };

  const followMemory = (decision: HpaDecision): void => {
    const { subject, atMs, to } = decision;
    if (fixedMemory.has(subject) && isScaling(decision) && isHeldByMemory(decision)) {
      memory.begin(subject, atMs, decision, (to ?? 0) - decision.details.minReplicas);
    } else memory.end(subject, atMs);
  };

  return {
    hears: ["hpa"],
    onDecision(decision) {
      if (decision.controller !== "hpa") return;
      followSurge(decision);
      followMemory(decision);
    },
    finish: () => [
      ...memory
        .finish()
        .filter(({ lastedMs }) => lastedMs >= lastingMs(scenario))
        .map((tally): Symptom => ({
          kind: "MemoryNeverScalesIn",
          ...headingOf(tally),
          decision: tally.cause,
          podMs: tally.weightedMs,
        })),
      ...surges
        .finish()
        .filter(({ longestMs }) => longestMs >= SURGE_KEPT_MS)
        .map((tally): Symptom => ({
          kind: "RolloutAddsReplicas",
          ...headingOf(tally),
          decision: tally.cause,
          podMs: tally.weightedMs,
        })),
    ],
  };
}

declare module "../../../../wording/symptom.js" {
  interface Facts {
    MemoryNeverScalesIn: { decision: ScalingDecision; podMs: number };
    RolloutAddsReplicas: { decision: ScalingDecision; podMs: number };
  }
}

export const SURPLUS_FINDINGS: FindingKinds<"MemoryNeverScalesIn" | "RolloutAddsReplicas"> = {
  MemoryNeverScalesIn: {
    rank: 280,
    meaning: "Memory that does not follow the load holds an HPA above `minReplicas`",
    words: ({ subject, lastedMs, decision, podMs }) => ({
      title: `Memory held ${subjectName(subject)} above minReplicas ${decision.details.minReplicas} for ${lasting(lastedMs)}`,
      evidence: `At ${formatDuration(decision.atMs)}, ${describeHpaMetric(decidingReport(decision), decision.details.tolerance)}. A pod uses the same memory however many there are, and the count is rounded up, so being under the target removes no further pod.`,
      cost: `Up to ${usedTime(podMs, "pod")} above the minimum.`,
      suggestion: "Scale on a metric that follows the load, such as cpu or requests, and take memory out of the HPA.",
    }),
  },
  RolloutAddsReplicas: {
    rank: 290,
    meaning: "An HPA took a rollout's surge pods for the count to keep",
    words: ({ subject, lastedMs, decision, podMs }) => ({
      title: `A rollout took ${subjectName(subject)} from ${decision.from} to ${decision.to} replicas with no rise in load`,
      evidence: `At ${formatDuration(decision.atMs)}, ${describeHpaDecision(decision)}, the rollout's surge included. The higher count stood for ${lasting(lastedMs)}.`,
      cost: `${usedTime(podMs, "pod")} that the metric did not ask for.`,
      suggestion: "Roll out with maxSurge 0 and a maxUnavailable of 1 or more, or scale on a Resource or Pods metric.",
    }),
  },
};
