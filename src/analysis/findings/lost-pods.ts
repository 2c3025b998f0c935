import { addTo } from "../../engine/collections.js";
import type { Decision, DecisionFor } from "../../model/decision.js";
import { formatDuration, MINUTE_MS } from "../../model/duration.js";
import { counted } from "../../model/numbers.js";
import type { Run } from "../../model/run.js";
import type { Scenario } from "../../model/scenario.js";
import { scopeOf, subjectName } from "../../model/subject.js";
import { ANNOTATIONS } from "../../model/well-known.js";
import type { JobFailure } from "../../model/workload-decisions.js";
import { figuresOf } from "../../wording/figures.js";
import { jobWaits, lasting, quoting, sentences, unmetDemand } from "../../wording/phrases.js";
import { pendingFor } from "../../wording/pod-waits.js";
import {
  isPositive,
  joined,
  lengthMs,
  measuredSpan,
  overlap,
  type Span,
  spansWhere,
  totalMs,
} from "../../wording/spans.js";
import type { Detector, FindingKinds, Symptom } from "../../wording/symptom.js";
import { scaledTrack, sumTracks, trackOf } from "../../wording/tracks.js";
import { refusalFix } from "../../wording/workloads.js";

/** A quota that is full for a moment is at work, not at fault. */
const REFUSED_FOR_MS = 2 * MINUTE_MS;

type Refusal = DecisionFor<"QuotaExceeded" | "QuotaNeedsAmount" | "OutsideLimitRange">;

function drainOutages({ workloads }: Scenario, run: Run): Symptom[] {
  // Placeholders, which have a priority below 0, serve nobody.
  const placeholders = new Set(
    workloads.filter(({ template }) => template.priority < 0).map(({ id }) => `workloads.${id}`),
  );
  return [...run.drainOutages]
    .filter(([subject]) => !placeholders.has(subject))
    .map(([subject, { firstAtMs, lastedMs, node, times }]) => ({
      kind: "DrainLeftNoPod",
      subject,
      atMs: firstAtMs,
      lastedMs,
      node,
      times,
    }));
}

/** When the owner wanted pods that it did not have, after its first refusal. A runner pool has no signal for those refused. */
function refusedSpans({ signals }: Run, { subject, atMs }: Refusal, measured: Span): Span[] {
  const within = overlap({ fromMs: atMs, toMs: Infinity }, measured);
  if (scopeOf(subject) === "workloads") return spansWhere(trackOf(signals, `${subject}.refused`), within, isPositive);
  const lack = sumTracks([
    trackOf(signals, `${subject}.desired`),
    scaledTrack(trackOf(signals, `${subject}.online`), -1),
  ]);
  return spansWhere(lack, within, isPositive).slice(0, 1);
}

/** An eviction from before the Job began was of another Job. */
function withEviction(symptom: Symptom<"JobFailed">, eviction: Decision | undefined): Symptom<"JobFailed"> {
  return eviction && eviction.atMs >= symptom.atMs - symptom.decision.details.ranMs
    ? { ...symptom, eviction }
    : symptom;
}

/** Pods that a workload lost to a drain or was never allowed, and Jobs that failed. */
export function detectLostPods(scenario: Scenario): Detector {
  const refusals = new Map<string, Refusal[]>();
  const failures = new Map<string, Symptom<"JobFailed">>();
  const evictions = new Map<string, Decision>();
  return {
    hears: ["workload", "cluster", "event"],
    records: (signal) =>
      scenario.admission.quotas.length + scenario.admission.limitRanges.length > 0 &&
      /\.(refused|desired|online)$/.test(signal),
    onDecision(decision) {
      const { subject, atMs } = decision;
      if (decision.reason === "PodsEvicted" || decision.reason === "DrainEvicted")
        for (const { subject: owner } of decision.details.pods)
          if (atMs <= (failures.get(owner)?.atMs ?? Infinity)) evictions.set(owner, decision);
      if (decision.controller !== "workload") return;
      if (decision.action === "refuse") addTo(refusals, subject, decision);
      if (decision.action !== "fail-job" || atMs < scenario.measureFromMs) return;
      const known = failures.get(subject) ?? {
        kind: "JobFailed",
        variant: decision.reason,
        subject,
        atMs,
        lastedMs: 0,
        decision,
        jobs: 0,
        eviction: null,
      };
      // An eviction is reported after its effects, so it is looked up at the end.
      failures.set(subject, { ...known, jobs: known.jobs + 1 });
    },
    finish: (run) => [
      ...drainOutages(scenario, run),
      ...[...failures.values()].map((symptom) => withEviction(symptom, evictions.get(symptom.subject))),
      ...[...refusals].flatMap(([subject, decisions]): Symptom | [] => {
        const [decision] = decisions;
        const starts = scopeOf(subject) === "workloads" ? decisions.slice(0, 1) : decisions;
        const found = starts.flatMap((each) => refusedSpans(run, each, measuredSpan(scenario)));
        const spans = joined(found);
        if (!decision || !spans[0] || !spans.some((span) => lengthMs(span) >= REFUSED_FOR_MS)) return [];
        return {
          kind: "PodsRefused",
          variant: decision.reason,
          subject,
          atMs: spans[0].fromMs,
          lastedMs: totalMs(spans),
          spans,
          decision,
        };
      }),
    ],
  };
}

