import { groupedBy } from "../../../../engine/collections.js";
import type { DecisionFor } from "../../../../model/decision.js";
import { MINUTE_MS } from "../../../../model/duration.js";
import { feeds, isOutsideMetric } from "../../../../model/metrics-api.js";
import type { PodMetricSpec } from "../../../../model/metrics.js";
import { listed } from "../../../../model/names.js";
import { counted, rounded } from "../../../../model/numbers.js";
import { runningContainers } from "../../../../model/pod-template.js";
import { amountOf } from "../../../../model/resources.js";
import type { Run } from "../../../../model/run.js";
import type { Scenario } from "../../../../model/scenario.js";
import { readSeries } from "../../../../model/series-reader.js";
import { subjectName } from "../../../../model/subject.js";
import { workloadFinder, type WorkloadSpec } from "../../../../model/workloads.js";
import { figuresOf } from "../../../../wording/figures.js";
import { lasting, quoting, sentences, unmetDemand } from "../../../../wording/phrases.js";
import { isPositive, lengthMs, measuredSpan, overlap, spansWhere, totalMs } from "../../../../wording/spans.js";
import type { Detector, FindingKinds, Symptom } from "../../../../wording/symptom.js";
import { trackOf } from "../../../../wording/tracks.js";
import { decidingReport, isScaling, type ScalingDecision } from "../../model/decisions.js";
import type { HpaSpec } from "../../model/spec.js";
import { cpuUtilizationTarget, readsPods } from "../metrics.js";
import { quoted } from "../wording.js";
import { steadyNeed } from "./peak-need.js";

const UNREADY_MS = 2 * MINUTE_MS;

/** The highest cpu utilization that the pods can show, if limits bound it, in percent. */
function ceilingOf(
  { template }: WorkloadSpec,
  entries: readonly PodMetricSpec[],
  scenario: Scenario,
  atMs: number,
): Ceiling | null {
  const containers = runningContainers(template).map(({ name, requests, limits }, index) => {
    const own = entries.filter(({ container }) => (container === null ? index === 0 : container === name));
    const steady = own.reduce(
      (sum, { perPod }) => sum + (perPod ? readSeries(perPod, scenario.seed).heldValueAt(atMs) * 1000 : 0),
      0,
    );
    const isLoaded = own.some(({ total }) => total !== null);
    return {
      name,
      isLoaded,
      request: amountOf(requests, "cpu"),
      most: Math.min(isLoaded ? Infinity : steady, amountOf(limits, "cpu") || Infinity),
    };
  });
  const sum = (field: "request" | "most"): number => containers.reduce((all, each) => all + each[field], 0);
  const busy = containers.find(({ isLoaded }) => isLoaded);
  const idle = containers.filter(({ isLoaded, request }) => !isLoaded && request > 0).map(({ name }) => name);
  return busy
    ? {
        percent: Math.floor((100 * sum("most")) / (amountOf(template.podRequests, "cpu") || sum("request"))),
        busy: busy.name,
        idle,
      }
    : null;
}

export interface Ceiling {
  percent: number;
  busy: string;
  idle: string[];
}

function outOfReach(
  scenario: Scenario,
  run: Run,
  hpa: HpaSpec,
  workload: WorkloadSpec,
  entries: readonly PodMetricSpec[],
): Symptom | [] {
  const subject = `workloads.${workload.id}`;
  const target = cpuUtilizationTarget(hpa);
  const spans = spansWhere(trackOf(run.signals, `${subject}.unmetFraction`), measuredSpan(scenario), isPositive);
  if (!target || !spans[0] || totalMs(spans) < UNREADY_MS) return [];
  const ceiling = ceilingOf(
    workload,
    entries.filter(({ name }) => name === "cpu"),
    scenario,
    spans[0].fromMs,
  );
  const { tolerance } = scenario.hpaController;
  if (!ceiling || ceiling.percent > target * (1 + tolerance)) return [];
  return {
    kind: "TargetOutOfReach",
    variant: String(ceiling.idle.length > 0),
    subject,
    atMs: spans[0].fromMs,
    lastedMs: totalMs(spans),
    spans,
    ceiling,
    target,
  };
}

