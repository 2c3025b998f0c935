import { figuresOf } from "../../analysis/findings/figures.js";
import { decidingReport } from "../../analysis/findings/hpa/deciding-metric.js";
import { peakNeed } from "../../analysis/findings/hpa/peak-need.js";
import type { ScaleUpStage, Symptom } from "../../analysis/findings/symptom.js";
import { highest } from "../../engine/collections.js";
import type { MetricsDecision } from "../../model/decision-kinds.js";
import { formatDuration } from "../../model/duration.js";
import type { HpaDecision, MetricFailure, MetricProblem, MetricReport } from "../../model/hpa/decisions.js";
import type { Scenario } from "../../model/scenario.js";
import { subjectName } from "../../model/subject.js";
import { listed } from "../../model/names.js";
import { describeDecision } from "../wording/decision.js";
import { describeHpaMetric } from "../wording/hpa.js";
import { counted } from "../../wording/numbers.js";
import {
  jobWaits,
  lasting,
  quoted,
  sentences,
  unmetDemand,
  usedTime,
  type Setting,
  type Wording,
  type Words,
} from "./phrases.js";

const METRIC_MENDS: Record<MetricProblem, string> = {
  Undescribed: "Describe it under metrics in the scenario, or correct its name in the HPA.",
  Outage:
    "Mend the metric's source, or have its adapter serve a fallback value; set minReplicas to a count that is safe meanwhile.",
  NoSamples: "See why no pod runs or reports it: a pod that is pending has no sample.",
  NoReadyPods: "Shorten the pods' startupTime, or raise minReplicas so that some are always ready.",
  MissingRequest:
    "Give every container a request for it, sidecars too, or use a ContainerResource metric or an AverageValue target.",
  ZeroRequest: "Give the pods a request above 0, or use an AverageValue target.",
  UnknownContainer: "Correct the container's name in the metric.",
  InvalidTarget: "Set the field that the target's type names: value for Value, averageValue for AverageValue.",
};

const STAGES: Record<ScaleUpStage, { name: string; mend: string }> = {
  hpa: {
    name: "for the HPA to ask for it",
    mend: "Lower the HPA's target or raise minReplicas for more headroom, and let behavior.scaleUp take bigger steps.",
  },
  autoscaler: {
    name: "for Cluster Autoscaler to ask for a node",
    mend: "Lower scan-interval and new-pod-scale-up-delay, or keep spare room: a pod waits another round when others take the node that was meant for it.",
  },
  nodeBoot: {
    name: "for the node to boot",
    mend: "Keep spare room with a higher minSize or low-priority placeholder pods, or shorten the group's provisionTime and startupTime.",
  },
  room: { name: "for room on a node", mend: "Keep spare room with a higher minSize or low-priority placeholder pods." },
  podStart: {
    name: "for the pod to start",
    mend: "Shorten the pod's startupTime, or keep more pods running to cover it.",
  },
};

function failuresIn({ details }: MetricsDecision): (MetricReport & MetricFailure)[] {
  return details.metrics.filter((report) => "problem" in report);
}

function metricMend(decision: MetricsDecision): string {
  return [...new Set(failuresIn(decision).map(({ problem }) => METRIC_MENDS[problem]))].join(" ");
}

function brokenNames(decision: MetricsDecision): string {
  return listed(failuresIn(decision).map(({ name }) => name));
}

function scaleMend(decision: HpaDecision): string {
  if (decision.reason === "ScalingDisabled")
    return "Set replicas to 1 or more: an HPA never lifts a workload off zero.";
  if (decision.reason === "AmbiguousSelector") return "Give each workload a selector that matches only its own pods.";
  if (decision.reason === "InvalidSelector") return "Give the workload a selector.";
  return decision.reason === "FailedGetScale" && decision.details.cause !== "ApiFailure"
    ? "Point scaleTargetRef at a Deployment, StatefulSet or Rollout that exists."
    : "Restore the HPA's access to the scale API; set minReplicas to a count that is safe meanwhile.";
}

