/** The window that is shown, both ends included, and how often state is shown within it. */
export interface Sampling {
  fromMs: number;
  toMs: number;
  everyMs: number | null;
}

/** From the window's start, a time each period; none without a period. */
export function* sampleTimes({ fromMs, toMs, everyMs }: Sampling): Generator<number, void> {
  if (everyMs === null) return;
  for (let timeMs = fromMs; timeMs <= toMs; timeMs += everyMs) yield timeMs;
}
