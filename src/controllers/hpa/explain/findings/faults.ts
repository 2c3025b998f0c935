import { formatDuration, MINUTE_MS } from "../../../../model/duration.js";
import type { MetricFailure, MetricProblem } from "../../../../model/metrics-api.js";
import { listed } from "../../../../model/names.js";
import type { Run } from "../../../../model/run.js";
import type { Scenario } from "../../../../model/scenario.js";
import { subjectName } from "../../../../model/subject.js";
import { Episodes, headingOf, type Tally } from "../../../../wording/episodes.js";
import { figuresOf } from "../../../../wording/figures.js";
import { lasting, sentences, unmetDemand, usedTime } from "../../../../wording/phrases.js";
import { lengthMs, measuredSpan, spansWhere, totalMs } from "../../../../wording/spans.js";
import type { Detector, FindingKinds, Symptom } from "../../../../wording/symptom.js";
import { trackOf } from "../../../../wording/tracks.js";
import { hasMetrics, type HpaDecision, type MetricReport, type MetricsDecision } from "../../model/decisions.js";
import { listConditions } from "../../run/conditions.js";
import { HEALTH_RULES } from "../../run/health.js";
import { describeHpaDecision, describeHpaMetric } from "../wording.js";

/** New pods have no samples for a while, and APIs hiccup. */
const FAULT_MS = 3 * MINUTE_MS;

/** What the metrics that can be read ask for; null if none can. */
function wantedByTheRest({ details }: MetricsDecision): number | null {
  const proposals = details.metrics.flatMap((report) => ("replicas" in report ? report.replicas : []));
  return proposals.length === 0 ? null : Math.max(details.minReplicas, ...proposals);
}

function spareReplicas(decision: MetricsDecision): number {
  return decision.action === "fail" ? (decision.from ?? 0) - (wantedByTheRest(decision) ?? Infinity) : 0;
}

function isDegraded({ rules }: Scenario, decision: MetricsDecision): boolean {
  if (decision.action !== "fail") return false;
  const reasons = { ableToScale: "SucceededGetScale", scalingActive: decision.reason, scalingLimited: null } as const;
  return HEALTH_RULES[rules].judge(listConditions(reasons)).status === "Degraded";
}

/** HPAs that cannot read a metric, or cannot act on their target. */
export function detectHpaFaults(scenario: Scenario): Detector {
  const measured = measuredSpan(scenario);
  const enoughMs = Math.min(FAULT_MS, lengthMs(measured));
  const unreadable = new Episodes<MetricsDecision>(scenario);
  const blocked = new Episodes<MetricsDecision>(scenario);
  const broken = new Episodes<HpaDecision>(scenario);
  const apiBackAtMs = new Map<string, number>();

  const sentToZero = new Set<string>();

  const follow = (decision: HpaDecision): void => {
    const { subject, atMs } = decision;
    if (decision.action === "scale-down" && decision.to === 0) sentToZero.add(subject);
    endBroken(subject, atMs);
    blocked.end(subject, atMs);
    if (!hasMetrics(decision)) {
      unreadable.end(subject, atMs);
      if (decision.action === "fail" || decision.reason === "ScalingDisabled") broken.begin(subject, atMs, decision);
    } else if (failuresIn(decision).length > 0) {
      if (!unreadable.has(subject) || decision.action === "fail") unreadable.begin(subject, atMs, decision);
      if (spareReplicas(decision) > 0) blocked.begin(subject, atMs, decision, spareReplicas(decision));
    } else unreadable.end(subject, atMs);
  };

  /** An update that failed is not tried again once the wish has passed, so no decision need mark the fault's end. */
  const endBroken = (subject: string, atMs: number): void => {
    const backAtMs = apiBackAtMs.get(subject) ?? Infinity;
    broken.end(subject, Math.min(atMs, backAtMs));
    if (backAtMs <= atMs) apiBackAtMs.delete(subject);
  };

  const blockedSymptom = (tally: Tally<MetricsDecision>, run: Run): Symptom | [] => {
    const active = trackOf(run.signals, `${tally.subject}.scalingActive`);
    const failingMs = totalMs(spansWhere(active, measured, (reason) => String(reason).startsWith("FailedGet")));
    // The other metrics may have come back up to the count without any decision to say so.
    const lastedMs = Math.min(tally.lastedMs, failingMs);
    if (lastedMs < enoughMs) return [];
    const podMs = (tally.weightedMs * lastedMs) / tally.lastedMs;
    const facts = { decision: tally.cause, wanted: wantedByTheRest(tally.cause) ?? 0, podMs };
    return { kind: "BrokenMetricBlocksScaleDown", ...headingOf(tally), lastedMs, ...facts };
  };

  /** Zero replicas is how people turn a workload off: no fault unless it has demand, or the HPA itself took it there. */
  const isFault = ({ subject, cause, longestMs }: Tally<HpaDecision>, run: Run): boolean =>
    longestMs >= enoughMs &&
    (cause.reason !== "ScalingDisabled" ||
      sentToZero.has(subject) ||
      (figuresOf(run, "workloads", subject).secondsUnmet ?? 0) * 1000 >= enoughMs);

  return {
    records: (signal) => signal.endsWith(".scalingActive"),
    hears: ["hpa", "event"],
    onDecision(decision) {
      if (decision.controller === "hpa") follow(decision);
      else if (decision.reason === "ScaleApiFailure")
        apiBackAtMs.set(decision.subject, decision.details.untilMs ?? Infinity);
    },
    finish(run) {
      for (const subject of apiBackAtMs.keys()) endBroken(subject, measured.toMs);
      const blocks = blocked.finish().flatMap((tally) => blockedSymptom(tally, run));
      const blind = unreadable
        .finish()
        .filter(({ subject, longestMs }) => longestMs >= enoughMs && !blocks.some((block) => block.subject === subject))
        .map((tally): Symptom => {
          const { cause: decision } = tally;
          const variant = failuresIn(decision)[0]?.problem ?? "";
          const facts = { variant, decision, degraded: isDegraded(scenario, decision) };
          return { kind: "MetricUnreadable", ...headingOf(tally), ...facts };
        });
      const stuck = broken
        .finish()
        .filter((tally) => isFault(tally, run))
        .map((tally): Symptom => ({
          kind: "HpaCannotScale",
          ...headingOf(tally),
          variant: tally.cause.reason,
          decision: tally.cause,
        }));
      return [...blocks, ...blind, ...stuck];
    },
  };
}

