import type { Decision } from "../../model/decision.js";
import { formatDuration, MINUTE_MS } from "../../model/duration.js";
import { counted } from "../../model/numbers.js";
import type { Scenario } from "../../model/scenario.js";
import { subjectName } from "../../model/subject.js";
import { figuresOf } from "../../wording/figures.js";
import { lasting, sentences, unmetDemand } from "../../wording/phrases.js";
import type { Detector, FindingKinds, Setting, Symptom, Words } from "../../wording/symptom.js";

/** A swing sheds at least this share of the count, and has half of it back within `REGRET_MS` of its last step down. */
const SWING_SHARE = 0.25;
const REGRET_MS = 10 * MINUTE_MS;
/** So many swings, each within `STREAK_GAP_MS` of the one before, are flapping. */
const STREAK = 3;
const STREAK_GAP_MS = 45 * MINUTE_MS;

interface Watch {
  /** The fall that is under way or has just ended. */
  fall: (Omit<Swing, "roseAtMs"> & { rising: boolean }) | null;
  streak: { swings: number; first: Swing; lastAtMs: number } | null;
  symptom: Symptom<"Flapping"> | null;
}

function isAutoscaling({ controller, reason, action }: Decision): boolean {
  if (controller === "hpa") return action === "scale-up" || action === "scale-down";
  return reason === "ScaledUpGroup" || reason === "NodeDeleted";
}

function countSwing(watch: Watch, subject: string, swing: Swing): void {
  const sinceLastMs = swing.roseAtMs - (watch.streak?.lastAtMs ?? -Infinity);
  const streak = watch.streak && sinceLastMs <= STREAK_GAP_MS ? watch.streak : { swings: 0, first: swing, lastAtMs: 0 };
  watch.streak = Object.assign(streak, { swings: streak.swings + 1, lastAtMs: swing.roseAtMs });
  if (streak.swings < STREAK) return;
  const { first } = streak;
  const variant = subject.slice(0, subject.indexOf("."));
  watch.symptom ??= {
    kind: "Flapping",
    variant,
    subject,
    atMs: first.fellAtMs,
    lastedMs: 0,
    swings: 0,
    example: first,
  };
  watch.symptom.swings += streak.swings === STREAK ? STREAK : 1;
  watch.symptom.lastedMs += streak.swings === STREAK ? swing.roseAtMs - first.fellAtMs : sinceLastMs;
}

/** Workloads and node groups that keep giving up capacity that they need back minutes later. */
export function detectFlapping(scenario: Scenario): Detector {
  const watches = new Map<string, Watch>();
  return {
    hears: ["hpa", "cluster"],
    onDecision(decision) {
      const { subject, atMs, from, to } = decision;
      if (from === null || to === null || atMs < scenario.measureFromMs || !isAutoscaling(decision)) return;
      let watch = watches.get(subject);
      if (!watch) watches.set(subject, (watch = { fall: null, streak: null, symptom: null }));
      const { fall } = watch;
      if (to < from) {
        const goesOn = fall && !fall.rising && atMs - fall.fellAtMs <= REGRET_MS;
        watch.fall = { peak: goesOn ? fall.peak : from, trough: to, fellAtMs: atMs, rising: false };
        return;
      }
      if (!fall) return;
      fall.rising = true;
      const { peak, trough, fellAtMs } = fall;
      if (atMs - fellAtMs > REGRET_MS || peak - trough < SWING_SHARE * peak || to < (peak + trough) / 2) return;
      watch.fall = null;
      countSwing(watch, subject, { peak, trough, fellAtMs, roseAtMs: atMs });
    },
    finish: () => [...watches.values()].flatMap(({ symptom }) => symptom ?? []),
  };
}

export interface Swing {
  peak: number;
  trough: number;
  fellAtMs: number;
  roseAtMs: number;
}

function describeFlapping({ subject, swings, lastedMs, example }: Symptom<"Flapping">, { run }: Setting): Words {
  const { peak, trough, fellAtMs, roseAtMs } = example;
  const isGroup = subject.startsWith("nodeGroups.");
  const { nodesAdded, nodesRemoved } = figuresOf(run, "nodeGroups", subject);
  const { scaleUps, scaleDowns } = figuresOf(run, "workloads", subject);
  return {
    title: `${subjectName(subject)} flaps: it shrank and grew back ${swings} times in ${lasting(lastedMs)}`,
    evidence: `It fell from ${peak} to ${counted(trough, isGroup ? "node" : "pod")} by ${formatDuration(fellAtMs)}, and had to grow again ${lasting(roseAtMs - fellAtMs)} later.`,
    cost: isGroup
      ? `${counted(nodesAdded ?? 0, "node")} added and ${nodesRemoved} removed over the run; pods wait for each one to boot.`
      : sentences(
          `${counted(scaleUps ?? 0, "scale-up")} and ${counted(scaleDowns ?? 0, "scale-down")} over the run.`,
          unmetDemand(run, subject),
        ),
    suggestion: isGroup
      ? "Raise scale-down-unneeded-time, or the group's options.scaleDownUnneededTime, past the length of the lulls."
      : "Raise behavior.scaleDown.stabilizationWindowSeconds past the length of the lulls, or slow the scale-down with a policy.",
  };
}

declare module "../../wording/symptom.js" {
  interface Facts {
    Flapping: { swings: number; example: Swing };
  }
}

export const FLAPPING_FINDINGS: FindingKinds<"Flapping"> = {
  Flapping: {
    rank: 200,
    meaning: "A workload or a node group keeps shrinking and growing back",
    words: describeFlapping,
  },
};
