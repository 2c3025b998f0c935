import type { RecordingPlan } from "../../model/run.js";
import type { Scenario } from "../../model/scenario.js";

export interface ReportRecording {
  scenario: Scenario;
  plan: RecordingPlan;
}

/** What a report needs kept. Each run takes a recording of its own. */
export function recordForReport(scenario: Scenario): ReportRecording {
  return { scenario, plan: {} };
}
