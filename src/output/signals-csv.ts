import { instantsOf } from "../wording/tracks.js";
import { type Track, trackValueAt } from "../engine/track.js";
import { csvRow } from "./escape.js";
import { sampleTimes, type Sampling } from "./sampling.js";

/** A column for each signal. A row for each period; or without one, for each change and both ends of the window. */
export function* signalsCsv(signals: ReadonlyMap<string, Track>, sampling: Sampling): Generator<string> {
  const { fromMs, toMs, everyMs } = sampling;
  const tracks = [...signals.values()];
  const timeLists = [...tracks.map(({ timesMs }) => timesMs), [toMs]];
  yield csvRow(["time", ...signals.keys()]);
  for (const timeMs of everyMs === null ? instantsOf(timeLists, fromMs, toMs) : sampleTimes(sampling)) {
    yield csvRow([timeMs / 1000, ...tracks.map((track) => trackValueAt(track, timeMs))]);
  }
}
