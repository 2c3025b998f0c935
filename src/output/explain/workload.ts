import type { Dossier } from "../../analysis/explain/dossier.js";
import type { Decision } from "../../model/decision.js";
import { hasMetrics, isScaling, type ScalingDecision } from "../../model/decision-kinds.js";
import { formatDuration } from "../../model/duration.js";
import type { Proposal, RateLimit, WindowHold } from "../../model/hpa/decisions.js";
import { describeDecision } from "../wording/decision.js";
import { describeHpaMetric } from "../wording/hpa.js";
import { counted, percent, rounded } from "../../wording/numbers.js";
import { activeFault, countOf, type Explanation, type Note, present, quote } from "./explanation.js";
import { explainPending } from "./pending-pods.js";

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
  const step = policy.type === "Pods" ? counted(policy.value, "pod") : `${policy.value}%`;
  return {
    topic: "policy",
    text: `${field} allows ${step} per ${formatDuration(policy.periodMs)}, which comes to ${replicas} for now`,
  };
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

/** The rule that had the last word. */
function lastWord({ reason, details, from, to }: ScalingDecision): string {
  const { recommendation, tolerance, window } = details;
  const name = details.metrics[details.decidingMetric]?.name;
  const asks = `${name} asks for ${recommendation}`;
  const stabilized = window ? `${asks}, and the window makes that ${window.replicas}` : asks;
  switch (reason) {
    case "AboveTarget":
      return `${name} is above its target, and asks for ${recommendation}`;
    case "BelowTarget":
      return `${name} is below its target, ${from === to ? "but rounded up it still asks" : "and asks"} for ${recommendation}`;
    case "WithinTolerance":
      return `${name} is within the ${percent(tolerance, 2)} tolerance of its target${from === to ? "" : ", and the HPA took the count of pods that exist"}`;
    case "PodsSetAside":
      return `${name} makes no case for a change once unready pods and pods without a sample are allowed for`;
    case "ScaleUpStabilized":
    case "ScaleDownStabilized":
      return `${asks}, but the scale-${reason === "ScaleUpStabilized" ? "up" : "down"} window holds the count until ${formatDuration((window?.recommendedAtMs ?? 0) + (window?.windowMs ?? 0))}`;
    case "ScaleUpLimit":
    case "ScaleDownLimit":
      return `${stabilized}, but the scale-${reason === "ScaleUpLimit" ? "up policy allows no more" : "down policy allows no fewer"}`;
    case "TooManyReplicas":
      return `${stabilized}, but maxReplicas is ${details.maxReplicas}`;
    case "TooFewReplicas":
      return `${stabilized}, but minReplicas is ${details.minReplicas}`;
  }
}

function whyThisCount({ lastResize, scenario, subject, own }: Dossier, pass: Decision | undefined): string {
  const decisions = own.all();
  const isWritten =
    lastResize?.reason === "ReplicasSet" && (!pass || decisions.indexOf(lastResize) > decisions.indexOf(pass));
  if (isWritten)
    return `the scenario set that at ${formatDuration(lastResize.atMs)}, and ${pass ? "its HPA has not passed since" : "it has no HPA"}`;
  if (pass && isScaling(pass)) return lastWord(pass);
  if (pass)
    return `${pass.action === "scale-up" || pass.action === "scale-down" ? "the count was" : "its HPA is"} ${pass.action === "fail" ? "stuck: " : ""}${describeDecision(pass)}`;
  const kind = scenario.workloads.find(({ id }) => id === subject.id)?.kind;
  if (kind === "DaemonSet") return "a DaemonSet has one for each node that suits it";
  return kind === "Job"
    ? "a Job runs that many pods once, and does not replace those that finish"
    : "the scenario says so, and it has no HPA";
}

function state(dossier: Dossier): Note {
  const unmet = countOf(dossier, "unmetFraction");
  const pending = countOf(dossier, "pending");
  const parts = [
    `${countOf(dossier, "ready")} of ${countOf(dossier, "replicas")} ready`,
    pending > 0 && `${pending} pending`,
    unmet > 0 && `${percent(unmet, 1)} of demand unmet`,
  ];
  return { topic: "now", text: parts.filter(Boolean).join(", ") };
}

function hpaNotes(dossier: Dossier, pass: Decision): Note[] {
  const { details } = pass;
  const range = "maxReplicas" in details ? `${details.minReplicas} to ${details.maxReplicas} replicas; ` : "";
  const health = dossier.signals.get("health")?.value;
  return present(
    ...metricNotes(pass),
    isScaling(pass) && pass.details.window && windowNote(pass.details.window),
    isScaling(pass) && pass.details.limit && policyNote(pass.details.limit),
    {
      topic: "hpa",
      text: `${range}last pass at ${formatDuration(pass.atMs)}; ${String(health)} in Argo CD`,
      decision: pass,
    },
  );
}

export function explainWorkload(dossier: Dossier): Explanation {
  const { subject, own, naming, signals, lastResize } = dossier;
  const pass = own.all().findLast(({ controller }) => controller === "hpa");
  if (!signals.has("replicas")) {
    return {
      answer: `${subject.id} does not exist, though an HPA names it as its target.`,
      notes: pass ? hpaNotes(dossier, pass) : [],
    };
  }
  const pending = explainPending(dossier);
  const rollout = own.latest("RolloutStarted", "RolloutComplete");
  const count = `is at ${counted(countOf(dossier, "replicas"), "replica")}: ${whyThisCount(dossier, pass)}.`;
  return {
    answer: pending ? `${subject.id} ${pending.clause}. It ${count}` : `${subject.id} ${count}`,
    decision: pending?.decision,
    notes: present(
      state(dossier),
      ...(pending?.notes ?? []),
      ...(pass ? hpaNotes(dossier, pass) : []),
      activeFault(own.latest("ScaleApiFailure"), dossier),
      quote("rollout", rollout, dossier),
      quote("changed", lastResize, dossier),
      quote("lost pods", naming.latest("PodsEvicted", "TolerationExpired", "Preempted"), dossier),
    ),
  };
}
