import type { Decision } from "../../../model/decision.js";
import { formatDuration } from "../../../model/duration.js";
import type { MetricSpec, QueueMetricSpec } from "../../../model/metrics.js";
import { counted, rounded } from "../../../model/numbers.js";
import { figuresIn, type Run } from "../../../model/run.js";
import type { Scenario } from "../../../model/scenario.js";
import { subjectName } from "../../../model/subject.js";
import { figuresOf } from "../../../wording/figures.js";
import { lasting, sentences } from "../../../wording/phrases.js";
import { lengthMs, measuredSpan, spansWhere, totalMs } from "../../../wording/spans.js";
import type { Detector, FindingKinds, Symptom } from "../../../wording/symptom.js";
import { trackOf } from "../../../wording/tracks.js";
import { SeriesCursor } from "../../../world/demand/series-cursor.js";
import { mayReachZero, metricIdsOf, type ScalerSpec } from "../model/spec.js";

declare module "../../../wording/symptom.js" {
  interface Facts {
    NeverWakes: { key: string; peak: number; activation: number };
    NeverSleeps: { longestLullMs: number; cooldownMs: number };
    MorePodsThanPartitions: { peak: number; partitions: number };
    TimeInFallback: { decision: Decision | undefined };
    InertKedaSettings: { keys: readonly string[]; minReplicas: number };
  }
}

function queuesOf({ metrics }: Scenario, subject: string): QueueMetricSpec[] {
  return metrics.flatMap((spec) => (spec.kind === "queue" && `workloads.${spec.workload}` === subject ? spec : []));
}

export function messageWaits(scenario: Scenario, run: Run, subject: string): string | false {
  const longest = Math.max(0, ...queuesOf(scenario, subject).map(({ id }) => run.summary.metrics[id]?.waitMax ?? 0));
  return longest > 0 && `A message waited up to ${lasting(longest * 1000)}.`;
}

function peakOfEntry(entry: MetricSpec | undefined, scenario: Scenario, run: Run): number {
  if (entry?.kind !== "value") return entry ? (run.summary.metrics[entry.id]?.peakBacklog ?? 0) : 0;
  const series = new SeriesCursor(entry.value, scenario.seed);
  let peak = 0;
  for (let atMs = scenario.measureFromMs; atMs <= scenario.durationMs; atMs = series.nextStepAfter(atMs))
    peak = Math.max(peak, series.valueAt(atMs));
  return peak;
}

function sleepSymptoms(
  spec: ScalerSpec,
  entries: ReadonlyMap<string, MetricSpec>,
  scenario: Scenario,
  run: Run,
): Symptom[] {
  const subject = `workloads.${spec.target}`;
  const span = measuredSpan(scenario);
  const whole = { subject, atMs: span.fromMs, lastedMs: lengthMs(span) };
  const { secondsAtZero, peakReplicas } = figuresIn(run.summary, "workloads")[spec.target] ?? {};
  if (!mayReachZero(spec) || spec.paused) return [];
  if (peakReplicas === 0) {
    return spec.triggers
      .flatMap(({ key, activation, source }): Symptom[] => {
        const peak = source.kind === "entry" ? peakOfEntry(entries.get(source.metricId ?? ""), scenario, run) : 0;
        const hasFormula = spec.kind === "ScaledObject" && spec.modifiers !== null;
        return peak > 0 && !hasFormula ? [{ kind: "NeverWakes", ...whole, key, peak, activation }] : [];
      })
      .slice(0, 1);
  }
  if (spec.kind === "ScaledJob" || secondsAtZero !== 0 || whole.lastedMs < 3 * spec.cooldownMs) return [];
  const lulls = spansWhere(trackOf(run.signals, `${subject}.active`), span, (active) => active === false);
  const longestLullMs = lulls.reduce((most, lull) => Math.max(most, lengthMs(lull)), 0);
  const isIdle = lulls.length > 0 ? totalMs(lulls) > whole.lastedMs / 2 : peakReplicas === 1;
  return isIdle
    ? [{ kind: "NeverSleeps", variant: String(lulls.length > 0), ...whole, longestLullMs, cooldownMs: spec.cooldownMs }]
    : [];
}

