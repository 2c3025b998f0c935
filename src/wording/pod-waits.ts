import type { Track } from "../engine/track.js";
import { MINUTE_MS } from "../model/duration.js";
import type { Run } from "../model/run.js";
import type { Scenario } from "../model/scenario.js";
import { jobWaits, lasting, sentences, unmetDemand, usedTime } from "./phrases.js";
import { lengthMs, type Span, stepsOf, totalMs } from "./spans.js";
import { changeTimes, sumTracks, trackOf, valuesAt } from "./tracks.js";

/** A refusal that lasts this long is more than a passing one. A shorter run needs only half of its length. */
export const REFUSED_MS = 2 * MINUTE_MS;

/** `pendingTrack` reads these. */
export function isPendingSignal(signal: string): boolean {
  return /^(cluster\.pendingPods|workloads\..+\.pending|runners\..+\.(desired|online))$/s.test(signal);
}

/** A runner pool has no signal for its pending pods, so its count is only an upper bound. */
export function isCountedExactly(owner: string): boolean {
  return owner.startsWith("workloads.");
}

function ownTrack({ signals }: Run, owner: string): Track {
  if (isCountedExactly(owner)) return trackOf(signals, `${owner}.pending`);
  const tracks = ["cluster.pendingPods", `${owner}.desired`, `${owner}.online`].map((name) => trackOf(signals, name));
  const timesMs = changeTimes(tracks);
  const [all = [], desired = [], online = []] = tracks.map((track) => valuesAt(track, timesMs).map(Number));
  const values = all.map((pods, at) => Math.max(0, Math.min(pods, (desired[at] ?? 0) - (online[at] ?? 0))));
  return { timesMs, values };
}

/** How many pods of these workloads and runner pools have no node. */
export function pendingTrack(run: Run, owners: readonly string[]): Track {
  return sumTracks(owners.map((owner) => ownTrack(run, owner)));
}

export function pendingFor(owners: readonly string[], waitMs: number): string {
  return `${owners.every(isCountedExactly) ? "" : "up to "}${lasting(waitMs)}`;
}

export interface PodWait {
  owner: string;
  spans: readonly Span[];
  /** How long any pod was waiting, and all pods' waits added up. For runner pods, only a bound on the first. */
  waitMs: number;
  podMs: number | null;
  unresolved: boolean;
}

export function waitOf(owner: string, spans: readonly Span[], track: Track, scenario: Scenario): PodWait {
  const steps = spans.flatMap((span) => [...stepsOf(track, span)]);
  const podMs = steps.reduce((sumMs, step) => sumMs + Number(step.value) * lengthMs(step), 0);
  const unresolved = spans.at(-1)?.toMs === scenario.durationMs;
  return { owner, spans, waitMs: totalMs(spans), podMs: isCountedExactly(owner) ? podMs : null, unresolved };
}

export function podWait({ owner, waitMs, podMs, unresolved }: PodWait, run: Run): string {
  const wait =
    podMs === null ? `Runner pods waited for up to ${lasting(waitMs)}` : `${usedTime(podMs, "pod")} spent pending`;
  return sentences(
    `${wait}${unresolved ? ", and they still wait at the end" : ""}.`,
    unmetDemand(run, owner),
    jobWaits(run, owner),
  );
}
