import { groupedBy } from "../../engine/collections.js";
import { findEntry } from "../../input/catalogue/table.js";
import { formatDuration } from "../../model/duration.js";
import type { PodMetricSpec } from "../../model/metrics.js";
import { bytes, percent } from "../../model/numbers.js";
import { runningContainers } from "../../model/pod-template.js";
import { amountOf } from "../../model/resources.js";
import type { CpuMeter, Run } from "../../model/run.js";
import type { Scenario } from "../../model/scenario.js";
import { subjectName } from "../../model/subject.js";
import type { WorkloadSpec } from "../../model/workloads.js";
import { lastingMs } from "../../wording/episodes.js";
import { lasting } from "../../wording/phrases.js";
import { readPodLoad } from "../../wording/pod-load.js";
import { measuredSpan, stepsOf } from "../../wording/spans.js";
import type { Detector, FindingKinds, Symptom } from "../../wording/symptom.js";
import { trackOf } from "../../wording/tracks.js";

interface MemoryLoad {
  workload: WorkloadSpec;
  container: string;
  limit: number;
  entries: PodMetricSpec[];
}

function limitedMemoryLoads({ metrics, workloads }: Scenario): MemoryLoad[] {
  const entries = metrics.filter((spec) => spec.kind === "pods").filter(({ name }) => name === "memory");
  const byWorkload = groupedBy(entries, ({ workload }) => workload);
  return workloads.flatMap((workload) =>
    runningContainers(workload.template).flatMap(({ name, limits }, index) => {
      const own =
        byWorkload
          .get(workload.id)
          ?.filter(({ container }) => (container === null ? index === 0 : container === name)) ?? [];
      const limit = amountOf(limits, "memory");
      return own.length > 0 && limit > 0 ? { workload, container: name, limit, entries: own } : [];
    }),
  );
}

/** The first time that a ready pod needs more than its limit, and the most that one does. */
function overLimit(scenario: Scenario, run: Run, { workload, container, limit, entries }: MemoryLoad): Symptom | [] {
  const subject = `workloads.${workload.id}`;
  const loadIn = readPodLoad(entries, scenario.seed);
  const warmup = entries.reduce((sum, entry) => sum + (entry.warmup?.extra ?? 0), 0);
  const found = { atMs: Infinity, lastedMs: 0, needs: 0 };
  for (const ready of stepsOf(trackOf(run.signals, `${subject}.ready`), measuredSpan(scenario))) {
    const pods = Number(ready.value);
    for (const { fromMs: atMs, toMs, total, perPod } of pods > 0 ? loadIn(ready) : []) {
      const needs = perPod + total / pods;
      if (needs > limit) found.lastedMs += toMs - atMs;
      const most = needs + (run.slowestStarts.has(subject) ? warmup : 0);
      if (most > limit) Object.assign(found, { atMs: Math.min(found.atMs, atMs), needs: Math.max(found.needs, most) });
    }
  }
  return found.needs > 0 ? { kind: "MemoryAboveLimit", subject, ...found, container, limit } : [];
}

function baselineOf(instanceType: string): number | null {
  return findEntry(instanceType)?.baselineCpu ?? null;
}

function aboveBaseline(
  scenario: Scenario,
  { subject, instanceType, firstAtMs, nodeMs, coreMs }: CpuMeter,
): Symptom | [] {
  const baseline = baselineOf(instanceType) ?? 1;
  const used = coreMs / nodeMs / (findEntry(instanceType)?.vCpus ?? Infinity);
  if (used <= baseline || nodeMs < lastingMs(scenario)) return [];
  const spans = [{ fromMs: firstAtMs, toMs: scenario.durationMs }];
  return { kind: "AboveCpuBaseline", subject, atMs: firstAtMs, lastedMs: nodeMs, spans, instanceType, baseline, used };
}

/** Load past a bound whose effects are not simulated, so that the run looks better than life would. */
export function detectOverloads(scenario: Scenario): Detector {
  const loads = limitedMemoryLoads(scenario);
  const signals = new Set(loads.map(({ workload }) => `workloads.${workload.id}.ready`));
  return {
    hears: [],
    records: (signal) => signals.has(signal),
    metersCpuOf: (instanceType) => baselineOf(instanceType) !== null,
    finish: (run) => [
      ...loads.flatMap((load) => overLimit(scenario, run, load)),
      ...run.cpuMeters.flatMap((meter) => aboveBaseline(scenario, meter)),
    ],
  };
}

declare module "../../wording/symptom.js" {
  interface Facts {
    MemoryAboveLimit: { container: string; limit: number; needs: number };
    AboveCpuBaseline: { instanceType: string; baseline: number; used: number };
  }
}

export const OVERLOAD_FINDINGS: FindingKinds<"MemoryAboveLimit" | "AboveCpuBaseline"> = {
  MemoryAboveLimit: {
    rank: 55,
    meaning: "A container needs more memory than its limit",
    words: ({ subject, atMs, lastedMs, container, limit, needs }) => ({
      title: `${subjectName(subject)} needs more memory than its limit ${lastedMs > 0 ? `for ${lasting(lastedMs)}` : "while it warms up"}`,
      evidence: `From ${formatDuration(atMs)}, container ${container} needs up to ${bytes(needs)}, and its limit is ${bytes(limit)}.`,
      cost: "A real cluster kills it (OOMKilled). That is not simulated: here it runs on, and shows the HPA no more than its limit.",
      suggestion: `Raise the memory limit to ${bytes(needs)} or more.`,
    }),
  },
  AboveCpuBaseline: {
    rank: 188,
    meaning: "Burstable nodes use more cpu than they can sustain",
    words: ({ subject, instanceType, baseline, used }) => ({
      title: `The ${instanceType} nodes of ${subjectName(subject)} run above their cpu baseline`,
      evidence: `Their pods use ${percent(used)} of the cpu on average, and this burstable type sustains ${percent(baseline, 1)}.`,
      cost: "Once their credits are spent they are throttled, or billed more. Neither is simulated, so this run looks too good.",
      suggestion: "Use a type that is not burstable.",
    }),
  },
};
