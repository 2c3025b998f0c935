import type { Track } from "../../../engine/track.js";
import { formatValue } from "../../../model/numbers.js";
import type { Summary } from "../../../model/run.js";
import {
  type ChartSource,
  type DraftChart,
  type DraftLine,
  type DraftSection,
  limitLine,
  signalTrack,
  SUBJECTS_ON_SHOW,
} from "../../../wording/charts.js";
import { type HeadlineFigure, sumOf, worstOf } from "../../../wording/figures.js";
import { settingTrack, sumTracks } from "../../../wording/tracks.js";
import type { RunnerPoolSpec } from "../model/spec.js";

function runnerLines(trackOf: (field: string) => Track): DraftLine[] {
  return [
    { label: "busy", tone: "demand", style: "area", track: trackOf("busy") },
    { label: "online", tone: "supply", style: "line", track: trackOf("online"), compared: true },
    { label: "wanted", tone: "wanted", style: "dashed", track: trackOf("desired") },
  ];
}

function maximumLine({ scenario }: ChartSource, { id, autoscaler, scaleSet }: RunnerPoolSpec): DraftLine[] {
  const changes = scenario.events.flatMap((event): [number, number | null][] => {
    if (event.kind === "setScaleSet" && event.pool === id) return [[event.atMs, event.scaleSet.maxRunners]];
    if (event.kind === "setRunnerAutoscaler" && event.pool === id) return [[event.atMs, event.autoscaler.maxReplicas]];
    return [];
  });
  const track = settingTrack(scaleSet?.maxRunners ?? autoscaler?.maxReplicas ?? null, changes);
  return limitLine(scaleSet ? "maxRunners" : "maxReplicas", track);
}

function poolCharts(source: ChartSource, pool: RunnerPoolSpec): DraftChart[] {
  const about = [`runners.${pool.id}`];
  const trackOf = (field: string): Track => signalTrack(source, `runners.${pool.id}.${field}`);
  const queued: DraftLine = { label: "queued", tone: "trouble", style: "area", track: trackOf("queued") };
  return [
    { title: "Runners", unit: "count", about, lines: [...runnerLines(trackOf), ...maximumLine(source, pool)] },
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

export function runnerFigures({ runners }: Summary): HeadlineFigure[] {
  if (Object.keys(runners).length === 0) return [];
  const slowest = worstOf(runners, ({ waitP95 }) => waitP95);
  const longest = slowest ? `${slowest.whose}longest ${formatValue(slowest.figures.waitMax, "seconds")}` : "no job";
  const lost = sumOf(runners, "jobsLost") + sumOf(runners, "jobsTimedOut");
  const ends = `${sumOf(runners, "jobsUnfinished")} unfinished${lost > 0 ? `, ${lost} lost or timed out` : ""}`;
  const idle = `${formatValue(sumOf(runners, "idleHours"), "hours")} of them idle`;
  return [
    { label: "Jobs", value: sumOf(runners, "jobs"), unit: "count", remark: ends, isTrouble: lost > 0 },
    { label: "Job wait, p95", value: slowest?.figures.waitP95 ?? null, unit: "seconds", remark: longest },
    { label: "Runner-hours", value: sumOf(runners, "runnerHours"), unit: "hours", remark: idle },
  ];
}
