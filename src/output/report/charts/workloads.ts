import { ALL_EXPLAINERS } from "../../../controllers/explainers.js";
import type { Track } from "../../../engine/track.js";
import type { WorkloadSpec } from "../../../model/workloads.js";
import {
  signalTrack,
  SUBJECTS_ON_SHOW,
  unlessEmpty,
  unlessFlat,
  type ChartSource,
  type DraftChart,
  type DraftLine,
  type DraftSection,
} from "../../../wording/charts.js";
import { peakOf, sumTracks } from "../../../wording/tracks.js";
import { demandCharts, totalDemandChart } from "./demand.js";

function replicaLines(trackOf: (field: string) => Track): DraftLine[] {
  return [
    { label: "ready", tone: "supply", style: "area", track: trackOf("ready"), compared: true },
    { label: "wanted", tone: "wanted", style: "line", track: trackOf("replicas") },
    ...unlessFlat({ label: "pending", tone: "trouble", style: "line", track: trackOf("pending") }),
  ];
}

function workloadCharts(source: ChartSource, workload: WorkloadSpec): DraftChart[] {
  const subject = `workloads.${workload.id}`;
  const trackOf = (field: string): Track => signalTrack(source, `${subject}.${field}`);
  const offers = ALL_EXPLAINERS.flatMap((explainer) => explainer.workloadCharts?.(source, workload) ?? []);
  const read = offers.flatMap(({ metricIds = [] }) => metricIds);
  return [
    ...demandCharts(source, workload, read),
    ...offers.flatMap(({ charts = [] }) => charts),
    ...unlessEmpty({
      title: "Cpu use against requests",
      unit: "fraction",
      about: [subject],
      lines: [
        { label: "utilization", tone: "demand", style: "line", track: trackOf("cpuUtilization"), compared: true },
        ...offers.flatMap(({ cpuLines = [] }) => cpuLines),
      ],
    }),
    {
      title: "Replicas",
      unit: "count",
      about: [subject],
      lines: [...replicaLines(trackOf), ...offers.flatMap((offer) => offer.replicaLines ?? [])],
    },
  ];
}

function totalCharts(source: ChartSource): DraftChart[] {
  const total = (field: string): Track =>
    sumTracks(source.scenario.workloads.map(({ id }) => signalTrack(source, `workloads.${id}.${field}`)));
  return [
    ...totalDemandChart(source),
    { title: "Replicas of all workloads", unit: "count", about: ["workloads"], lines: replicaLines(total) },
  ];
}

/** Those with the most unmet demand come first, then those that changed most. */
export function workloadSection(source: ChartSource): DraftSection {
  const { workloads } = source.scenario;
  const ranked = workloads
    .map((workload) => ({
      workload,
      secondsUnmet: source.run.summary.workloads[workload.id]?.secondsUnmet ?? 0,
      replicas: signalTrack(source, `workloads.${workload.id}.replicas`),
    }))
    .map(({ replicas, ...rest }) => ({ ...rest, size: replicas.values.length > 1 ? peakOf(replicas) : 0 }))
    .map((entry) => (entry.workload.kind === "DaemonSet" ? { ...entry, size: -1 } : entry))
    .sort((a, b) => b.secondsUnmet - a.secondsUnmet || b.size - a.size);
  return {
    title: "Workloads",
    noun: "workload",
    charts: workloads.length > SUBJECTS_ON_SHOW ? totalCharts(source) : [],
    subjects: ranked.map(({ workload }) => ({
      subject: `workloads.${workload.id}`,
      label: workload.id,
      charts: workloadCharts(source, workload),
    })),
  };
}
