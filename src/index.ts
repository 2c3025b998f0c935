export type { Health } from "./controllers/hpa/model/spec.js";
export type { AdviceJson as AdviceResult } from "./output/experiments/advice-json.js";
export { adviseScenario, compareScenarios, sweepScenario, type SweepResult } from "./library/experiments.js";
export { hpaHealth } from "./library/health.js";
export {
  evaluateMetric,
  evaluateMetrics,
  MetricError,
  MultiMetricError,
  type GatheredMetric,
  type MetricEvaluator,
} from "./library/metrics.js";
export { loadScenario, runScenario, type LoadedScenario } from "./library/scenarios.js";
export { InputError } from "./model/diagnostics.js";
export type { ComparisonJson as ComparisonResult } from "./output/experiments/comparison-json.js";
export type { RunJson as RunResult } from "./output/json/run.js";