const METRIC_FIXES: Record<MetricProblem, string> = {
  Undescribed: "Describe it under metrics in the scenario, or correct its name in the HPA.",
  Outage:
    "Fix the metric's source, or have its adapter serve a fallback value; set minReplicas to a count that is safe meanwhile.",
  NoSamples: "See why no pod runs or reports it: a pod that is pending has no sample.",
  NoReadyPods: "Shorten the pods' startupTime, or raise minReplicas so that some are always ready.",
  MissingRequest:
    "Give every container a request for it, sidecars too, or use a ContainerResource metric or an AverageValue target.",
  ZeroRequest: "Give the pods a request above 0, or use an AverageValue target.",
  UnknownContainer: "Correct the container's name in the metric.",
  InvalidTarget: "Set the field that the target's type names: value for Value, averageValue for AverageValue.",
};

function failuresIn({ details }: MetricsDecision): (MetricReport & MetricFailure)[] {
  return details.metrics.filter((report) => "problem" in report);
}

function metricFix(decision: MetricsDecision): string {
  return [...new Set(failuresIn(decision).map(({ problem }) => METRIC_FIXES[problem]))].join(" ");
}

function brokenNames(decision: MetricsDecision): string {
  return listed(failuresIn(decision).map(({ name }) => name));
}

function scaleFix(decision: HpaDecision): string {
  if (decision.reason === "ScalingDisabled")
    return "Set replicas to 1 or more: an HPA whose minReplicas is above 0 never lifts a workload off zero.";
  if (decision.reason === "AmbiguousSelector") return "Give each workload a selector that matches only its own pods.";
  if (decision.reason === "InvalidSelector") return "Give the workload a selector.";
  return decision.reason === "FailedGetScale" && decision.details.cause !== "ApiFailure"
    ? "Point scaleTargetRef at a Deployment, StatefulSet or Rollout that exists."
    : "Restore the HPA's access to the scale API; set minReplicas to a count that is safe meanwhile.";
}

declare module "../../../../wording/symptom.js" {
  interface Facts {
    HpaCannotScale: { decision: HpaDecision };
    MetricUnreadable: { decision: MetricsDecision; degraded: boolean };
    BrokenMetricBlocksScaleDown: { decision: MetricsDecision; wanted: number; podMs: number };
  }
}

export const FAULT_FINDINGS: FindingKinds<"HpaCannotScale" | "MetricUnreadable" | "BrokenMetricBlocksScaleDown"> = {
  HpaCannotScale: {
    rank: 70,
    meaning: "An HPA cannot find, select or resize its target",
    words: ({ subject, lastedMs, decision }, { run }) => ({
      title: `The HPA of ${subjectName(subject)} could not scale it for ${lasting(lastedMs)}`,
      evidence: `At ${formatDuration(decision.atMs)}: ${describeHpaDecision(decision)} (${decision.reason}).`,
      cost: sentences("The count did not follow the load.", unmetDemand(run, subject)),
      suggestion: scaleFix(decision),
    }),
  },
  MetricUnreadable: {
    rank: 80,
    meaning: "An HPA cannot read a metric",
    words: ({ subject, lastedMs, decision, degraded }, { run }) => ({
      title: `The HPA of ${subjectName(subject)} could not read ${brokenNames(decision)} for ${lasting(lastedMs)}`,
      evidence: sentences(
        `At ${formatDuration(decision.atMs)}, ${failuresIn(decision)
          .map((report) => describeHpaMetric(report, 0))
          .join("; ")}.`,
        degraded && `Its ScalingActive condition is ${decision.reason}, so Argo CD shows it as Degraded.`,
      ),
      cost: sentences(
        failuresIn(decision).length === decision.details.metrics.length
          ? `The count stayed at ${decision.from}, whatever the load.`
          : "The other metrics could raise the count, but not lower it.",
        unmetDemand(run, subject),
      ),
      suggestion: metricFix(decision),
    }),
  },
  BrokenMetricBlocksScaleDown: {
    rank: 270,
    meaning: "One unreadable metric keeps pods that the other metrics do not need",
    words: ({ subject, lastedMs, decision, wanted, podMs }) => ({
      title: `${subjectName(subject)} could not scale down for ${lasting(lastedMs)}, because ${brokenNames(decision)} was unreadable`,
      evidence: `At ${formatDuration(decision.atMs)} the other metrics needed ${wanted} of its ${decision.from} pods (${decision.details.metrics.map((report) => describeHpaMetric(report, decision.details.tolerance)).join("; ")}). While any metric fails, an HPA only scales up.`,
      cost: `About ${usedTime(podMs, "pod")} that the other metrics did not need.`,
      suggestion: `${metricFix(decision)} If the metric is no longer needed, take it out of the HPA.`,
    }),
  },
};
