import { listConditions } from "../../../autoscalers/hpa/conditions.js";
import { HEALTH_RULES } from "../../../autoscalers/hpa/health.js";
import { hasMetrics, type MetricsDecision } from "../../../model/decision-kinds.js";
import { MINUTE_MS } from "../../../model/duration.js";
import type { HpaDecision } from "../../../model/hpa/decisions.js";
import type { Run } from "../../../model/run.js";
import type { Scenario } from "../../../model/scenario.js";
import { lengthMs, measuredSpan, spansWhere, totalMs } from "../../../wording/spans.js";
import { trackOf } from "../../../wording/tracks.js";
import { Episodes, headingOf, type Tally } from "../episodes.js";
import { figuresOf } from "../figures.js";
import type { Detector, Symptom } from "../symptom.js";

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

  const follow = (decision: HpaDecision): void => {
    const { subject, atMs } = decision;
    endBroken(subject, atMs);
    blocked.end(subject, atMs);
    if (!hasMetrics(decision)) {
      unreadable.end(subject, atMs);
      if (decision.action === "fail" || decision.reason === "ScalingDisabled") broken.begin(subject, atMs, decision);
    } else if (decision.details.metrics.some((report) => "problem" in report)) {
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

  /** Zero replicas is how people turn a workload off, and no fault unless it has demand. */
  const isFault = ({ subject, cause, longestMs }: Tally<HpaDecision>, run: Run): boolean =>
    longestMs >= enoughMs &&
    (cause.reason !== "ScalingDisabled" || (figuresOf(run, "workloads", subject).secondsUnmet ?? 0) * 1000 >= enoughMs);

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
          const variant = decision.details.metrics.find((report) => "problem" in report)?.problem ?? "";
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
