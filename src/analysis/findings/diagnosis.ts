import { addTo } from "../../engine/collections.js";
import type { RecordingPlan, Run } from "../../model/run.js";
import type { Scenario } from "../../model/scenario.js";
import { detectFlapping } from "./flapping.js";
import { detectHpaFaults } from "./hpa/faults.js";
import { detectPinnedHpas } from "./hpa/pinned.js";
import { detectReplicaResets } from "./hpa/resets.js";
import { detectSurplusReplicas } from "./hpa/surplus.js";
import { FINDING_KINDS, type FindingKind } from "./kinds.js";
import { detectAbandonedDrains } from "./nodes/abandoned-drains.js";
import { detectRestartedCooldowns } from "./nodes/cooldowns.js";
import { detectFailedScaleUps, detectHalts } from "./nodes/failed-scale-ups.js";
import { detectKeptNodes } from "./nodes/kept-nodes.js";
import { detectPendingPods } from "./nodes/pending-pods.js";
import { detectRunnerTrouble } from "./runner-pools.js";
import { detectSlowScaleUps } from "./slow-scale-ups.js";
import type { Detector, Symptom } from "./symptom.js";

const DETECTORS = [
  detectPinnedHpas,
  detectHpaFaults,
  detectSurplusReplicas,
  detectReplicaResets,
  detectFlapping,
  detectSlowScaleUps,
  detectPendingPods,
  detectFailedScaleUps,
  detectHalts,
  detectKeptNodes,
  detectAbandonedDrains,
  detectRestartedCooldowns,
  detectRunnerTrouble,
];

const NO_NEW_NODES: readonly FindingKind[] = ["ClusterUnhealthy", "BackoffGoesInCircles", "ScaleUpsFail"];
const REFUSED: readonly FindingKind[] = ["PodsFitNoGroup", "PinnedAtMaxSize", "PinnedAtClusterLimit"];

/** Like symptoms: the worst, and the subjects of the others. */
export interface Diagnosis {
  symptom: Symptom;
  alike: string[];
}

/** Who bears the cost: the owner of the pods that wait, or else the subject. */
export function ownerOf(symptom: Symptom): string {
  return "owner" in symptom ? symptom.owner : symptom.subject;
}

/** A wait is told once, by its cause. */
function isExplained(symptom: Symptom, causes: readonly Symptom[]): boolean {
  if (!["PodsStayPending", "SlowScaleUp", "JobsWaitLong"].includes(symptom.kind)) return false;
  const endMs = symptom.atMs + symptom.lastedMs;
  return causes.some((cause) => {
    const coincides = cause.atMs <= endMs && symptom.atMs <= cause.atMs + cause.lastedMs;
    if (NO_NEW_NODES.includes(cause.kind)) return coincides;
    return ownerOf(cause) === symptom.subject && (coincides || symptom.kind === "JobsWaitLong");
  });
}

function withoutEchoes(symptoms: readonly Symptom[]): Symptom[] {
  const causeKinds = [...NO_NEW_NODES, ...REFUSED, "ReplicasResetUnderHpa"];
  const causes = symptoms.filter(({ kind }) => causeKinds.includes(kind));
  const left = symptoms.filter((symptom) => !isExplained(symptom, causes));
  // A wait that ended with a new node is better told by its stages.
  const slow = new Set(left.flatMap(({ kind, subject }) => (kind === "SlowScaleUp" ? subject : [])));
  return left.filter(
    (symptom) => symptom.kind !== "PodsStayPending" || symptom.unresolved || !slow.has(symptom.subject),
  );
}

function mergeAndRank(symptoms: readonly Symptom[]): Diagnosis[] {
  const kinds = Object.keys(FINDING_KINDS);
  const ranked = symptoms.toSorted((a, b) => kinds.indexOf(a.kind) - kinds.indexOf(b.kind) || b.lastedMs - a.lastedMs);
  const merged = new Map<string, { symptom: Symptom; owners: Set<string> }>();
  for (const symptom of ranked) {
    const key = `${symptom.kind} ${symptom.variant}`;
    const known = merged.get(key) ?? { symptom, owners: new Set() };
    merged.set(key, known);
    known.owners.add(ownerOf(symptom));
  }
  return [...merged.values()].map(({ symptom, owners }) => ({ symptom, alike: [...owners].slice(1) }));
}

/** Follows a run, and at its end says what was wrong with it, the gravest first. */
export function watchForSymptoms(scenario: Scenario): { plan: RecordingPlan; finish(run: Run): Diagnosis[] } {
  const detectors = DETECTORS.map((detect) => detect(scenario));
  const listeners = new Map<string, Detector[]>();
  for (const detector of detectors) {
    for (const controller of detector.hears) addTo(listeners, controller, detector);
  }
  return {
    plan: {
      records: (signal) => detectors.some((detector) => detector.records?.(signal)),
      onDecision(decision) {
        for (const detector of listeners.get(decision.controller) ?? []) detector.onDecision?.(decision);
      },
    },
    finish: (run) => mergeAndRank(withoutEchoes(detectors.flatMap((detector) => detector.finish(run)))),
  };
}