function describeSlowScaleUp({ subject, atMs, lastedMs, stagesMs }: Symptom<"SlowScaleUp">, { run }: Setting): Words {
  const stages = (["hpa", "autoscaler", "nodeBoot", "room", "podStart"] as const).filter(
    (stage) => stagesMs[stage] > 0,
  );
  const parts = stages.map((stage) => `${lasting(stagesMs[stage])} ${STAGES[stage].name}`);
  return {
    title: `${subjectName(subject)} took ${lasting(lastedMs)} to scale up`,
    evidence: `From ${formatDuration(atMs)} until its slowest new pod was ready: ${parts.join(", ")}.`,
    cost:
      unmetDemand(run, subject) || jobWaits(run, subject) || `The workload ran short of pods for ${lasting(lastedMs)}.`,
    suggestion: STAGES[highest(stages, (stage) => stagesMs[stage]) ?? "podStart"].mend,
  };
}

function describeFlapping({ subject, swings, lastedMs, example }: Symptom<"Flapping">, { run }: Setting): Words {
  const { peak, trough, fellAtMs, roseAtMs } = example;
  const isGroup = subject.startsWith("nodeGroups.");
  const { nodesAdded, nodesRemoved } = figuresOf(run, "nodeGroups", subject);
  const { scaleUps, scaleDowns } = figuresOf(run, "workloads", subject);
  return {
    title: `${subjectName(subject)} flaps: it shrank and grew back ${swings} times in ${lasting(lastedMs)}`,
    evidence: `It fell from ${peak} to ${counted(trough, isGroup ? "node" : "pod")} by ${formatDuration(fellAtMs)}, and had to grow again ${lasting(roseAtMs - fellAtMs)} later.`,
    cost: isGroup
      ? `${counted(nodesAdded ?? 0, "node")} added and ${nodesRemoved} removed over the run; pods wait for each one to boot.`
      : sentences(
          `${counted(scaleUps ?? 0, "scale-up")} and ${counted(scaleDowns ?? 0, "scale-down")} over the run.`,
          unmetDemand(run, subject),
        ),
    suggestion: isGroup
      ? "Raise scale-down-unneeded-time, or the group's options.scaleDownUnneededTime, past the length of the lulls."
      : "Raise behavior.scaleDown.stabilizationWindowSeconds past the length of the lulls, or slow the scale-down with a policy.",
  };
}

function pinnedMend(symptom: Symptom<"PinnedAtMaxReplicas">, scenario: Scenario): string {
  const { decision, followsReplicas } = symptom;
  const { name } = decidingReport(decision);
  if (!followsReplicas) {
    return `More pods do not lower ${name}, which each pod uses whatever the load. Raise the request or the target, or scale on another metric.`;
  }
  const peak = peakNeed(scenario, symptom);
  return peak
    ? `Raise maxReplicas. The peak at ${formatDuration(peak.atMs)} needs ${peak.pods} pods to hold ${name} at its target.`
    : `Raise maxReplicas. The HPA asked for ${decision.details.recommendation} then, and the peak may need more: a run with a far higher limit shows how many.`;
}

function describePinned(symptom: Symptom<"PinnedAtMaxReplicas">, { run, scenario }: Setting): Words {
  const { subject, lastedMs, decision } = symptom;
  return {
    title: `${subjectName(subject)} was pinned at maxReplicas ${decision.details.maxReplicas} for ${lasting(lastedMs)}`,
    evidence: quoted(decision),
    cost: unmetDemand(run, subject) || "Its pods ran above their target, with no headroom left for more load.",
    suggestion: pinnedMend(symptom, scenario),
  };
}

export const WORKLOAD_WORDING: Wording<
  | "PinnedAtMaxReplicas"
  | "MetricUnreadable"
  | "BrokenMetricBlocksScaleDown"
  | "HpaCannotScale"
  | "ReplicasResetUnderHpa"
  | "MemoryNeverScalesIn"
  | "RolloutAddsReplicas"
  | "SlowScaleUp"
  | "Flapping"
