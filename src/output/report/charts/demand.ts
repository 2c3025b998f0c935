import type { Track } from "../../../engine/track.js";
import type { MetricSpec, PodMetricSpec } from "../../../model/metrics.js";
import { amountOf } from "../../../model/resources.js";
import type { Unit } from "../../../model/signals.js";
import type { WorkloadSpec } from "../../../model/workloads.js";
import {
  signalTrack,
  unlessEmpty,
  unlessFlat,
  type ChartSource,
  type DraftChart,
  type DraftLine,
} from "../../../wording/charts.js";
import { areSameTracks, heldTrack, scaledTrack, sumTracks } from "../../../wording/tracks.js";

const RESOURCE_UNITS = new Map<string, Unit>([
  ["cpu", "cores"],
  ["memory", "bytes"],
]);

interface Demand {
  demand: Track;
  unmet: Track;
  /** What the ready pods request of the resource, and the most that they can serve; zero where there is no such amount. */
  requested: Track;
  capacity: Track;
}

function demandOf(source: ChartSource, metric: PodMetricSpec, { id, template }: WorkloadSpec): Demand {
  const containers = [...template.containers, ...template.initContainers];
  const container = containers.find(({ name }) => name === (metric.container ?? name));
  const unitsPerAmount = metric.name === "cpu" ? 1 / 1000 : 1;
  const request = amountOf(container?.requests ?? {}, metric.name) * unitsPerAmount;
  const cpuLimit = metric.name === "cpu" ? amountOf(container?.limits ?? {}, "cpu") * unitsPerAmount : 0;
  const ready = signalTrack(source, `workloads.${id}.ready`);
  return {
    // An outage hides the demand from the HPA, but the pods still bear it.
    demand: heldTrack(signalTrack(source, `metrics.${metric.id}.value`)),
    unmet: signalTrack(source, `metrics.${metric.id}.unmet`),
    requested: scaledTrack(ready, request),
    capacity: scaledTrack(ready, metric.capacity ?? cpuLimit),
  };
}

function demandLines({ demand, unmet, requested, capacity }: Omit<Demand, "capacity"> & Partial<Demand>): DraftLine[] {
  const supplies = [
    ...(capacity ? unlessFlat({ label: "ready pods can serve", tone: "supply", style: "line", track: capacity }) : []),
    ...unlessFlat({ label: "ready pods request", tone: "supply", style: "line", track: requested }),
  ].slice(0, capacity && areSameTracks(capacity, requested) ? 1 : 2);
  return [
    { label: "demand", tone: "demand", style: "area", track: demand, compared: true },
    ...supplies.map((line, index): DraftLine =>
      index === 0 ? { ...line, compared: true } : { ...line, style: "dashed" },
    ),
    ...unlessFlat({ label: "unmet", tone: "trouble", style: "area", track: unmet }),
  ];
}

function hasTotal(metric: MetricSpec): metric is PodMetricSpec {
  return metric.kind === "pods" && metric.total !== null;
}

function valueChart(source: ChartSource, { id, kind }: MetricSpec, subject: string): DraftChart {
  const label = kind === "queue" ? "backlog" : "value";
  const track = signalTrack(source, `metrics.${id}.value`);
  return {
    title: `Metric ${id}`,
    unit: "number",
    about: [subject, `metrics.${id}`],
    lines: [{ label, tone: "demand", style: "area", track, compared: true }],
  };
}

/** The demand on a workload's pods, and the other metrics that it drains or that its autoscaler reads. */
export function demandCharts(source: ChartSource, workload: WorkloadSpec, readIds: readonly string[]): DraftChart[] {
  const subject = `workloads.${workload.id}`;
  return source.scenario.metrics.flatMap((metric) => {
    const isOwn = metric.kind !== "value" && metric.workload === workload.id;
    if (metric.kind !== "pods")
      return isOwn || readIds.includes(metric.id) ? [valueChart(source, metric, subject)] : [];
    if (!isOwn || !hasTotal(metric)) return [];
    const name = metric.id.startsWith(`${workload.id}:`) ? metric.id.slice(workload.id.length + 1) : metric.id;
    return {
      title: `Demand against capacity: ${name}`,
      unit: RESOURCE_UNITS.get(metric.name) ?? "number",
      about: [subject, `metrics.${metric.id}`],
      lines: demandLines(demandOf(source, metric, workload)),
    };
  });
}

export function totalDemandChart(source: ChartSource): DraftChart[] {
  const workloads = new Map(source.scenario.workloads.map((workload) => [workload.id, workload]));
  const demands = source.scenario.metrics.filter(hasTotal).flatMap((metric) => {
    const workload = workloads.get(metric.workload);
    return workload && metric.name === "cpu" ? [demandOf(source, metric, workload)] : [];
  });
  const total = (field: keyof Demand): Track => sumTracks(demands.map((each) => each[field]));
  return unlessEmpty({
    title: "Total cpu demand",
    unit: "cores",
    about: ["workloads", "metrics"],
    lines: demandLines({ demand: total("demand"), unmet: total("unmet"), requested: total("requested") }),
  });
}
