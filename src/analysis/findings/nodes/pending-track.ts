import { extendTrack, type Track, trackValueAt } from "../../../engine/track.js";
import type { Run } from "../../../model/run.js";
import { instantsOf, trackOf } from "../../tracks.js";

/** `pendingTrack` reads these. */
export function isPendingSignal(signal: string): boolean {
  return /^(cluster\.pendingPods|workloads\..+\.pending|runners\..+\.(desired|online))$/s.test(signal);
}

/** A runner pool has no signal for its pending pods, so its count is only an upper bound. */
export function isCountedExactly(owner: string): boolean {
  return owner.startsWith("workloads.");
}

function combined(tracks: readonly Track[], combine: (counts: number[]) => number): Track {
  const result: Track = { timesMs: [], values: [] };
  const timeLists = tracks.map(({ timesMs }) => timesMs);
  for (const atMs of instantsOf(timeLists, 0, Infinity)) {
    extendTrack(result, atMs, combine(tracks.map((track) => Number(trackValueAt(track, atMs)))));
  }
  return result;
}

function ownTrack({ signals }: Run, owner: string): Track {
  if (isCountedExactly(owner)) return trackOf(signals, `${owner}.pending`);
  const tracks = ["cluster.pendingPods", `${owner}.desired`, `${owner}.online`].map((name) => trackOf(signals, name));
  return combined(tracks, ([all = 0, desired = 0, online = 0]) => Math.max(0, Math.min(all, desired - online)));
}

/** How many pods of these workloads and runner pools have no node. */
export function pendingTrack(run: Run, owners: readonly string[]): Track {
  const tracks = owners.map((owner) => ownTrack(run, owner));
  return (tracks.length === 1 && tracks[0]) || combined(tracks, (counts) => counts.reduce((sum, n) => sum + n, 0));
}