> = {
  SlowScaleUp: describeSlowScaleUp,
  Flapping: describeFlapping,
  PinnedAtMaxReplicas: describePinned,
  MetricUnreadable: ({ subject, lastedMs, decision, degraded }, { run }) => ({
    title: `The HPA of ${subjectName(subject)} could not read ${brokenNames(decision)} for ${lasting(lastedMs)}`,
    evidence: sentences(
      `At ${formatDuration(decision.atMs)}, ${failuresIn(decision)
        .map((report) => describeHpaMetric(report, 0))
        .join("; ")}.`,
      degraded && `Its ScalingActive condition is ${decision.reason}, so Argo CD shows it as Degraded.`,
    ),
    cost: sentences(
      failuresIn(decision).length === decision.details.metrics.length
        ? `The count stayed at ${decision.from}, whatever the load.`
        : "The other metrics could raise the count, but not lower it.",
      unmetDemand(run, subject),
    ),
    suggestion: metricMend(decision),
  }),
  BrokenMetricBlocksScaleDown: ({ subject, lastedMs, decision, wanted, podMs }) => ({
    title: `${subjectName(subject)} could not scale down for ${lasting(lastedMs)}, because ${brokenNames(decision)} was unreadable`,
    evidence: `At ${formatDuration(decision.atMs)} the other metrics needed ${wanted} of its ${decision.from} pods (${decision.details.metrics.map((report) => describeHpaMetric(report, decision.details.tolerance)).join("; ")}). While any metric fails, an HPA only scales up.`,
    cost: `About ${usedTime(podMs, "pod")} that the other metrics did not need.`,
    suggestion: `${metricMend(decision)} If the metric is no longer needed, take it out of the HPA.`,
  }),
  HpaCannotScale: ({ subject, lastedMs, decision }, { run }) => ({
    title: `The HPA of ${subjectName(subject)} could not scale it for ${lasting(lastedMs)}`,
    evidence: `At ${formatDuration(decision.atMs)}: ${describeDecision(decision)} (${decision.reason}).`,
    cost: sentences("The count did not follow the load.", unmetDemand(run, subject)),
    suggestion: scaleMend(decision),
  }),
  ReplicasResetUnderHpa: ({ subject, atMs, lastedMs, from, to, recoveredAtMs, times }, { run }) => ({
    title: `Setting replicas cut ${subjectName(subject)} from ${from} pods to ${to}, in spite of its HPA`,
    evidence: sentences(
      `The write at ${formatDuration(atMs)} took effect at once: an HPA does not guard the field, even below minReplicas, and only puts it right on later passes.`,
      times > 1 && `It happened ${times} times.`,
    ),
    cost: sentences(
      recoveredAtMs === null
        ? `${counted(from - to, "pod")} deleted, and the count never got back to ${from}.`
        : `${counted(from - to, "pod")} deleted; the HPA took ${lasting(lastedMs)} to ask for them again, and then they had to start.`,
      unmetDemand(run, subject),
    ),
    suggestion:
      "Leave replicas out of the manifest. With Argo CD, ignore /spec/replicas and set RespectIgnoreDifferences=true.",
  }),
  MemoryNeverScalesIn: ({ subject, lastedMs, decision, podMs }) => ({
    title: `Memory held ${subjectName(subject)} above minReplicas ${decision.details.minReplicas} for ${lasting(lastedMs)}`,
    evidence: `At ${formatDuration(decision.atMs)}, ${describeHpaMetric(decidingReport(decision), decision.details.tolerance)}. A pod uses the same memory however many there are, and the count is rounded up, so being under the target removes no further pod.`,
    cost: `Up to ${usedTime(podMs, "pod")} above the minimum.`,
    suggestion: "Scale on a metric that follows the load, such as cpu or requests, and take memory out of the HPA.",
  }),
  RolloutAddsReplicas: ({ subject, lastedMs, decision, podMs }) => ({
    title: `A rollout took ${subjectName(subject)} from ${decision.from} to ${decision.to} replicas with no rise in load`,
    evidence: `At ${formatDuration(decision.atMs)}, ${describeDecision(decision)}, the rollout's surge included. The higher count stood for ${lasting(lastedMs)}.`,
    cost: `${usedTime(podMs, "pod")} that the metric did not ask for.`,
    suggestion: "Roll out with maxSurge 0 and a maxUnavailable of 1 or more, or scale on a Resource or Pods metric.",
  }),
};
