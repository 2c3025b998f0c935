import type { Decision } from "../../../model/decision.js";
import { formatDuration } from "../../../model/duration.js";
import { listed } from "../../../model/names.js";
import { counted, percent, rounded } from "../../../model/numbers.js";
import { workloadFinder } from "../../../model/workloads.js";
import { activeFault, countOf, type Explanation, present, quote } from "../../../wording/explanation.js";
import type { Note, SubjectHistory } from "../../../wording/history.js";
import { whyBatchCount } from "../../../wording/workload-notes.js";
import { hasMetrics, isScaling, type Proposal, type RateLimit, type WindowHold } from "../model/decisions.js";
import { readsPods } from "./metrics.js";
import { describeHpaMetric, describePolicy, lastWord } from "./wording.js";

function windowNote({ reason, recommendation, recommendedAtMs, windowMs }: WindowHold): Note {
  const [direction, extreme] = reason === "ScaleUpStabilized" ? ["up", "lowest"] : ["down", "highest"];
  const counts = `${recommendation}, from ${formatDuration(recommendedAtMs)}; it counts until ${formatDuration(recommendedAtMs + windowMs)}`;
  return {
    topic: "window",
    text: `the ${extreme} recommendation in the ${formatDuration(windowMs)} scale-${direction} window is ${counts}`,
  };
}

function policyNote({ reason, policy, replicas }: RateLimit): Note | null {
  if (policy === null) return null;
  const field = `behavior.${reason === "ScaleUpLimit" ? "scaleUp" : "scaleDown"}`;
  if (policy === "Disabled") return { topic: "policy", text: `${field}.selectPolicy is Disabled` };
  if (policy === "Default")
    return { topic: "policy", text: "without a behavior, one pass may double the count, or raise it to 4" };
  return { topic: "policy", text: `${field} allows ${describePolicy(policy)}, which comes to ${replicas} for now` };
}

function setAsideNote(name: string, { missingPods, unreadyPods, ratio, adjusted }: Proposal): Note | null {
  if (missingPods + unreadyPods === 0) return null;
  const pods = [
    unreadyPods > 0 && counted(unreadyPods, "unready pod"),
    missingPods > 0 && `${counted(missingPods, "pod")} without a sample`,
  ];
  const effect = adjusted
    ? `counted at whatever argues against a change, they take the ratio from ${rounded(ratio)} to ${rounded(adjusted.ratio)}`
    : "they are left out of the average";
  return { topic: "set aside", text: `${name}: ${pods.filter(Boolean).join(" and ")}; ${effect}` };
}

function metricNotes(pass: Decision): Note[] {
  if (!hasMetrics(pass)) return [];
  const { metrics, tolerance } = pass.details;
  const deciding = isScaling(pass) && metrics.length > 1 ? pass.details.decidingMetric : null;
  return metrics.flatMap((report, index) =>
    present(
      {
        topic: "metric",
        text: describeHpaMetric(report, tolerance) + (index === deciding ? " (the highest, so it decides)" : ""),
      },
      "rule" in report && setAsideNote(report.name, report),
    ),
  );
}

function whyThisCount(
  { lastResize, scenario, subject, about, describe }: SubjectHistory,
  pass: Decision | undefined,
): string {
  const decisions = about.all();
  const isWritten =
    lastResize?.reason === "ReplicasSet" && (!pass || decisions.indexOf(lastResize) > decisions.indexOf(pass));
  if (isWritten)
    return `the scenario set that at ${formatDuration(lastResize.atMs)}, and ${pass ? "its HPA has not passed since" : "it has no HPA"}`;
  if (pass && isScaling(pass)) return lastWord(pass);
  if (pass)
    return `${pass.action === "scale-up" || pass.action === "scale-down" ? "the count was" : "its HPA is"} ${pass.action === "fail" ? "stuck: " : ""}${describe(pass)}`;
  const kind = scenario.workloads.find(({ id }) => id === subject.id)?.kind;
  if (kind === "DaemonSet") return "a DaemonSet has one for each node that suits it";
  return kind === "Job"
    ? "a Job runs that many pods once, and does not replace those that finish"
    : "the scenario says so, and it has no HPA";
}