/** Metrics that tell an HPA something else than how loaded its pods are. */
export function detectMisreadings(scenario: Scenario): Detector {
  const entriesOf = groupedBy(
    scenario.metrics.filter((spec) => spec.kind === "pods"),
    ({ workload }) => `workloads.${workload}`,
  );
  const warming = new Set(
    [...entriesOf].flatMap(([subject, entries]) => (entries.some(({ warmup }) => warmup !== null) ? subject : [])),
  );
  const overshoots = new Map<string, Symptom<"WarmupDrivesHpa">>();
  const failures: DecisionFor<"ReadinessFailure">[] = [];
  const workloads = new Map(scenario.workloads.map((workload) => [workload.id, workload]));

  const followWarmup = (decision: ScalingDecision): void => {
    const { subject, atMs, to, details } = decision;
    const report = decidingReport(decision);
    const entries = entriesOf.get(subject)?.filter(({ name }) => name === report.name) ?? [];
    const template = workloads.get(subjectName(subject))?.template;
    if (!template || atMs < scenario.measureFromMs || !entries.some(({ warmup }) => warmup !== null)) return;
    const sampledAtMs = Math.max(0, atMs - scenario.hpaController.metricsDelayMs);
    const need = steadyNeed(report, entries, template, [{ fromMs: sampledAtMs, toMs: sampledAtMs + 1 }], scenario.seed);
    const needs = Math.max(need?.pods ?? Infinity, details.minReplicas);
    const known = overshoots.get(subject);
    if ((to ?? 0) <= needs * (1 + details.tolerance) || (to ?? 0) <= (known?.decision.to ?? 0)) return;
    const firstAtMs = known?.atMs ?? atMs;
    overshoots.set(subject, {
      kind: "WarmupDrivesHpa",
      subject,
      atMs: firstAtMs,
      lastedMs: atMs - firstAtMs,
      decision,
      needs,
    });
  };

  const othersCounted = (run: Run): Symptom[] => {
    const selectedBy = workloadFinder(scenario.workloads);
    return scenario.hpas.flatMap((hpa): Symptom | [] => {
      const workload = workloads.get(hpa.target);
      const others =
        workload && readsPods(hpa)
          ? selectedBy(workload.template.namespace, workload.selector)
              .filter(({ id }) => id !== hpa.target && figuresOf(run, "workloads", `workloads.${id}`).podHours)
              .map(({ id }) => id)
          : [];
      const { measureFromMs: atMs, durationMs } = scenario;
      return others.length > 0
        ? { kind: "HpaCountsOtherPods", subject: `workloads.${hpa.target}`, atMs, lastedMs: durationMs - atMs, others }
        : [];
    });
  };

  return {
    hears: ["hpa", "event"],
    records: (signal) => signal.endsWith(".unmetFraction"),
    onDecision(decision) {
      if (isScaling(decision) && decision.action === "scale-up" && warming.has(decision.subject))
        followWarmup(decision);
      if (decision.reason === "ReadinessFailure") failures.push(decision);
    },
    finish: (run) => [
      ...overshoots.values(),
      ...othersCounted(run),
      ...failures.flatMap((failure) => unreadyBrake(scenario, failure)),
      ...scenario.hpas.flatMap((hpa) => {
        const workload = workloads.get(hpa.target);
        return workload ? outOfReach(scenario, run, hpa, workload, entriesOf.get(`workloads.${hpa.target}`) ?? []) : [];
      }),
    ],
  };
}

/** A Value target's ratio is multiplied by the ready pods. */
function unreadyBrake(scenario: Scenario, decision: DecisionFor<"ReadinessFailure">): Symptom | [] {
  const { subject, atMs, details } = decision;
  const span = overlap({ fromMs: atMs, toMs: details.untilMs ?? Infinity }, measuredSpan(scenario));
  const metrics = scenario.hpas.find(({ target }) => target === subjectName(subject))?.metrics ?? [];
  for (const metric of lengthMs(span) >= UNREADY_MS && details.pods > 0 ? metrics : []) {
    const { name, target } = metric;
    if (!isOutsideMetric(metric) || target.milliValue === null) continue;
    const sources = scenario.metrics.filter((spec) => spec.kind === "value").filter((spec) => feeds(spec, metric));
    const middleMs = Math.floor((span.fromMs + span.toMs) / 2);
    const value = sources.reduce((sum, spec) => sum + readSeries(spec.value, scenario.seed).heldValueAt(middleMs), 0);
    const ratio = (value * 1000) / target.milliValue;
    if (ratio > 1 + scenario.hpaController.tolerance)
      return {
        kind: "UnreadyPodsStopScaleUp",
        subject,
        atMs: span.fromMs,
        lastedMs: lengthMs(span),
        decision,
        name,
        ratio,
      };
  }
  return [];
}

