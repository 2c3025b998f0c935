import { lastIndexAtOrBefore, type Track } from "../../engine/track.js";

/** The lowest bar is kept for zero. The full block is left out, so that lines above one another stay apart. */
const BARS = "▁▂▃▄▅▆▇";

function peakBetween({ timesMs, values }: Track, fromMs: number, toMs: number): number {
  const held = values.slice(lastIndexAtOrBefore(timesMs, fromMs), lastIndexAtOrBefore(timesMs, toMs) + 1);
  return held.reduce<number>((peak, value) => Math.max(peak, Number(value)), 0);
}

/** Each bar is the peak of its share of the time, so a short spike survives. The scale starts at zero. */
export function sparkline(track: Track, fromMs: number, toMs: number, width: number): string {
  const edgeMs = (bar: number): number => Math.floor(fromMs + ((toMs + 1 - fromMs) * bar) / width);
  const peaks = Array.from({ length: width }, (_, bar) =>
    peakBetween(track, edgeMs(bar), Math.max(edgeMs(bar), edgeMs(bar + 1) - 1)),
  );
  const top = Math.max(...peaks);
  return peaks.map((peak) => BARS[peak > 0 ? Math.ceil((peak / top) * (BARS.length - 1)) : 0]).join("");
}
