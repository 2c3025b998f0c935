import type {
  HpaMetric,
  MetricFailure,
  MetricProblem,
  MetricReading,
  PodSample,
  PodsReading,
  ValueReading,
} from "../../../model/metrics-api.js";
import type { MetricRule, Proposal, TargetKind } from "../model/decisions.js";
import { addTimes, divide, type Whole } from "./whole-numbers.js";

// Upstream: kubernetes/pkg/controller/podautoscaler/replica_calculator.go

/** A whole percent for Utilization, and whole thousandths otherwise. */
export interface Target {
  kind: TargetKind;
  amount: number;
}

export interface Scale {
  /** `spec.replicas`. */
  replicas: number;
  /** `status.replicas`: its pods, ready or not, but for those being deleted. */
  activePods: number;
}

export type MetricOutcome = Proposal | MetricFailure;

export function isFailure(outcome: MetricOutcome | MetricReading): outcome is MetricFailure {
  return "problem" in outcome;
}

function failure(problem: MetricProblem, culprit: string | null = null): MetricFailure {
  return { problem, culprit };
}

/** The field that is set decides, but for an Object metric, which needs the field that its type names. */
export function targetOf({ type, target }: Pick<HpaMetric, "type" | "target">): Target | null {
  const of = (kind: TargetKind, amount: number | null): Target | null => (amount === null ? null : { kind, amount });
  const average = of("AverageValue", target.averageMilliValue);
  const value = of("Value", target.milliValue);
  switch (type) {
    case "Pods":
      return average;
    case "External":
      return average ?? value;
    case "Object":
      return [average, value].find((candidate) => candidate?.kind === target.type) ?? null;
    default:
      return average ?? of("Utilization", target.averageUtilization);
  }
}

function sideOf(ratio: number): MetricRule {
  return ratio > 1 ? "AboveTarget" : "BelowTarget";
}

function isWithin(ratio: number, tolerance: number): boolean {
  return 1 - tolerance <= ratio && ratio <= 1 + tolerance;
}

function ruleFor(ratio: number, tolerance: number): MetricRule {
  return isWithin(ratio, tolerance) ? "WithinTolerance" : sideOf(ratio);
}

/** A running sum over a set of pods. */
interface PodSet {
  pods: number;
  usage: Whole;
  requests: Whole;
}

function addTo(set: PodSet, { count, milliRequest }: PodSample, milliUsage: number): void {
  set.pods += count;
  set.usage = addTimes(set.usage, milliUsage, count);
  set.requests = addTimes(set.requests, milliRequest, count);
}

/** In the target's unit, and rounded down. */
function averageOf({ pods, usage, requests }: PodSet, { kind }: Target): number {
  return kind === "Utilization" ? divide(addTimes(0, usage, 100), requests) : divide(usage, pods);
}

/** On the way down, a pod without a sample is taken to be at its target, and to use at least its whole request. */
function assumedMilliUsage({ milliRequest }: PodSample, { kind, amount }: Target): number {
  return kind === "Utilization" ? divide(addTimes(0, milliRequest, Math.max(100, amount)), 100) : amount;
}

/** Adds the pods that were set aside, at whatever argues against the change, and returns the new ratio. */
function cautiousRatio(set: PodSet, { samples }: PodsReading, target: Target, ratio: number): number {
  for (const sample of samples) {
    if (ratio > 1 && sample.state !== "counted") addTo(set, sample, 0);
    if (ratio < 1 && sample.state === "missing") addTo(set, sample, assumedMilliUsage(sample, target));
  }
  return averageOf(set, target) / target.amount;
}

function firstLook(target: Target, amount: number, ratio: number, pods: number, rule: MetricRule): Proposal {
  const unit = target.kind === "Utilization" ? 1 : 1000;
  return {
    replicas: Math.ceil(ratio * pods),
    rule,
    targetKind: target.kind,
    value: amount / unit,
    target: target.amount / unit,
    ratio,
    pods,
    missingPods: 0,
    unreadyPods: 0,
    adjusted: null,
  };
}