declare module "../../../../wording/symptom.js" {
  interface Facts {
    TargetOutOfReach: { ceiling: Ceiling; target: number };
    UnreadyPodsStopScaleUp: { decision: DecisionFor<"ReadinessFailure">; name: string; ratio: number };
    WarmupDrivesHpa: { decision: ScalingDecision; needs: number };
    HpaCountsOtherPods: { others: string[] };
  }
}

export const MISREADING_FINDINGS: FindingKinds<
  "TargetOutOfReach" | "UnreadyPodsStopScaleUp" | "WarmupDrivesHpa" | "HpaCountsOtherPods"
> = {
  TargetOutOfReach: {
    rank: 84,
    meaning: "An idle sidecar or a cpu limit hides a saturated container from the HPA",
    words: ({ subject, ceiling: { percent, busy, idle }, target }, { run }) => ({
      title:
        idle.length > 0
          ? `Idle sidecar ${listed(idle)} hides from the HPA that ${busy} of ${subjectName(subject)} is saturated`
          : `The cpu limit of ${subjectName(subject)} hides its load from the HPA`,
      evidence: `With container ${busy} at its cpu limit, a pod shows ${percent}% of its request${idle.length > 0 ? ", which is that of all its containers" : ""}. Against a target of ${target}%, that never asks for more.`,
      cost: unmetDemand(run, subject),
      suggestion:
        idle.length > 0
          ? `Scale on a ContainerResource metric for ${busy}, or lower the cpu request of ${listed(idle)}.`
          : `Lower the target well below ${percent}%, or raise the cpu limit.`,
    }),
  },
  UnreadyPodsStopScaleUp: {
    rank: 86,
    meaning: "A Value target asks for too few pods while pods are unready",
    words: ({ subject, lastedMs, decision, name, ratio }, { run, describe }) => ({
      title: `Unready pods held back the HPA of ${subjectName(subject)} for ${lasting(lastedMs)}`,
      evidence: `${quoting(describe)(decision)} Meanwhile ${name} stood at ${rounded(ratio)} times its target, but a Value target multiplies that by the ready pods alone.`,
      cost: unmetDemand(run, subject) || "Pods were not added while they were most needed.",
      suggestion:
        "Scale on a total with an AverageValue target, which does not count ready pods, and see that load alone does not fail the readiness probe.",
    }),
  },
  HpaCountsOtherPods: {
    rank: 88,
    meaning: "An HPA's selector also matches another workload's pods",
    isEcho: (_, others) => others.some(({ kind }) => kind === "HpaCannotScale"),
    words: ({ subject, others }, { run }) => ({
      title: `The HPA of ${subjectName(subject)} also counts the pods of ${listed(others)}`,
      evidence: "An HPA reads every pod in its namespace that its target's selector matches, whoever owns it.",
      cost: sentences("Their usage and their number go into its count.", unmetDemand(run, subject)),
      suggestion: `Add a label to the selector and the pods of ${subjectName(subject)} that the others lack.`,
    }),
  },
  WarmupDrivesHpa: {
    rank: 275,
    meaning: "The load of pods that are warming up makes the HPA add more",
    words: ({ subject, decision, needs }) => ({
      title: `Warm-up drove ${subjectName(subject)} to ${decision.to} replicas, where the load needs ${needs}`,
      evidence: `${quoted(decision)} That includes what new pods use while they warm up, and each pod that is added warms up in its turn.`,
      cost: `Up to ${counted((decision.to ?? 0) - needs, "pod")} that no load asked for.`,
      suggestion:
        "Keep pods unready until they are warm, with a startupProbe or a later readiness probe; or set behavior.scaleUp.stabilizationWindowSeconds above the warm-up.",
    }),
  },
};
