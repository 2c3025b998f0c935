import type { Finding } from "../../model/finding.js";
import type { RecordingPlan, Run } from "../../model/run.js";
import type { Scenario } from "../../model/scenario.js";

export function watchForFindings(scenario: Scenario): { plan: RecordingPlan; finish(run: Run): Finding[] } {
  void scenario;
  return { plan: {}, finish: () => [] };
}