const JOB_FIXES: Record<JobFailure, string> = {
  BackoffLimitExceeded: `An evicted pod counts as a failure. Annotate the Job's pod template, not the Job, ${ANNOTATIONS.safeToEvict}: "false"; or add a podFailurePolicy that ignores the DisruptionTarget condition.`,
  DeadlineExceeded: "Raise activeDeadlineSeconds: it also counts the time that pods wait for a node.",
  PodFailurePolicy:
    "Let the podFailurePolicy ignore the DisruptionTarget condition, or protect the pods from eviction.",
};

declare module "../../wording/symptom.js" {
  interface Facts {
    DrainLeftNoPod: { node: string; times: number };
    PodsRefused: { decision: Refusal };
    JobFailed: { decision: DecisionFor<JobFailure>; jobs: number; eviction: Decision | null };
  }
}

export const LOST_POD_FINDINGS: FindingKinds<"DrainLeftNoPod" | "PodsRefused" | "JobFailed"> = {
  PodsRefused: {
    rank: 125,
    meaning: "A quota or a limit range keeps pods from being made",
    explainsWaits: "own",
    words: ({ subject, lastedMs, decision }, { run, describe }) => ({
      title: `New pods of ${subjectName(subject)} were refused for ${pendingFor([subject], lastedMs)}`,
      evidence: `${quoting(describe)(decision)} A refused pod is never pending, so no node is added for it.`,
      cost: unmetDemand(run, subject) || jobWaits(run, subject) || "It ran with fewer pods than it wanted.",
      suggestion: refusalFix(decision),
    }),
  },
  JobFailed: {
    rank: 168,
    meaning: "A Job fails because it lost pods, or ran out of time",
    isEcho: (_, others) => others.some(({ kind }) => kind === "JobsKilledByDisruption"),
    words: ({ subject, decision, jobs, eviction }, { describe }) => ({
      title: `${counted(jobs, "Job")} of ${subjectName(subject)} failed`,
      evidence: sentences(
        eviction !== null &&
          `At ${formatDuration(eviction.atMs)}, the drain of ${subjectName(eviction.subject)} evicted a pod of it.`,
        quoting(describe)(decision),
      ),
      cost: `Its work is left undone, after ${lasting(decision.details.ranMs)}.`,
      suggestion: JOB_FIXES[decision.reason],
    }),
  },
  DrainLeftNoPod: {
    rank: 174,
    meaning: "A drain leaves a workload with no ready pod",
    isEcho: (_, others) => others.some(({ kind }) => kind === "LoneReplicaEvicted"),
    words: ({ subject, atMs, lastedMs, node, times }, { run }) => ({
      title: `A drain left ${subjectName(subject)} with no ready pod for ${lasting(lastedMs)}${times > 1 ? ` in all, ${times} times` : ""}`,
      evidence: `At ${formatDuration(atMs)}, its last ready pod was evicted from ${node}. A drain waits for a new pod only where a disruption budget makes it.`,
      cost: unmetDemand(run, subject) || "Nothing served its clients meanwhile.",
      suggestion:
        (figuresOf(run, "workloads", subject).peakReplicas ?? 0) > 1
          ? "Give it a PodDisruptionBudget with maxUnavailable: 1, and keep two pods or more."
          : "Run two pods, under a PodDisruptionBudget with maxUnavailable: 1.",
    }),
  },
};
