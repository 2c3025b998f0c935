import { extendTrack, type SignalValue, type Track } from "./track.js";

export type SignalReaders = Record<string, () => SignalValue>;

/** The signals of one thing, as its owner holds them. */
export interface SignalSource {
  /** False when none of them is recorded, so work done only for their sake can be skipped. */
  readonly recorded: boolean;
  /** Call when any of them may have changed: they are read once the instant has settled. */
  touch(): void;
}

export type SignalListener = (timeMs: number, value: SignalValue) => void;

interface Probe {
  track: Track | null;
  listeners: readonly SignalListener[] | null;
  read: () => SignalValue;
  /** The last value that its track got, which saves a visit to the track. */
  last: SignalValue | undefined;
  /** Of the same source. */
  next: Probe | null;
}

interface Point {
  track: Track;
  timeMs: number;
  value: SignalValue;
}

/** In one loop, the trips to memory for many tracks overlap. */
const MOST_UNWRITTEN_POINTS = 1024;

class RecordedSource implements SignalSource {
  readonly recorded = true;
  private waiting = false;

  constructor(
    private readonly first: Probe,
    private readonly enqueue: (source: RecordedSource) => void,
  ) {}

  touch(): void {
    if (this.waiting) return;
    this.waiting = true;
    this.enqueue(this);
  }

  sample(nowMs: number, points: Point[]): void {
    this.waiting = false;
    for (let probe: Probe | null = this.first; probe; probe = probe.next) {
      const value = probe.read();
      if (value !== probe.last && probe.track) points.push({ track: probe.track, timeMs: nowMs, value });
      probe.last = value;
      if (probe.listeners) for (const listener of probe.listeners) listener(nowMs, value);
    }
  }
}

const UNRECORDED: SignalSource = { recorded: false, touch: () => undefined };

/** Keeps the change points of the signals that were asked for. */
export class SignalRecorder {
  readonly tracks = new Map<string, Track>();
  private unwritten: Point[] = [];
  private touched: RecordedSource[] = [];
  private readonly enqueue = (source: RecordedSource): void => void this.touched.push(source);

  constructor(
    private readonly wants: (signal: string) => boolean,
    private readonly listenersOf: (signal: string) => SignalListener[] = () => [],
  ) {}

  /** Offers `prefix.field` for each reader. `before` gives the values from 0 until a thing that appears later exists. */
  offer(prefix: string, readers: SignalReaders, before: Record<string, SignalValue> = {}): SignalSource {
    const probes = Object.entries(readers).flatMap(([field, read]): Probe | [] => {
      const signal = `${prefix}.${field}`;
      const [track, listeners] = [
        this.wants(signal) ? this.openTrack(signal, before[field] ?? null) : null,
        this.listenersOf(signal),
      ];
      return track || listeners.length > 0
        ? { read, track, listeners: listeners.length > 0 ? listeners : null, last: undefined, next: null }
        : [];
    });
    if (!probes[0]) return UNRECORDED;
    probes.forEach((probe, index) => (probe.next = probes[index + 1] ?? null));
    const source = new RecordedSource(probes[0], this.enqueue);
    source.touch();
    return source;
  }

  /** Reads every source that was touched in this instant. */
  sample(nowMs: number): void {
    if (this.touched.length === 0) return;
    const sources = this.touched;
    this.touched = [];
    for (const source of sources) source.sample(nowMs, this.unwritten);
    if (this.unwritten.length > MOST_UNWRITTEN_POINTS) this.flush();
  }

  /** Brings the tracks up to the last sample. */
  flush(): void {
    for (const { track, timeMs, value } of this.unwritten) extendTrack(track, timeMs, value);
    this.unwritten = [];
  }

  private openTrack(signal: string, firstValue: SignalValue): Track {
    const track = this.tracks.get(signal) ?? { timesMs: [0], values: [firstValue] };
    this.tracks.set(signal, track);
    return track;
  }
}
