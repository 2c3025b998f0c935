import { formatDuration, MINUTE_MS } from "../../../../model/duration.js";
import type { Scenario } from "../../../../model/scenario.js";
import { subjectName } from "../../../../model/subject.js";
import { lasting, nodeWaste, type NodeWaste } from "../../../../wording/phrases.js";
import { lengthMs, measuredSpan, overlap, type Span } from "../../../../wording/spans.js";
import type { Detector, FindingKinds, Symptom } from "../../../../wording/symptom.js";
import { groupNodeMs, isTargetSignal, wasteIn } from "./waste.js";

/** One pause is the flag at work. It is a finding once a node is this late, and the group loses this share of its time. */
const LATE_MS = 10 * MINUTE_MS;
const WASTED_SHARE = 0.02;
const SCALE_UPS_KEPT = 4;

/** A group's late nodes, and the latest of them. */
interface Delays {
  spans: Span[];
  worst: Pick<Symptom<"CooldownRestarted">, "node" | "dueAtMs" | "freedAtMs" | "scaleUps" | "lastedMs" | "atMs">;
}

/** Unneeded nodes that outlive their timer because the pause after a scale-up covers the whole cluster. */
export function detectRestartedCooldowns(scenario: Scenario): Detector {
  const flags = scenario.clusterAutoscaler;
  if (!flags || flags["scale-down-delay-type-local"] || scenario.nodeGroups.length < 2)
    return { hears: [], finish: () => [] };
  const pauseMs = flags["scale-down-delay-after-add"];
  const unneeded = new Map<string, { group: string; dueAtMs: number; paused: boolean }>();
  const lastScaleUpsMs = new Map<string, number>();
  const delays = new Map<string, Delays>();
  let recent: GroupScaleUp[] = [];

  const release = (subject: string, atMs: number): void => {
    const timer = unneeded.get(subject);
    unneeded.delete(subject);
    if (!timer?.paused) return;
    const { group, dueAtMs } = timer;
    const fromMs = Math.max(dueAtMs, (lastScaleUpsMs.get(group) ?? -Infinity) + pauseMs);
    const freedAtMs = Math.min(atMs, (recent.at(-1)?.atMs ?? 0) + pauseMs);
    const late = overlap({ fromMs, toMs: freedAtMs }, measuredSpan(scenario));
    const lastedMs = lengthMs(late);
    if (lastedMs === 0) return;
    const scaleUps = recent.filter((scaleUp) => scaleUp.group !== group && scaleUp.atMs + pauseMs > fromMs);
    const worst = { node: subjectName(subject), dueAtMs, freedAtMs, scaleUps, lastedMs, atMs: late.fromMs };
    const known = delays.get(group) ?? { spans: [], worst };
    delays.set(group, known);
    known.spans.push(late);
    if (lastedMs > known.worst.lastedMs) known.worst = worst;
  };
  const releaseAll = (atMs: number): void => [...unneeded.keys()].forEach((subject) => release(subject, atMs));

  return {
    records: isTargetSignal,
    hears: ["cluster", "event"],
    onDecision(decision) {
      const { subject, atMs } = decision;
      if (decision.reason === "ScaledUpGroup" || decision.reason === "MinSizeEnforced") {
        lastScaleUpsMs.set(subjectName(subject), atMs);
        recent = [...recent.slice(1 - SCALE_UPS_KEPT), { group: subjectName(subject), atMs }];
      } else if (decision.reason === "ScaleDownInCooldown") {
        const timer = unneeded.get(subject);
        if (timer) timer.paused = true;
      } else if (decision.action === "unneeded") {
        release(subject, atMs);
        unneeded.set(subject, {
          group: decision.details.group ?? "",
          dueAtMs: decision.details.dueAtMs,
          paused: false,
        });
      } else if (decision.action === "keep" || decision.action === "drain" || decision.reason === "NodeLost")
        release(subject, atMs);
      else if (decision.reason === "ClusterUnhealthy") releaseAll(atMs);
    },
    finish(run) {
      releaseAll(scenario.durationMs);
      return [...delays].flatMap(([group, { spans, worst }]): Symptom | [] => {
        const waste = wasteIn(scenario, run, { group, spans, needed: 0 });
        if (worst.lastedMs <= LATE_MS || waste.nodeMs < WASTED_SHARE * groupNodeMs(run, group)) return [];
        return {
          kind: "CooldownRestarted",
          subject: `nodeGroups.${group}`,
          ...worst,
          ...waste,
          shownOn: [`nodes.${worst.node}`],
        };
      });
    },
  };
}

export interface GroupScaleUp {
  group: string;
  atMs: number;
}

declare module "../../../../wording/symptom.js" {
  interface Facts {
    CooldownRestarted: NodeWaste & { node: string; dueAtMs: number; freedAtMs: number; scaleUps: GroupScaleUp[] };
  }
}

export const COOLDOWN_FINDINGS: FindingKinds<"CooldownRestarted"> = {
  CooldownRestarted: {
    rank: 260,
    meaning: "Other groups' scale-ups keep putting off the removal of unneeded nodes",
    words: (symptom, { scenario }) => ({
      title: `Scale-ups in other groups kept unneeded nodes of ${subjectName(symptom.subject)} up to ${lasting(symptom.lastedMs)} longer`,
      evidence: `${symptom.node} was due to go at ${formatDuration(symptom.dueAtMs)} and was held until ${formatDuration(symptom.freedAtMs)}. Each scale-up (${symptom.scaleUps.map(({ group, atMs }) => `${group} at ${formatDuration(atMs)}`).join(", ")}) restarts a ${formatDuration(scenario.clusterAutoscaler?.["scale-down-delay-after-add"] ?? 0)} pause that covers the whole cluster.`,
      cost: nodeWaste(symptom, scenario),
      suggestion:
        "Set scale-down-delay-type-local to true, so that each group has its own pause, or shorten scale-down-delay-after-add.",
    }),
  },
};
