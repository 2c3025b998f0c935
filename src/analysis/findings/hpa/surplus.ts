import { isScaling, type ScalingDecision } from "../../../model/decision-kinds.js";
import { MINUTE_MS } from "../../../model/duration.js";
import type { HpaDecision } from "../../../model/hpa/decisions.js";
import type { Scenario } from "../../../model/scenario.js";
import { Episodes, headingOf } from "../episodes.js";
import { lastingMs } from "../lasting.js";
import type { Detector, Symptom } from "../symptom.js";
import { decidingReport } from "./deciding-metric.js";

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
