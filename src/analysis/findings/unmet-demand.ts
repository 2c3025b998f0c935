import { allHpas } from "../../controllers/keda/model/index.js";
import { addTo, groupedBy, highest } from "../../engine/collections.js";
import type { Decision, DecisionFor } from "../../model/decision.js";
import { isDemand } from "../../model/demand-bounds.js";
import { formatDuration, MINUTE_MS } from "../../model/duration.js";
import type { PodMetricSpec } from "../../model/metrics.js";
import { bytes, counted, rounded } from "../../model/numbers.js";
import type { Run } from "../../model/run.js";
import type { Scenario } from "../../model/scenario.js";
import { readSeries } from "../../model/series-reader.js";
import { subjectName, subjectOf } from "../../model/subject.js";
import { lasting, quoting, sentences, unmetDemand } from "../../wording/phrases.js";
import {
  isPositive,
  lengthMs,
  measuredSpan,
  overlap,
  type Span,
  spansWhere,
  stepsOf,
  totalMs,
} from "../../wording/spans.js";
import {
  type Detector,
  type FindingKind,
  type FindingKinds,
  type Setting,
  spansOf,
  type Symptom,
} from "../../wording/symptom.js";
import { trackOf } from "../../wording/tracks.js";

const UNMET_MS = 2 * MINUTE_MS;

/** What kept the pods from serving it, the most particular first. */
export type UnmetCause =
  | { why: "few-serve"; serving: number }
  | { why: "unready" | "node-cpu"; decision: Decision }
  | { why: "fixed-count" | "too-few" };

interface Worst {
  metric: PodMetricSpec;
  atMs: number;
  unmet: number;
}

function worstWithin(run: Run, metrics: readonly PodMetricSpec[], span: Span): Worst | undefined {
  const steps = metrics.flatMap((metric) =>
    Array.from(stepsOf(trackOf(run.signals, `metrics.${metric.id}.unmet`), span), ({ fromMs, value }) => ({
      metric,
      atMs: fromMs,
      unmet: Number(value),
    })),
  );
  return highest(steps, ({ unmet }) => unmet);
}

/** Demand that goes unmet for minutes, whatever the cause. */
export function detectUnmetDemand(scenario: Scenario): Detector {
  const demands = groupedBy(scenario.metrics.filter(isDemand), ({ workload }) => `workloads.${workload}`);
  const troubles = new Map<string, DecisionFor<"ReadinessFailure" | "NodeOutOfCpu">[]>();
  const scaled = new Set(allHpas(scenario).map(({ target }) => `workloads.${target}`));

  const causeOf = (subject: string, { metric, atMs }: Worst, span: Span): UnmetCause => {
    const begun = troubles.get(subject)?.filter((decision) => decision.atMs <= atMs) ?? [];
    const failure = begun.findLast(
      ({ reason, details }) => reason === "ReadinessFailure" && (details.untilMs ?? Infinity) > atMs,
    );
    if (failure) return { why: "unready", decision: failure };
    if (metric.servingPods)
      return { why: "few-serve", serving: Math.floor(readSeries(metric.servingPods, scenario.seed).heldValueAt(atMs)) };
    const throttle = begun.findLast((decision) => decision.reason === "NodeOutOfCpu" && decision.atMs >= span.fromMs);
    if (throttle) return { why: "node-cpu", decision: throttle };
    return { why: scaled.has(subject) ? "too-few" : "fixed-count" };
  };

  return {
    hears: ["workload", "event"],
    records: (signal) =>
      (signal.endsWith(".unmetFraction") && demands.has(subjectOf(signal))) || /^metrics\..*\.unmet$/s.test(signal),
    onDecision(decision) {
      if (decision.reason === "ReadinessFailure" || decision.reason === "NodeOutOfCpu")
        addTo(troubles, decision.subject, decision);
    },
    finish: (run) =>
      [...demands].flatMap(([subject, metrics]): Symptom | [] => {
        const shortages = spansWhere(
          trackOf(run.signals, `${subject}.unmetFraction`),
          measuredSpan(scenario),
          isPositive,
        );
        const span = highest(shortages, lengthMs);
        const worst = span && lengthMs(span) >= UNMET_MS && worstWithin(run, metrics, span);
        if (!span || !worst) return [];
        const cause = causeOf(subject, worst, span);
        const total = worst.metric.total ? readSeries(worst.metric.total, scenario.seed).heldValueAt(worst.atMs) : 0;
        const peak = { name: worst.metric.name, atMs: worst.atMs, total, served: total - worst.unmet };
        return {
          kind: "DemandUnmet",
          variant: cause.why,
          subject,
          atMs: span.fromMs,
          lastedMs: lengthMs(span),
          cause,
          peak,
        };
      }),
  };
}

