import type { Track } from "../../../../engine/track.js";
import type { Run } from "../../../../model/run.js";
import { lasting } from "../../../../wording/phrases.js";
import { changeTimes, sumTracks, trackOf, valuesAt } from "../../../../wording/tracks.js";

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