function proposeFromPods(reading: PodsReading, target: Target, current: number, tolerance: number): MetricOutcome {
  const ofRequests = target.kind === "Utilization";
  if (ofRequests && reading.withoutRequest !== null) return failure("MissingRequest", reading.withoutRequest);
  const set: PodSet = { pods: 0, usage: 0, requests: 0 };
  let missingPods = 0;
  let unreadyPods = 0;
  for (const sample of reading.samples) {
    if (sample.state === "counted") addTo(set, sample, sample.milliUsage);
    else if (sample.state === "missing") missingPods += sample.count;
    else unreadyPods += sample.count;
  }
  if (set.pods === 0) return failure(unreadyPods > 0 && missingPods === 0 ? "NoReadyPods" : "NoSamples");
  if (ofRequests && set.requests === 0) return failure("ZeroRequest");

  const average = averageOf(set, target);
  const ratio = average / target.amount;
  const proposal = firstLook(target, average, ratio, set.pods, ruleFor(ratio, tolerance));
  proposal.missingPods = missingPods;
  proposal.unreadyPods = unreadyPods;
  if (missingPods === 0 && (unreadyPods === 0 || ratio <= 1)) {
    if (proposal.rule === "WithinTolerance") proposal.replicas = current;
    return proposal;
  }

  const adjusted = cautiousRatio(set, reading, target, ratio);
  const replicas = Math.ceil(adjusted * set.pods);
  const turnsAround = adjusted < 1 ? ratio > 1 || replicas > current : ratio < 1 || replicas < current;
  const stays = turnsAround || ruleFor(adjusted, tolerance) === "WithinTolerance";
  proposal.adjusted = { ratio: adjusted, pods: set.pods };
  proposal.replicas = stays ? current : replicas;
  if (!stays) proposal.rule = sideOf(adjusted);
  else if (proposal.rule !== "WithinTolerance") proposal.rule = "PodsSetAside";
  return proposal;
}

/** The count that `propose` would give, where that is quick to see, or the rule by which pods keep theirs. It builds nothing. */
export function plainCount(
  reading: MetricReading,
  target: Target | null,
  scale: Scale,
  tolerance: number,
): number | "WithinTolerance" | undefined {
  if (target === null || isFailure(reading)) return undefined;
  if (!("samples" in reading)) {
    return target.kind === "Value" ? undefined : countForAverage(usageOf(reading), target, scale.activePods, tolerance);
  }
  const set: PodSet = { pods: 0, usage: 0, requests: 0 };
  for (const sample of reading.samples) {
    if (sample.state !== "counted") return undefined;
    addTo(set, sample, sample.milliUsage);
  }
  if (reading.withoutRequest !== null || set.pods === 0) return undefined;
  const ratio = averageOf(set, target) / target.amount;
  return isWithin(ratio, tolerance) ? "WithinTolerance" : Math.ceil(ratio * set.pods);
}

function usageOf({ milliValue, overflowed }: ValueReading): number {
  return overflowed ? Number.MAX_SAFE_INTEGER : milliValue;
}

/** With no pods the ratio has no value, and so is outside any tolerance. */
function countForAverage(usage: number, { amount }: Target, pods: number, tolerance: number): number {
  return pods > 0 && isWithin(usage / (amount * pods), tolerance) ? pods : Math.ceil(usage / amount);
}

function proposeFromValue(reading: ValueReading, target: Target, scale: Scale, tolerance: number): MetricOutcome {
  const { milliValue, readyPods, hasPods } = reading;
  if (target.kind === "Value") {
    const ratio = milliValue / target.amount;
    // From zero, upstream reckons with one pod and no tolerance.
    if (scale.replicas === 0) return firstLook(target, milliValue, ratio, 1, sideOf(ratio));
    const proposal = firstLook(target, milliValue, ratio, readyPods, ruleFor(ratio, tolerance));
    if (proposal.rule === "WithinTolerance") proposal.replicas = scale.replicas;
    else if (!hasPods) return failure("NoSamples");
    return proposal;
  }
  const pods = scale.activePods;

  const usage = usageOf(reading);
  const ratio = usage / (target.amount * Math.max(1, pods));
  const rule = pods > 0 ? ruleFor(ratio, tolerance) : sideOf(usage);
  const proposal = firstLook(target, milliValue / Math.max(1, pods), ratio, pods, rule);
  proposal.replicas = countForAverage(usage, target, pods, tolerance);
  return proposal;
}

/** One metric's count, before any window, rate or bound. Keep the order of the arithmetic: upstream's doubles round so. */
export function propose(reading: MetricReading, target: Target | null, scale: Scale, tolerance: number): MetricOutcome {
  if (target === null) return failure("InvalidTarget");
  if (isFailure(reading)) return reading;
  if ("samples" in reading) return proposeFromPods(reading, target, scale.replicas, tolerance);
  return proposeFromValue(reading, target, scale, tolerance);
}

/** The first of the highest proposals; null if every metric failed. */
export function highestProposal(outcomes: readonly MetricOutcome[]): Proposal | null {
  let highest: Proposal | null = null;
  for (const outcome of outcomes) {
    if (!isFailure(outcome) && (highest === null || outcome.replicas > highest.replicas)) highest = outcome;
  }
  return highest;
}