function state(history: SubjectHistory): Note {
  const unmet = countOf(history, "unmetFraction");
  const pending = countOf(history, "pending");
  const parts = [
    `${countOf(history, "ready")} of ${countOf(history, "replicas")} ready`,
    pending > 0 && `${pending} pending`,
    unmet > 0 && `${percent(unmet, 1)} of demand unmet`,
  ];
  return { topic: "now", text: parts.filter(Boolean).join(", ") };
}

function sampleNote({ scenario }: SubjectHistory, { atMs }: Decision): Note | null {
  const delayMs = scenario.hpaController.metricsDelayMs;
  if (delayMs === 0) return null;
  return {
    topic: "sample",
    text: `${formatDuration(delayMs)} old (metricsDelay): the pass at ${formatDuration(atMs)} saw the load of ${formatDuration(Math.max(0, atMs - delayMs))}`,
  };
}

function othersNote({ scenario: { workloads, hpas }, subject }: SubjectHistory): Note | null {
  const own = workloads.find(({ id }) => id === subject.id);
  if (!own || !hpas.some((hpa) => hpa.target === own.id && readsPods(hpa))) return null;
  const others = workloadFinder(workloads)(own.template.namespace, own.selector).filter((other) => other !== own);
  return others.length > 0
    ? {
        topic: "selector",
        text: `it also matches the pods of ${listed(others.map(({ id }) => id))}, which the HPA counts`,
      }
    : null;
}

function hpaNotes(history: SubjectHistory, pass: Decision): Note[] {
  const { details } = pass;
  const range = "maxReplicas" in details ? `${details.minReplicas} to ${details.maxReplicas} replicas; ` : "";
  const health = history.signals.get("health")?.value;
  return present(
    ...metricNotes(pass),
    hasMetrics(pass) && sampleNote(history, pass),
    othersNote(history),
    isScaling(pass) && pass.details.window && windowNote(pass.details.window),
    isScaling(pass) && pass.details.limit && policyNote(pass.details.limit),
    {
      topic: "hpa",
      text: `${range}last pass at ${formatDuration(pass.atMs)}; ${String(health)} in Argo CD`,
      decision: pass,
    },
  );
}

export function explainWorkload(history: SubjectHistory): Explanation {
  const { subject, about, mentioning, signals, lastResize } = history;
  const pass = about.all().findLast(({ controller }) => controller === "hpa");
  if (!signals.has("replicas")) {
    return {
      answer: `${subject.id} does not exist, though an HPA names it as its target.`,
      notes: pass ? hpaNotes(history, pass) : [],
    };
  }
  const pending = history.explainPending();
  const other = history.explainCount();
  const rollout = about.latest("RolloutStarted", "RolloutComplete");
  const count = `is at ${counted(countOf(history, "replicas"), "replica")}: ${other?.why ?? whyBatchCount(history) ?? whyThisCount(history, pass)}.`;
  return {
    answer: pending ? `${subject.id} ${pending.clause}. It ${count}` : `${subject.id} ${count}`,
    decision: pending?.decision,
    notes: present(
      state(history),
      ...(pending?.notes ?? []),
      ...(other?.notes ?? []),
      ...(pass && signals.get("health")?.value !== null ? hpaNotes(history, pass) : []),
      activeFault(about.latest("ScaleApiFailure"), history),
      activeFault(about.latest("ReadinessFailure"), history),
      countOf(history, "unmetFraction") > 0 && quote("node cpu", about.latest("NodeOutOfCpu"), history),
      quote("rollout", rollout, history),
      quote("changed", lastResize, history),
      quote("lost pods", mentioning.latest("PodsEvicted", "TolerationExpired", "Preempted"), history),
    ),
  };
}
