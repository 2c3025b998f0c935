import { ownerOf, watchForSymptoms, type Diagnosis } from "../../analysis/findings/diagnosis.js";
import type { FindingKind } from "../../analysis/findings/kinds.js";
import type { Symptom } from "../../analysis/findings/symptom.js";
import type { Finding } from "../../model/finding.js";
import type { RecordingPlan, Run } from "../../model/run.js";
import type { Scenario } from "../../model/scenario.js";
import { subjectName } from "../../model/subject.js";
import { listed } from "../../model/names.js";
import { NODE_WORDING } from "./nodes.js";
import type { Setting, Wording, Words } from "./phrases.js";
import { RUNNER_WORDING } from "./runners.js";
import { WORKLOAD_WORDING } from "./workloads.js";

const WORDING: Wording<FindingKind> = { ...WORKLOAD_WORDING, ...NODE_WORDING, ...RUNNER_WORDING };

function wordsFor<Kind extends FindingKind>(symptom: Symptom<Kind>, setting: Setting): Words {
  return WORDING[symptom.kind](symptom, setting);
}

function findingOf({ symptom, alike }: Diagnosis, setting: Setting): Finding {
  const { kind, subject, atMs } = symptom;
  const { title, evidence, cost, suggestion } = wordsFor(symptom, setting);
  if (alike.length === 0) return { kind, subject, atMs, title, evidence, cost, suggestion };
  return {
    kind,
    subject,
    atMs,
    title: `${title} (${alike.length} more affected)`,
    evidence: `${evidence} Also affected: ${listed(alike.map(subjectName), 5)}.`,
    cost: `For ${subjectName(ownerOf(symptom))} alone: ${cost.charAt(0).toLowerCase()}${cost.slice(1)}`,
    suggestion,
  };
}

/** Add `plan` to a run, then hand the run to `finish` for its findings, the gravest first. */
export function watchForFindings(scenario: Scenario): { plan: RecordingPlan; finish(run: Run): Finding[] } {
  const { plan, finish } = watchForSymptoms(scenario);
  return { plan, finish: (run) => finish(run).map((diagnosis) => findingOf(diagnosis, { scenario, run })) };
}
