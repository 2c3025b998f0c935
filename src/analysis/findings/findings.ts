import type { Finding } from "../../model/finding.js";
import type { RecordingPlan, Run } from "../../model/run.js";
import type { Scenario } from "../../model/scenario.js";

export interface FindingsWatch {
  plan: RecordingPlan;
  finish(run: Run): Finding[];
}

export function watchForFindings(scenario: Scenario): FindingsWatch {
  void scenario;
  return { plan: {}, finish: () => [] };
}
