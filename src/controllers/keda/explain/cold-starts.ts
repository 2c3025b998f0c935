import { addTo, highest } from "../../../engine/collections.js";
import { lastIndexAtOrBefore } from "../../../engine/track.js";
import type { Decision } from "../../../model/decision.js";
import { formatDuration, MINUTE_MS } from "../../../model/duration.js";
import { counted } from "../../../model/numbers.js";
import type { Run } from "../../../model/run.js";
import type { Scenario } from "../../../model/scenario.js";
import { subjectName } from "../../../model/subject.js";
import { lasting, sentences } from "../../../wording/phrases.js";
import type { Detector, FindingKinds, Symptom } from "../../../wording/symptom.js";
import { trackOf } from "../../../wording/tracks.js";
import { isScaling } from "../../hpa/model/decisions.js";
import { mayReachZero } from "../model/spec.js";
import { messageWaits } from "./findings.js";

/** A cold start is worth a finding when work waits this long for the first pod. */
const SLOW_MS = MINUTE_MS;
/** Scale-ups that follow each other this closely are one climb. */
const CLIMB_GAP_MS = MINUTE_MS;

interface Wake {
  atMs: number;
  noticedAfterMs: number;
  /** The HPA's last step up from it. */
  climbedAtMs: number;
  climbedTo: number;
}

declare module "../../../wording/symptom.js" {
  interface Facts {
    ColdStart: { stagesMs: Record<"poll" | "node" | "podStart" | "hpa", number>; climbedTo: number; wakes: number };
    CountRestoredAfterWake: { decision: Decision };
  }
}

function slowestStart(subject: string, wakes: readonly Wake[], startupMs: number, run: Run): Symptom | undefined {
  const { timesMs, values } = trackOf(run.signals, `${subject}.ready`);
  const starts = wakes.flatMap(
    ({ atMs, noticedAfterMs: poll, climbedAtMs, climbedTo }, order): Symptom<"ColdStart">[] => {
      let index = Math.max(0, lastIndexAtOrBefore(timesMs, atMs));
      while (values[index] === 0) index++;
      const readyAtMs = Math.max(atMs, timesMs[index] ?? Infinity);
      if (readyAtMs >= (wakes[order + 1]?.atMs ?? Infinity) || poll + readyAtMs - atMs < SLOW_MS) return [];
      const stagesMs = {
        poll,
        node: Math.max(0, readyAtMs - startupMs - atMs),
        podStart: startupMs,
        hpa: climbedAtMs - atMs,
      };
      return [
        {
          kind: "ColdStart",
          subject,
          atMs: atMs - poll,
          lastedMs: poll + readyAtMs - atMs,
          stagesMs,
          climbedTo,
          wakes: wakes.length,
        },
      ];
    },
  );
  return highest(starts, ({ lastedMs }) => lastedMs);
}

export function detectColdStarts(scenario: Scenario): Detector {
  const sleepers = new Set(scenario.scalers.filter(mayReachZero).map(({ target }) => `workloads.${target}.ready`));
  const wakes = new Map<string, Wake[]>();
  const restored = new Map<string, Symptom>();
  return {
    hears: sleepers.size > 0 ? ["keda", "hpa"] : [],
    records: (signal) => sleepers.has(signal),
    onDecision(decision) {
      const { subject, atMs, from, to } = decision;
      const isWake = decision.reason === "Activated" || (decision.reason === "JobsCreated" && from === 0);
      if (isWake && atMs >= scenario.measureFromMs && sleepers.has(`${subject}.ready`)) {
        addTo(wakes, subject, {
          atMs,
          noticedAfterMs: decision.details.noticedAfterMs,
          climbedAtMs: atMs,
          climbedTo: to ?? 0,
        });
      }
      const wake =
        decision.controller === "hpa" && decision.action === "scale-up" ? wakes.get(subject)?.at(-1) : undefined;
      if (!wake || atMs - wake.climbedAtMs > CLIMB_GAP_MS) return;
      if (isScaling(decision) && decision.details.recommendation < (to ?? 0)) {
        if (!restored.has(subject))
          restored.set(subject, { kind: "CountRestoredAfterWake", subject, atMs, lastedMs: 0, decision });
      } else Object.assign(wake, { climbedAtMs: atMs, climbedTo: to });
    },
    finish: (run) => [
      ...restored.values(),
      ...scenario.workloads.flatMap(({ id, startupMs }) => {
        const own = wakes.get(`workloads.${id}`);
        return (own && slowestStart(`workloads.${id}`, own, startupMs, run)) ?? [];
      }),
    ],
  };
}

const STAGES = {
  poll: ["for KEDA's next poll", "Lower pollingInterval, or keep a pod with minReplicaCount: 1."],
  node: [
    "for a node",
    "Keep a node with minSize: 1, or a pod with minReplicaCount: 1; a longer cooldownPeriod makes it rarer.",
  ],
  podStart: [
    "for the pod to start",
    "Shorten the pod's start, or keep one with minReplicaCount: 1; a longer cooldownPeriod makes it rarer.",
  ],
} as const;

export const COLD_START_FINDINGS: FindingKinds<"ColdStart" | "CountRestoredAfterWake"> = {
  ColdStart: {
    rank: 175,
    meaning: "Work waited a minute or more for the first pod of a workload that KEDA woke from zero",
    explainsWaits: "own",
    words({ subject, atMs, lastedMs, stagesMs, climbedTo, wakes }, { scenario, run }) {
      const stages = (["poll", "node", "podStart"] as const).filter((stage) => stagesMs[stage] > 0);
      const [longest = "poll"] = stages.toSorted((a, b) => stagesMs[b] - stagesMs[a]);
      return {
        title: `${subjectName(subject)} took ${lasting(lastedMs)} to wake from zero`,
        evidence: sentences(
          `From ${formatDuration(atMs)} until its first pod was ready: ${stages.map((stage) => `${lasting(stagesMs[stage])} ${STAGES[stage][0]}`).join(", ")}.`,
          stagesMs.hpa > 0 &&
            `The HPA took ${lasting(stagesMs.hpa)} from the wake to ask for ${counted(climbedTo, "pod")}.`,
        ),
        cost: sentences(`It woke ${counted(wakes, "time")}.`, messageWaits(scenario, run, subject)),
        suggestion: STAGES[longest][1],
      };
    },
  },
  CountRestoredAfterWake: {
    rank: 335,
    meaning:
      "After a wake from zero, the HPA's recommendations from before the sleep brought back pods that no load needed",
    words: ({ subject, atMs, decision }, { describe }) => ({
      title: `Old recommendations took ${subjectName(subject)} back to ${decision.to} pods after a wake`,
      evidence: `At ${formatDuration(atMs)}, ${describe(decision)}. The HPA lives on at zero, and keeps what it recommended before.`,
      cost: "Pods that the load did not ask for, until the window had passed.",
      suggestion:
        "Make cooldownPeriod at least as long as the HPA's scale-down window, or give the ScaledObject a behavior.",
    }),
  },
};
