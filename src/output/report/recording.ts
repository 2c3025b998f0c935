import type { Evaluation } from "../../analysis/evaluate.js";
import { recordChartedSignals } from "../../experiments/charted-signals.js";
import type { RecordingPlan } from "../../model/run.js";
import type { Scenario } from "../../model/scenario.js";
import { DecisionSample } from "./decision-sample.js";
import type { RecordedRun } from "./inputs.js";

/** What a report needs kept. Add `plan` to a run, then hand its evaluation to `finish`. */
export function recordForReport(scenario: Scenario): {
  plan: RecordingPlan;
  finish(evaluation: Evaluation): RecordedRun;
} {
  const signals = recordChartedSignals(scenario);
  const decisions = new DecisionSample();
  return {
    plan: {
      ...signals.plan,
      onDecision(decision) {
        // Another plan may trace routine decisions, which must not change the report.
        if (!decision.routine) decisions.add(decision);
      },
    },
    finish: (evaluation) => ({ scenario, decisions, evaluation: signals.finish(evaluation) }),
  };
}