export function detectScalerSymptoms(scenario: Scenario): Detector {
  const signals = new Set(
    scenario.scalers.flatMap((spec) => (spec.kind === "ScaledObject" ? [`workloads.${spec.target}.active`] : [])),
  );
  const fallbacks = new Map<string, Decision>();
  const symptomsOf = (spec: ScalerSpec, entries: ReadonlyMap<string, MetricSpec>, run: Run): Symptom[] => {
    const subject = `workloads.${spec.target}`;
    const { peakReplicas, secondsInFallback } = figuresIn(run.summary, "workloads")[spec.target] ?? {};
    const heading = { subject, atMs: scenario.measureFromMs, lastedMs: 0 };
    const symptoms = sleepSymptoms(spec, entries, scenario, run);
    const counts = metricIdsOf(spec)
      .map((id) => entries.get(id))
      .map((entry) => (entry?.kind === "pods" ? null : entry?.partitions) ?? Infinity);
    const [peak, partitions] = [peakReplicas ?? 0, counts.reduce((sum, count) => sum + count, 0) || Infinity];
    if (peak > partitions) symptoms.push({ kind: "MorePodsThanPartitions", ...heading, peak, partitions });
    const decision = fallbacks.get(subject);
    if (secondsInFallback)
      symptoms.push({
        kind: "TimeInFallback",
        subject,
        atMs: decision?.atMs ?? 0,
        lastedMs: secondsInFallback * 1000,
        decision,
      });
    if (spec.kind === "ScaledObject" && spec.inertKeys.length > 0)
      symptoms.push({ kind: "InertKedaSettings", ...heading, keys: spec.inertKeys, minReplicas: spec.minReplicas });
    return symptoms;
  };
  return {
    hears: ["keda"],
    records: (signal) => signals.has(signal),
    onDecision(decision) {
      if (decision.reason === "FallbackStarted" && !fallbacks.has(decision.subject))
        fallbacks.set(decision.subject, decision);
    },
    finish(run) {
      const entries = new Map(scenario.metrics.map((spec) => [spec.id, spec]));
      return scenario.scalers.flatMap((spec) => symptomsOf(spec, entries, run));
    },
  };
}

export const SCALER_FINDINGS: FindingKinds<
  "NeverWakes" | "NeverSleeps" | "MorePodsThanPartitions" | "TimeInFallback" | "InertKedaSettings"
> = {
  NeverWakes: {
    rank: 45,
    meaning: "A trigger showed work, and KEDA left the workload at zero for the whole run",
    words: ({ subject, key, peak, activation }, { scenario, run }) => ({
      title: `${subjectName(subject)} never woke from zero`,
      evidence: `${key} peaked at ${rounded(peak, 3)}; ${peak > activation ? "no poll woke it while it was" : "a poll wakes it only"} above the activation threshold, ${rounded(activation, 3)}. The target plays no part in waking.`,
      cost: messageWaits(scenario, run, subject) || "No pod did that work.",
      suggestion:
        peak > activation
          ? "Lower pollingInterval, and check that no pause annotation is set."
          : "Lower the trigger's activation threshold.",
    }),
  },
  TimeInFallback: {
    rank: 165,
    meaning: "A trigger kept failing, so fallback chose the count",
    words: ({ subject, atMs, lastedMs, decision }, { scenario, run, describe }) => ({
      title: `${subjectName(subject)} ran on fallback for ${lasting(lastedMs)}`,
      evidence: decision ? `At ${formatDuration(atMs)}, ${describe(decision)}.` : "A trigger kept failing.",
      cost: sentences("The count did not follow that trigger's load meanwhile.", messageWaits(scenario, run, subject)),
      suggestion: "Set fallback.replicas to what a peak needs, or fallback.behavior to currentReplicasIfHigher.",
    }),
  },
  MorePodsThanPartitions: {
    rank: 325,
    meaning: "A consumer had more pods than its stream has partitions",
    words: ({ subject, peak, partitions }) => ({
      title: `${subjectName(subject)} had ${peak} pods for ${counted(partitions, "partition")}`,
      evidence:
        "Each partition feeds one consumer. The scaler's own cap lets one more through, and allowIdleConsumers lifts it.",
      cost: `Up to ${counted(peak - partitions, "pod")} took no message.`,
      suggestion: `Set maxReplicaCount to ${partitions}, or add partitions.`,
    }),
  },
  NeverSleeps: {
    rank: 330,
    meaning: "A workload that may go to zero had little to do, and never went",
    words: ({ subject, longestLullMs, cooldownMs }, { run }) => ({
      title: `${subjectName(subject)} never went to zero`,
      evidence:
        longestLullMs > 0
          ? `Its triggers were inactive for most of the run, but never for more than ${lasting(longestLullMs)} at a time; cooldownPeriod is ${formatDuration(cooldownMs)}.`
          : "It never needed a second pod, and yet every poll found a trigger above its activation threshold.",
      cost: `${rounded(figuresOf(run, "workloads", subject).podHours ?? 0)} pod hours in all.`,
      suggestion:
        longestLullMs === 0
          ? "Raise the activation threshold above what the trigger reads when idle."
          : longestLullMs > cooldownMs
            ? "Check for a failing trigger or paused-scale-in: either keeps it awake."
            : "Lower cooldownPeriod, if it may wake more often.",
    }),
  },
  InertKedaSettings: {
    rank: 400,
    meaning: "A ScaledObject that never goes to zero sets pollingInterval or cooldownPeriod",
    words: ({ subject, keys, minReplicas }) => ({
      title: `${keys.join(" and ")} of ${subjectName(subject)} ${keys.length > 1 ? "do" : "does"} nothing`,
      evidence: `Polls and cooldowns only take a workload to and from zero, and minReplicaCount is ${minReplicas}. Its HPA reads the triggers at its own pace.`,
      cost: "It scales as it would without them.",
      suggestion: "To change how fast it scales, use advanced.horizontalPodAutoscalerConfig.behavior.",
    }),
  },
};
