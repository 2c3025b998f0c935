import type { Track } from "../../../engine/track.js";
import type { RunnerPoolSpec } from "../../../model/runners/spec.js";
import { settingTrack, sumTracks } from "../../../wording/tracks.js";
import { SUBJECTS_ON_SHOW } from "../page-data.js";
import {
  signalTrack,
  unlessFlat,
  type ChartSource,
  type DraftChart,
  type DraftLine,
  type DraftSection,
} from "./draft.js";

function runnerLines(trackOf: (field: string) => Track): DraftLine[] {
  return [
    { label: "busy", tone: "demand", style: "area", track: trackOf("busy") },
    { label: "online", tone: "supply", style: "line", track: trackOf("online"), compared: true },
    { label: "wanted", tone: "wanted", style: "dashed", track: trackOf("desired") },
  ];
}

function limitLine({ scenario }: ChartSource, { id, autoscaler, scaleSet }: RunnerPoolSpec): DraftLine[] {
  const changes = scenario.events.flatMap((event): [number, number | null][] => {
    if (event.kind === "setScaleSet" && event.pool === id) return [[event.atMs, event.scaleSet.maxRunners]];
    if (event.kind === "setRunnerAutoscaler" && event.pool === id) return [[event.atMs, event.autoscaler.maxReplicas]];
    return [];
  });
  const track = settingTrack(scaleSet?.maxRunners ?? autoscaler?.maxReplicas ?? null, changes);
  return unlessFlat({ label: scaleSet ? "maxRunners" : "maxReplicas", tone: "neutral", style: "limit", track });
}

function poolCharts(source: ChartSource, pool: RunnerPoolSpec): DraftChart[] {
  const about = [`runners.${pool.id}`];
  const trackOf = (field: string): Track => signalTrack(source, `runners.${pool.id}.${field}`);
  const queued: DraftLine = { label: "queued", tone: "trouble", style: "area", track: trackOf("queued") };
  return [
    { title: "Runners", unit: "count", about, lines: [...runnerLines(trackOf), ...limitLine(source, pool)] },
    { title: "Job queue", unit: "count", about, lines: [{ ...queued, compared: true }] },
  ];
}

export function runnerSection(source: ChartSource): DraftSection {
  const { runners } = source.scenario;
  const waitOf = ({ id }: RunnerPoolSpec): number => source.run.summary.runners[id]?.waitP95 ?? 0;
  const total = (field: string): Track =>
    sumTracks(runners.map(({ id }) => signalTrack(source, `runners.${id}.${field}`)));
  return {
    title: "Runners",
    noun: "runner pool",
    // Queues have no total: a job that several pools could run is in the queue of each.
    charts:
      runners.length > SUBJECTS_ON_SHOW
        ? [{ title: "Runners of all pools", unit: "count", about: ["runners"], lines: runnerLines(total) }]
        : [],
    subjects: runners
      .toSorted((a, b) => waitOf(b) - waitOf(a))
      .map((pool) => ({ subject: `runners.${pool.id}`, label: pool.id, charts: poolCharts(source, pool) })),
  };
}
