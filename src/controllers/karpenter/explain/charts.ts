import { extendTrack, type Track } from "../../../engine/track.js";
import { counted } from "../../../model/numbers.js";
import { amountOf, type Resources } from "../../../model/resources.js";
import {
  type ChartSource,
  type DraftChart,
  type DraftLine,
  type DraftSection,
  limitLine,
  signalTrack,
  unlessEmpty,
  unlessFlat,
} from "../../../wording/charts.js";
import { lengthMs, stepsOf } from "../../../wording/spans.js";
import { settingTrack, sumTracks } from "../../../wording/tracks.js";
import { poolSubject } from "../model/index.js";
import type { NodePoolSpec } from "../model/spec.js";

const STACKED_TYPES = 6;

/** By `TYPE/CAPACITYTYPE`, its claims over time. */
function mixTracks({ timesMs, values }: Track): Map<string, Track> {
  const tracks = new Map<string, Track>();
  values.forEach((mix, step) => {
    const entries = String(mix ?? "")
      .split(",")
      .filter(Boolean);
    const counts = new Map(
      entries.map((entry) => [entry.slice(0, entry.lastIndexOf(":")), Number(entry.slice(entry.lastIndexOf(":") + 1))]),
    );
    for (const type of counts.keys()) if (!tracks.has(type)) tracks.set(type, { timesMs: [0], values: [0] });
    for (const [type, track] of tracks) extendTrack(track, timesMs[step] ?? 0, counts.get(type) ?? 0);
  });
  return tracks;
}

function typeLines(source: ChartSource, subject: string): DraftLine[] {
  const whole = { fromMs: 0, toMs: source.scenario.durationMs };
  const area = (track: Track): number =>
    [...stepsOf(track, whole)].reduce((sum, step) => sum + Number(step.value) * lengthMs(step), 0);
  const types = [...mixTracks(signalTrack(source, `${subject}.mix`))].map(([label, track]) => ({
    label,
    track,
    area: area(track),
  }));
  types.sort((a, b) => b.area - a.area);
  const others = types.length > STACKED_TYPES + 1 ? types.splice(STACKED_TYPES) : [];
  const rest = { label: counted(others.length, "other type"), track: sumTracks(others.map(({ track }) => track)) };
  return [...types, rest].flatMap(({ label, track }, tone) => unlessFlat({ label, track, tone, style: "stack" }));
}

function poolCharts(source: ChartSource, { name, limits }: NodePoolSpec): DraftChart[] {
  const subject = poolSubject(name);
  const line = (field: string): Track => signalTrack(source, `${subject}.${field}`);
  const cores = (resources: Resources): number | null => amountOf(resources, "cpu") / 1000 || null;
  const edits = source.scenario.events.flatMap((event) =>
    event.kind === "setNodePool" && event.pool.name === name ? event : [],
  );
  const limit = settingTrack(
    cores(limits),
    edits.map(({ atMs, pool }) => [atMs, cores(pool.limits)]),
  );
  const claims: DraftLine[] = [
    ...typeLines(source, subject),
    { label: "claims", tone: "neutral", style: "line", track: line("claims"), compared: true },
    ...unlessFlat({ label: "disrupting", tone: "trouble", style: "dashed", track: line("disrupting") }),
  ];
  const cpu: DraftLine[] = [
    { label: "capacity", tone: "supply", style: "area", track: line("cpu"), compared: true },
    ...limitLine("limits.cpu", limit),
  ];
  return [
    ...unlessEmpty({ title: "Claims by type", unit: "count", about: [subject], lines: claims }),
    ...unlessEmpty({ title: "Cpu capacity", unit: "cores", about: [subject], lines: cpu }),
  ];
}

export function poolSection(source: ChartSource): DraftSection {
  const subjects = source.scenario.nodePools.map((pool) => ({
    subject: poolSubject(pool.name),
    label: pool.name,
    charts: poolCharts(source, pool),
  }));
  return { title: "Node pools", noun: "node pool", charts: [], subjects };
}
