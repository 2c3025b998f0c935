import { isOutsideMetric } from "../../../../model/metrics-api.js";
import type { PodMetricSpec } from "../../../../model/metrics.js";
import { runningContainers, type PodTemplate } from "../../../../model/pod-template.js";
import { amountOf } from "../../../../model/resources.js";
import type { Scenario } from "../../../../model/scenario.js";
import { subjectName } from "../../../../model/subject.js";
import { readPodLoad } from "../../../../wording/pod-load.js";
import type { Span } from "../../../../wording/spans.js";
import type { Symptom } from "../../../../wording/symptom.js";
import { decidingReport, type MetricReport } from "../../model/decisions.js";

/** The pods that would hold a metric at its target when its load is highest. */
export interface PeakNeed {
  atMs: number;
  pods: number;
}

/** Keeps a quotient that is whole on paper from being rounded up. */
const ROUNDING_ERROR = 1e-9;

/** The scenario's entries for a metric of the subject's pods. There are none for an External or Object metric. */
export function podMetricsBehind({ metrics }: Scenario, subject: string, report: MetricReport): PodMetricSpec[] {
  if (isOutsideMetric(report)) return [];
  const id = subjectName(subject);
  return metrics
    .filter((spec) => spec.kind === "pods")
    .filter(({ workload, name }) => workload === id && name === report.name);
}

/** In the metric's unit. */
function requestOf(template: PodTemplate, { name }: MetricReport): number {
  const running = runningContainers(template);
  const amount =
    amountOf(template.podRequests, name) || running.reduce((sum, each) => sum + amountOf(each.requests, name), 0);
  return name === "cpu" ? amount / 1000 : amount;
}

function peakOver(spans: readonly Span[], entries: readonly PodMetricSpec[], seed: number, target: number): PeakNeed {
  const loadIn = readPodLoad(entries, seed);
  const peak = { atMs: 0, pods: 0 };
  for (const span of spans) {
    for (const { fromMs: atMs, total, perPod } of loadIn(span)) {
      const pods = Math.ceil(total / Math.max(0, target - perPod) - ROUNDING_ERROR);
      if (pods > peak.pods) Object.assign(peak, { atMs, pods });
    }
  }
  return peak;
}

/** The most pods that the load needs within the spans, warm-up aside. Null unless the metric is of whole pods. */
export function steadyNeed(
  report: MetricReport,
  entries: readonly PodMetricSpec[],
  template: PodTemplate,
  spans: readonly Span[],
  seed: number,
): PeakNeed | null {
  const isWholePods = report.type === "Resource" || (report.type === "Pods" && entries.length === 1);
  if (!isWholePods || !("target" in report)) return null;
  const target =
    report.targetKind === "Utilization" ? (report.target / 100) * requestOf(template, report) : report.target;
  return peakOver(spans, entries, seed, target);
}

/**
 * Worked out from the load, since a capped HPA reports only its first wish, and cpu limits hide the rest even from it.
 * Null unless the metric is the whole pods' share of a `total`, and some count would meet the target.
 */
export function peakNeed(
  scenario: Scenario,
  { subject, decision, spans }: Symptom<"PinnedAtMaxReplicas">,
): PeakNeed | null {
  const report = decidingReport(decision);
  const entries = podMetricsBehind(scenario, subject, report);
  const template = scenario.workloads.find(({ id }) => id === subjectName(subject))?.template;
  const peak = template && steadyNeed(report, entries, template, spans, scenario.seed);
  return peak && peak.pods > decision.details.maxReplicas && peak.pods < Infinity ? peak : null;
}
