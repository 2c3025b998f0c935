import { formatDuration } from "../../../model/duration.js";
import type { ScalingPolicy } from "../../../model/hpa-behavior.js";
import type { MetricFailure } from "../../../model/metrics-api.js";
import { listed } from "../../../model/names.js";
import { bytes, counted, percent, rounded } from "../../../model/numbers.js";
import { quoting } from "../../../wording/phrases.js";
import type {
  HpaDecision,
  MetricReport,
  Proposal,
  RateLimit,
  ScaleFailure,
  ScalingDecision,
  ScalingDetails,
  WindowHold,
} from "../model/decisions.js";

type Named = Pick<MetricReport, "type" | "name" | "container">;

const SCALE_FAILURES: Record<ScaleFailure, string> = {
  TargetMissing: "its target does not exist",
  NotScalable: "its target is of a kind that has no replica count",
  ApiFailure: "cannot read the replica count: the scale API fails",
};

function metricName({ name, container }: Named): string {
  return container === null ? name : `${name} of ${container}`;
}

function amount(value: number, { type, name }: Named): string {
  const isResource = type === "Resource" || type === "ContainerResource";
  if (isResource && name === "memory") return bytes(value);
  return isResource && name === "cpu" && value < 1 ? `${rounded(value * 1000)}m` : rounded(value, 3);
}

function reading(report: Named & Proposal): string {
  const { targetKind, value, target } = report;
  if (targetKind === "Utilization") return `${metricName(report)} ${value}% of request, target ${target}%`;
  const each = targetKind === "AverageValue" ? " a pod" : "";
  return `${metricName(report)} ${amount(value, report)}${each}, target ${amount(target, report)}`;
}

function problemOf({ name, problem, culprit }: Named & MetricFailure): string {
  switch (problem) {
    case "Undescribed":
      return "no entry under metrics describes it";
    case "Outage":
      return "outage";
    case "NoSamples":
      return "no pod reports it";
    case "NoReadyPods":
      return "no pod has been ready for a whole sample";
    case "MissingRequest":
      return `container ${culprit ?? ""} has no ${name} request`;
    case "ZeroRequest":
      return `the pods request 0 ${name}`;
    case "UnknownContainer":
      return "the pods have no such container";
    case "InvalidTarget":
      return "its target lacks the field that its type names";
  }
}

function failures(metrics: readonly MetricReport[]): string[] {
  return metrics.flatMap((report) => ("problem" in report ? describeHpaMetric(report, 0) : []));
}

function setAside({ missingPods, unreadyPods }: Proposal): string {
  const groups = [unreadyPods > 0 && `${unreadyPods} unready`, missingPods > 0 && `${missingPods} without a sample`];
  return groups.filter(Boolean).join(", ");
}

/** Two decimals, or as many more as it takes for the product to round up to the count shown. */
function factor(ratio: number, pods: number, replicas: number): string {
  const spellings = [2, 3, 4].map((decimals) => rounded(ratio, decimals));
  return spellings.find((text) => Math.ceil(Number(text) * pods - 1e-9) === replicas) ?? rounded(ratio, 4);
}

function arithmetic(proposal: Proposal, tolerance: number): string {
  const { rule, replicas, adjusted } = proposal;
  const { ratio, pods } = adjusted ?? proposal;
  const aside = setAside(proposal);
  if (rule === "WithinTolerance") return `within the ${percent(tolerance, 2)} tolerance`;
  if (rule === "PodsSetAside") return `ratio ${rounded(ratio)} allowing for ${aside}`;
  const product = pods === 0 && replicas > 0 ? "no pods yet" : `${pods} × ${factor(ratio, pods, replicas)}`;
  return `${product} → ${replicas}${aside && ` (${aside})`}`;
}

/** One metric's reading and arithmetic, or why it cannot be read. */
export function describeHpaMetric(report: MetricReport, tolerance: number): string {
  if ("problem" in report) return `cannot read ${metricName(report)}: ${problemOf(report)}`;
  return `${reading(report)}: ${arithmetic(report, tolerance)}`;
}

function describeWindow({ reason, replicas, windowMs }: WindowHold, from: number | null): string {
  const verb = reason === "ScaleDownStabilized" && replicas > (from ?? Infinity) ? "raised to" : "held at";
  const direction = reason === "ScaleUpStabilized" ? "up" : "down";
  return `${verb} ${replicas} by the ${formatDuration(windowMs)} scale-${direction} window`;
}

export function describePolicy({ type, value, periodMs }: ScalingPolicy): string {
  return `${type === "Pods" ? counted(value, "pod") : `${value}%`} per ${formatDuration(periodMs)}`;
}

function describeLimit({ reason, replicas, policy }: RateLimit): string {
  if (reason === "TooManyReplicas") return `capped at maxReplicas ${replicas}`;
  if (reason === "TooFewReplicas") return `held at minReplicas ${replicas}`;
  const direction = reason === "ScaleUpLimit" ? "up" : "down";
  if (policy === "Disabled") return `but scale-${direction} is disabled`;
  if (policy === null || policy === "Default") return `limited to ${replicas} by the scale-${direction} rate`;
  return `limited to ${replicas} by ${describePolicy(policy)}`;
}

function describeScaling(details: ScalingDetails, from: number | null): string {
  const { metrics, decidingMetric, recommendation, window, limit, tolerance } = details;
  const deciding = metrics[decidingMetric];
  if (!deciding || "problem" in deciding) throw new Error("the deciding metric has no proposal");
  const overrides = [window && describeWindow(window, from), limit && describeLimit(limit)].filter(Boolean);
  const aside = deciding.adjusted ? ` (${setAside(deciding)})` : "";
  const surge =
    deciding.rule === "WithinTolerance" && recommendation !== from ? ", so it follows the pods that exist" : "";
  const outcome =
    overrides.length > 0
      ? `${reading(deciding)}: wants ${recommendation}${aside}, ${overrides.join(", ")}`
      : describeHpaMetric(deciding, tolerance) + surge;
  return [outcome, ...failures(metrics)].join("; ");
}

export function describeHpaDecision(decision: HpaDecision): string {
  switch (decision.reason) {
    case "AboveMaxReplicas":
      return `above maxReplicas ${decision.details.maxReplicas}`;
    case "BelowMinReplicas":
      return `below minReplicas ${decision.details.minReplicas}`;
    case "ScalingDisabled":
      return "off while the workload is at 0 replicas";
    case "FailedGetScale":
      return SCALE_FAILURES[decision.details.cause];
    case "FailedUpdateScale":
      return `wants ${decision.details.desired}, but the scale API refuses the update`;
    case "InvalidSelector":
      return "its target has no selector";
    case "AmbiguousSelector":
      return `stopped: the HPA of ${listed(decision.details.rivals)} selects some of the same pods`;
    default: {
      if (decision.action !== "fail") return describeScaling(decision.details, decision.from);
      const { metrics } = decision.details;
      const failed = failures(metrics);
      return [...failed, ...(failed.length < metrics.length ? ["no scale-down without it"] : [])].join("; ");
    }
  }
}

/** The rule that had the last word. */
export function lastWord({ reason, details, from, to }: ScalingDecision): string {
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

export const quoted = quoting(describeHpaDecision);
