import type { Focus } from "../../../model/finding.js";

const SHORTEST_WINDOW_MS = 10_000;
const ROUND_STEPS_MS = [3_600_000, 900_000, 300_000, 60_000, 15_000, 5000];

type Aspect = "window" | "cursor" | "subject" | "focus";

/** The stretch of time on show, the cursor, the chosen subject and what is highlighted, which every part of the page shares. */
export class TimeView {
  fromMs = 0;
  toMs: number;
  cursorMs: number | null = null;
  dragFromMs: number | null = null;
  /** Whose decisions the log lists; null for everybody's. */
  subject: string | null = null;
  /** What is highlighted. */
  focus: Focus | null = null;
  private readonly listeners: Record<Aspect, Set<() => void>> = {
    window: new Set(),
    cursor: new Set(),
    subject: new Set(),
    focus: new Set(),
  };

  constructor(
    readonly durationMs: number,
    readonly startEpochMs: number,
  ) {
    this.toMs = durationMs;
  }

  get lengthMs(): number {
    return this.toMs - this.fromMs;
  }

  get isZoomed(): boolean {
    return this.lengthMs < this.durationMs;
  }

  /** 0 at the left edge, 1 at the right. */
  fractionOf(timeMs: number): number {
    return (timeMs - this.fromMs) / this.lengthMs;
  }

  /** The roundest time within about a pixel of that place. */
  timeAt(fraction: number): number {
    const stepMs = ROUND_STEPS_MS.find((each) => each <= this.lengthMs / 700) ?? 1000;
    const timeMs = Math.round((this.fromMs + fraction * this.lengthMs) / stepMs) * stepMs;
    return Math.min(this.toMs, Math.max(this.fromMs, timeMs));
  }

  /** Returns the way to stop listening. */
  on(aspect: Aspect, listener: () => void): () => void {
    this.listeners[aspect].add(listener);
    return () => this.listeners[aspect].delete(listener);
  }

  /** A window that reaches outside the run slides back in. */
  show(fromMs: number, toMs: number): void {
    const lengthMs = Math.min(this.durationMs, Math.max(SHORTEST_WINDOW_MS, Math.round((toMs - fromMs) / 1000) * 1000));
    this.fromMs = Math.max(0, Math.min(this.durationMs - lengthMs, Math.round(fromMs / 1000) * 1000));
    this.toMs = this.fromMs + lengthMs;
    this.tell("window");
    const { cursorMs } = this;
    this.point(cursorMs !== null && cursorMs >= this.fromMs && cursorMs <= this.toMs ? cursorMs : null);
  }

  showAll(): void {
    this.highlight(null);
    this.show(0, this.durationMs);
  }

  /** Highlights its spans, shows them with some time on either side, and points at its instant. */
  showFocus(focus: Focus): void {
    const timesMs = [focus.atMs, ...focus.spans.flatMap(({ fromMs, toMs }) => [fromMs, toMs])];
    const [fromMs, toMs] = [Math.min(...timesMs), Math.max(...timesMs)];
    const marginMs = Math.max((toMs - fromMs) / 4, Math.min(this.durationMs / 6, 900_000));
    this.show(fromMs - marginMs, toMs + marginMs);
    this.highlight(focus);
    this.point(focus.atMs);
  }

  choose(subject: string | null): void {
    this.subject = subject;
    this.tell("subject");
  }

  private highlight(focus: Focus | null): void {
    this.focus = focus;
    this.tell("focus");
  }

  /** A factor below 1 zooms in. The cursor, or else the middle, stays where it is. */
  zoom(factor: number): void {
    const anchorMs = this.cursorMs ?? this.timeAt(0.5);
    this.show(anchorMs - (anchorMs - this.fromMs) * factor, anchorMs + (this.toMs - anchorMs) * factor);
  }

  pan(windows: number): void {
    this.show(this.fromMs + windows * this.lengthMs, this.toMs + windows * this.lengthMs);
  }

  point(cursorMs: number | null, dragFromMs: number | null = null): void {
    this.cursorMs = cursorMs;
    this.dragFromMs = dragFromMs;
    this.tell("cursor");
  }

  private tell(aspect: Aspect): void {
    for (const listener of this.listeners[aspect]) listener();
  }
}
