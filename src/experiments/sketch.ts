import type { SignalListener } from "../engine/signal-recorder.js";
import { extendTrack, type SignalValue, type Track } from "../engine/track.js";

type Point = [timeMs: number, value: SignalValue];

/** A signal that is thinned as it comes: of each stretch, the lowest, the highest, the first gap and the last value. */
export class Sketch {
  private readonly track: Track;
  private stretch = 0;
  private marks: Partial<Record<"low" | "high" | "gap" | "last", Point>> = {};

  constructor(private readonly stretchMs: number) {
    this.track = { timesMs: [0], values: [null], thinnedToMs: stretchMs };
  }

  readonly add: SignalListener = (timeMs, value) => {
    const stretch = Math.floor(timeMs / this.stretchMs);
    if (stretch !== this.stretch) this.flush();
    this.stretch = stretch;
    const { marks } = this;
    const point: Point = (marks.last = [timeMs, value]);
    if (timeMs === 0) extendTrack(this.track, 0, value);
    if (typeof value !== "number") marks.gap ??= point;
    else {
      if (!marks.low || value < Number(marks.low[1])) marks.low = point;
      if (!marks.high || value > Number(marks.high[1])) marks.high = point;
    }
  };

  finish(): Track {
    this.flush();
    return this.track;
  }

  private flush(): void {
    for (const [timeMs, value] of Object.values(this.marks).sort(([a], [b]) => a - b))
      extendTrack(this.track, timeMs, value);
    this.marks = {};
  }
}
