import type { MetricReport } from "../../../model/hpa/decisions.js";
import type { ScalingDecision } from "../../../model/decision-kinds.js";

export function decidingReport({ details }: ScalingDecision): MetricReport {
  const report = details.metrics[details.decidingMetric];
  if (!report) throw new Error("the deciding metric has no report");
  return report;
}
