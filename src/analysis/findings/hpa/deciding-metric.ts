import type { MetricReport } from "../../../model/hpa/decisions.js";
import type { PodMetricSpec } from "../../../model/metrics.js";
import type { Scenario } from "../../../model/scenario.js";
import { subjectName } from "../../../model/subject.js";
import type { ScalingDecision } from "../../../model/decision-kinds.js";

export function decidingReport({ details }: ScalingDecision): MetricReport {
  const report = details.metrics[details.decidingMetric];
  if (!report) throw new Error("the deciding metric has no report");
  return report;
}

/** The scenario's entries for a metric of the subject's pods. There are none for an External or Object metric. */
export function podMetricsBehind({ metrics }: Scenario, subject: string, report: MetricReport): PodMetricSpec[] {
  if (report.type === "External" || report.type === "Object") return [];
  const id = subjectName(subject);
  return metrics
    .filter((spec) => spec.kind === "pods")
    .filter(({ workload, name }) => workload === id && name === report.name);
}
