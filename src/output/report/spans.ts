import type { ExpectationResult } from "../../analysis/expectations/result.js";
import { ALL_EXPLAINERS } from "../../controllers/explainers.js";
import { addTo } from "../../engine/collections.js";
import { trackValueAt } from "../../engine/track.js";
import type { NodeChoice, ScenarioEvent } from "../../model/events.js";
import type { MetricSpec } from "../../model/metrics.js";
import { listed } from "../../model/names.js";
import { counted } from "../../model/numbers.js";
import { subjectName, subjectOf } from "../../model/subject.js";
import type { EventMark } from "../../wording/explainer.js";
import { findLapses } from "../../wording/spans.js";
import { describeSubject, describeWanted } from "../expectation-wording.js";
import { letterOf } from "../experiments/comparison.js";
import { BUDGET, evenSample, fairShare } from "./budget.js";
import type { ReportedRun } from "./inputs.js";
import type { Span } from "./page-data.js";

export function subjectOfResult({ signal, wanted }: ExpectationResult): string {
  return wanted.kind === "within" ? `observed.${signal}` : subjectOf(signal);
}

function describeNodes({ names, group, pool, count }: NodeChoice): string {
  if (names && count === null) return listed(names);
  const owner = pool === null ? group : subjectName(pool);
  return `${count === null ? "the chosen nodes" : counted(count, "node")}${owner === null ? "" : ` of ${owner}`}`;
}

function describeEvent(event: ScenarioEvent): EventMark {
  switch (event.kind) {
    case "setReplicas":
      return ["change", `workloads.${event.workload}`, `${event.workload}: replicas set to ${event.replicas}`];

    case "rollout":
      return ["change", `workloads.${event.workload}`, `${event.workload}: rollout`];
    case "setGroupSize":
      return ["change", `nodeGroups.${event.group}`, `${event.group}: size set to ${event.minSize}–${event.maxSize}`];

    case "nodeFailure":
      return ["fault", null, `Node failure: ${describeNodes(event.nodes)}`];
    case "nodeLoss":
      return ["fault", null, `Node loss: ${describeNodes(event.nodes)}`];
    case "readinessFailure":
      return ["fault", `workloads.${event.workload}`, `${event.workload}: pods turn unready`];
    case "drain":
      return ["change", null, `Drain: ${describeNodes(event.nodes)}`];
    case "setSuspended":
      return [
        "change",
        `workloads.${event.workload}`,
        `${event.workload}: ${event.suspended ? "suspended" : "resumed"}`,
      ];
    case "provisioningFailure":
      return ["fault", null, `Provisioning failure in ${event.group}: ${event.mode}`];
    case "scaleApiFailure":
      return ["fault", `workloads.${event.workload}`, `${event.workload}: the scale API's ${event.verb} fails`];
    case "githubApiFailure":
      return ["fault", null, `GitHub's ${event.call} fails`];
    default:
      return (
        ALL_EXPLAINERS.map((explainer) => explainer.markEvent?.(event)).find(Boolean) ?? ["change", null, event.kind]
      );
  }
}

function eventSpans({ scenario }: ReportedRun): Span[] {
  return scenario.events.map((event) => {
    const [kind, subject, label] = describeEvent(event);
    const toMs = Math.min(scenario.durationMs, event.atMs + ("forMs" in event ? event.forMs : 0));
    return { kind, subject, label, fromMs: event.atMs, toMs };
  });
}

function outageSpans({ scenario, evaluation }: ReportedRun): Span[] {
  const hasValue = (metric: MetricSpec): boolean => metric.kind !== "pods" || metric.total !== null;
  return scenario.metrics.filter(hasValue).flatMap((metric) => {
    const track = evaluation.run.signals.get(`metrics.${metric.id}.value`);
    if (!track?.values.includes(null)) return [];
    const outages = findLapses(track.timesMs, scenario.durationMs, (timeMs) => trackValueAt(track, timeMs) !== null);
    const subject = metric.kind === "value" ? `metrics.${metric.id}` : `workloads.${metric.workload}`;
    return outages.map((outage): Span => ({ kind: "fault", subject, label: `Metric outage: ${metric.id}`, ...outage }));
  });
}

function failureSpans({ evaluation }: ReportedRun): Span[] {
  return evaluation.expectations
    .filter(({ passed }) => !passed)
    .flatMap((result) => {
      const label = `Failed: ${describeSubject(result)}, wanted ${describeWanted(result)}`;
      return result.lapses.map((lapse): Span => ({
        kind: "failure",
        subject: subjectOfResult(result),
        label,
        ...lapse,
      }));
    });
}

function unmeasuredSpans({ scenario }: ReportedRun): Span[] {
  const label = "Before measureFrom: not counted in figures or findings";
  const toMs = scenario.measureFromMs;
  return toMs > 0 ? [{ kind: "unmeasured", subject: null, label, fromMs: 0, toMs }] : [];
}

/** Faults, scheduled changes and failed expectations. One that only some of several runs have names them. */
export function buildSpans(runs: readonly ReportedRun[]): { spans: Span[]; notes: string[] } {
  const distinct = new Map<string, { span: Span; owners: Set<string> }>();
  for (const [index, run] of runs.entries()) {
    for (const span of [...unmeasuredSpans(run), ...eventSpans(run), ...outageSpans(run), ...failureSpans(run)]) {
      const key = JSON.stringify(span);
      distinct.set(key, { span, owners: (distinct.get(key)?.owners ?? new Set<string>()).add(letterOf(index)) });
    }
  }
  const byLabel = new Map<string, Span[]>();
  for (const { span, owners } of distinct.values()) {
    const label = owners.size < runs.length ? `${span.label} (${[...owners].join(", ")})` : span.label;
    addTo(byLabel, label, { ...span, label });
  }
  const lists = [...byLabel.values()];
  const share = fairShare(
    lists.map(({ length }) => length),
    BUDGET.spans,
  );
  const sampled = lists.flatMap((alike) => evenSample(alike, Math.max(1, share)));
  const spans = [...evenSample(sampled, BUDGET.spans)];
  const note = `Of ${distinct.size} faults, changes and failed stretches, an evenly spaced ${spans.length} are marked.`;
  return { spans, notes: spans.length < distinct.size ? [note] : [] };
}
