import { usageError } from "../../model/diagnostics.js";
import { formatDuration } from "../../model/duration.js";
import { listed } from "../../model/names.js";
import type { Scenario } from "../../model/scenario.js";
import { demandLines } from "./demand.js";
import { jobLines } from "./job-burst.js";
import { type Loads, scaledWorkloads } from "./loads.js";
import type { ManifestSummary } from "./manifest-summary.js";
import { nodeGroupLines } from "./node-groups.js";
import { nodePoolLines } from "./node-pools.js";
import { BURST_LINES, followsBurst, JOB_SECONDS } from "./trigger-loads.js";
import { comment, flow } from "../yaml-lines.js";

export interface StarterOptions {
  /** A job history, as the scenario must spell its name. */
  jobs: string | undefined;
  /** Null when the scenario is printed. */
  savedAs: string | null;
}

function introduction(savedAs: string | null): string {
  const run =
    savedAs === null
      ? "Save it in the folder where you ran init, since file names are relative to it, and run: simulate scenario.yaml"
      : "File names are relative to this file";
  return `A scenario for autoscale-sim. ${run}. What is marked EDIT is a guess, and the answer is only as true as those are.`;
}

/** The sections of a scenario around the manifests, but for its expectations. */
export function starterSections(summary: ManifestSummary, loads: Loads, { jobs, savedAs }: StarterOptions): string[][] {
  const { scenario } = summary;
  const { shared, own } = loads;
  const demand = demandLines(summary, loads);
  if (shared.fromFile && demand.length === 0) {
    throw usageError("the manifests hold no HPA with its workload, so nothing would follow --traffic. Add them.");
  }
  const pools = [...scenario.runners, ...scenario.runnerWorkloads];
  if (jobs !== undefined && pools.length === 0)
    throw usageError("the manifests hold no runner pool to take --jobs. Add one.");
  const series = [...new Map([shared, ...own.values()].map(({ name, lines }) => [name, lines]))];
  const used = series.flatMap(([name, lines]) => (demand.some((line) => line.includes(`use: ${name}`)) ? lines : []));
  const burst = scenario.scalers.some((spec) => followsBurst(spec, shared)) ? BURST_LINES : [];
  return [
    [
      ...comment(introduction(savedAs)),
      "version: 1",
      shared.fromFile || jobs !== undefined ? "# It runs to the end of the file below." : durationLine(scenario),
    ],
    summary.manifestLines,
    nodeGroupLines(scenario),
    nodePoolLines(scenario),
    summary.workloadLines.length > 0 ? summary.workloadLines : timingLines(scenario),
    used.length + burst.length > 0 ? ["series:", ...used, ...burst] : [],
    demand.length > 0 ? ["metrics:", ...demand] : [],
    missingTargetLines(scenario),
    scenario.hpas.length + scenario.scalers.length + pools.length === 0 ? scalingHintLines(scenario) : [],
    jobs === undefined ? jobLines(pools) : ["jobs:", `  - ${flow({ file: jobs })}`],
  ];
}

function durationLine({ workloads, scalers }: Scenario): string {
  const hasSchedule =
    workloads.some(({ kind }) => kind === "CronJob") ||
    scalers.some(({ triggers }) => triggers.some(({ type }) => type === "cron"));
  return hasSchedule ? "duration: 1d # so that daily schedules come round" : "duration: 1h";
}

function timingLines(scenario: Scenario): string[] {
  const scaled = new Set(scaledWorkloads(scenario));
  const runners = new Set(scenario.runnerWorkloads.map(({ id }) => id));
  const entries = scenario.workloads.flatMap((workload) => {
    const {
      id,
      kind,
      name,
      template: { namespace },
    } = workload;
    const timings = {
      startupTime: scaled.has(workload) ? "30s" : undefined,
      runTime: kind.endsWith("Job") && !runners.has(id) ? formatDuration(JOB_SECONDS * 1000) : undefined,
      idleTime: kind === "ScaledJob" && !runners.has(id) ? "30s" : undefined,
    };
    if (Object.values(timings).every((value) => value === undefined)) return [];
    return `  - ${flow({ name, namespace: namespace === "default" ? undefined : namespace, ...timings })}`;
  });
  if (entries.length === 0) return [];
  const ofJobs = scenario.workloads.some(({ kind }) => kind.endsWith("Job")) ? ", and a job to finish" : "";
  return [
    ...comment(`EDIT: how long a new pod takes to turn ready${ofJobs}, which no manifest says.`),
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
