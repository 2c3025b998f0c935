import type { Scenario } from "../../model/scenario.js";
import { listed } from "../../model/names.js";
import type { WorkloadSpec } from "../../model/workloads.js";
import { usageError } from "../errors.js";
import { demandLines } from "./demand.js";
import { jobLines } from "./job-burst.js";
import type { LoadSource } from "./load-source.js";
import { nodeGroupLines } from "./node-group.js";
import type { ManifestSummary } from "./manifest-summary.js";
import { comment, flow } from "./yaml-lines.js";

const INTRODUCTION =
  "A scenario for autoscale-sim. Save it in the folder where you ran init, since file names are relative to it, and run: simulate scenario.yaml. What is marked EDIT is a guess, and the answer is only as true as those are.";

/** The text of a scenario for what was surveyed. `measuredId` names the workload whose cpu the load describes. */
export function starterScenario(summary: ManifestSummary, load: LoadSource, measuredId: string | undefined): string {
  const { scenario } = summary;
  const measured = load.cpu ? measuredWorkload(scenario, measuredId) : null;
  const demand = demandLines(scenario, load, measured);
  if (load.fromFile && demand.length === 0) {
    throw usageError("the manifests hold no HPA with its workload, so nothing would follow --traffic. Add them.");
  }
  const sections = [
    [
      ...comment(INTRODUCTION),
      "version: 1",
      load.fromFile ? "# It runs to the end of the file below." : "duration: 1h",
    ],
    summary.manifestLines,
    nodeGroupLines(scenario),
    summary.workloadLines.length > 0 ? summary.workloadLines : startupLines(scenario),
    demand.length > 0 ? ["series:", ...load.lines, "", "metrics:", ...demand] : [],
    missingTargetLines(scenario),
    scenario.hpas.length + scenario.runners.length === 0 ? scalingHintLines(scenario) : [],
    jobLines(scenario.runners),
    expectationLines(scenario),
  ];
  return `${sections.flatMap((lines) => (lines.length > 0 ? lines.join("\n") : [])).join("\n\n")}\n`;
}

function scaledWorkloads({ hpas, workloads }: Scenario): WorkloadSpec[] {
  const targets = new Set(hpas.map(({ target }) => target));
  return workloads.filter(({ id }) => targets.has(id));
}

function measuredWorkload(scenario: Scenario, wanted: string | undefined): WorkloadSpec {
  const scaled = scaledWorkloads(scenario);
  const candidates = wanted === undefined && scaled.length > 0 ? scaled : scenario.workloads;
  const matching = candidates.filter(({ id }) => (wanted ?? id) === id);
  if (matching[0] && matching.length === 1) return matching[0];
  const ids = listed(
    candidates.map(({ id }) => id),
    20,
  );
  if (candidates.length === 0) throw usageError("the manifests hold no workload for --cpu to describe. Add one.");
  const cause = wanted === undefined ? "--cpu describes one workload" : `there is no workload "${wanted}"`;
  throw usageError(`${cause}. Give --workload one of: ${ids}.`);
}

function startupLines(scenario: Scenario): string[] {
  const entries = scaledWorkloads(scenario).map(({ name, template: { namespace } }) => {
    return `  - ${flow({ name, namespace: namespace === "default" ? undefined : namespace, startupTime: "30s" })}`;
  });
  if (entries.length === 0) return [];
  return [
    ...comment("EDIT: how long a new pod takes to turn ready, which no manifest says."),
    "workloads:",
    ...entries,
  ];
}

function missingTargetLines({ hpas, workloads }: Scenario): string[] {
  const ids = new Set(workloads.map(({ id }) => id));
  const missing = hpas.map(({ target }) => target).filter((target) => !ids.has(target));
  if (missing.length === 0) return [];
  return comment(`No load is written for HPAs whose workload is not in the manifests: ${listed(missing, 10)}.`);
}

function scalingHintLines({ workloads }: Scenario): string[] {
  const deployment = workloads.find(({ kind }) => kind === "Deployment");
  if (!deployment) return [];
  return [
    ...comment("The manifests hold no HPA, so no load is written. To see how the nodes follow a change, uncomment:"),
    "# events:",
    `#   - ${flow({ at: "10m", set: { [`workloads.${deployment.id}.replicas`]: 50 } })}`,
  ];
}

function expectationLines(scenario: Scenario): string[] {
  const [workload] = scaledWorkloads(scenario);
  const [pool] = scenario.runners;
  const examples = [
    ...(workload ? [{ [`summary.workloads.${workload.id}.pendingP95`]: { max: "2m" } }] : []),
    ...(pool ? [{ [`summary.runners.${pool.id}.waitP95`]: { max: "5m" } }] : []),
    { "summary.peakNodes": { max: 20 } },
  ];
  return [
    ...comment("To use this as a check in CI, say what must hold. The run then exits with 1 if it does not."),
    "# expect:",
    ...examples.map((example) => `#   - ${flow(example)}`),
  ];
}