function causeAndFix(
  { cause, subject, peak }: Symptom<"DemandUnmet">,
  { describe, scenario }: Setting,
): [string, string] {
  switch (cause.why) {
    case "few-serve":
      return [
        `Its clients stay with ${counted(cause.serving, "pod")} (servingPods), so more pods get nothing, and only lower the average that an HPA sees.`,
        "Spread the clients, with a limit on the age of connections or a proxy that balances requests; or give each pod more.",
      ];
    case "node-cpu":
      return [
        quoting(describe)(cause.decision),
        "Raise the cpu request to what the pods use: the scheduler and the autoscalers go by requests.",
      ];
    case "unready":
      return [quoting(describe)(cause.decision), "See that load alone does not fail the readiness probe."];
    case "fixed-count":
      return ["No autoscaler changes its count.", "Raise replicas or what a pod can serve, or add an HPA."];
    case "too-few": {
      const delayMs = scenario.hpaController.metricsDelayMs;
      return [
        delayMs > 0 ? `The HPA's samples were ${formatDuration(delayMs)} old.` : "",
        `Lower the HPA's target, or raise minReplicas. See what it read with: simulate explain FILE ${subject} --at ${formatDuration(peak.atMs)}`,
      ];
    }
  }
}

declare module "../../wording/symptom.js" {
  interface Facts {
    DemandUnmet: { cause: UnmetCause; peak: { name: string; atMs: number; total: number; served: number } };
  }
}

/** Findings that say why pods were too few. */
const SHORTAGES: readonly FindingKind[] = [
  "PodsFitNoGroup",
  "PodsFitNoPool",
  "NeverWakes",
  "HpaCannotScale",
  "MetricUnreadable",
  "BackoffGoesInCircles",
  "ScaleUpsFail",
  "PoolOutOfStock",
  "PinnedAtMaxSize",
  "PinnedAtPoolLimit",
  "PinnedAtClusterLimit",
  "PodsStayPending",
  "PodsRefused",
  "WaitsBehindExpendablePods",
  "PinnedAtMaxReplicas",
  "ReplicasResetUnderHpa",
  "TimeInFallback",
  "TargetOutOfReach",
  "UnreadyPodsStopScaleUp",
  "DrainLeftNoPod",
  "ColdStart",
  "SlowScaleUp",
];

export const UNMET_FINDINGS: FindingKinds<"DemandUnmet"> = {
  DemandUnmet: {
    rank: 185,
    meaning: "Demand goes unmet, and no other finding says why",
    isEcho({ atMs, lastedMs, cause }, others) {
      const explained = others.filter(({ kind }) => SHORTAGES.includes(kind)).flatMap(spansOf);
      const explainedMs = totalMs(explained.map((span) => overlap(span, { fromMs: atMs, toMs: atMs + lastedMs })));
      return cause.why !== "few-serve" && explainedMs >= lastedMs / 2;
    },
    words(symptom, setting) {
      const { subject, atMs, lastedMs, peak } = symptom;
      const [cause, fix] = causeAndFix(symptom, setting);
      const amount = (value: number): string => (peak.name === "memory" ? bytes(value) : rounded(value));
      return {
        title: `${subjectName(subject)} left demand unmet for ${lasting(lastedMs)} from ${formatDuration(atMs)}`,
        evidence: sentences(
          `At ${formatDuration(peak.atMs)}, its ready pods could serve ${amount(peak.served)} of the ${amount(peak.total)} ${peak.name === "cpu" ? "cores" : peak.name} wanted.`,
          cause,
        ),
        cost: unmetDemand(setting.run, subject),
        suggestion: fix,
      };
    },
  },
};
