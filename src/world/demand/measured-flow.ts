import type { QueueMetricSpec } from "../../model/metrics.js";
import type { Figures } from "../../model/run.js";
import { FlowHead, NEGLIGIBLE } from "./flow-head.js";
import { FlowLevel, inThousandths } from "./flow-level.js";
import type { SeriesCursor } from "./series-cursor.js";

/** A flow as it really went, with the waits of its messages. */
export class MeasuredFlow extends FlowLevel {
  private readonly head: FlowHead;
  /** Both since the lead-in. */
  private arrived = 0;
  private peak = 0;

  constructor(spec: QueueMetricSpec, arrivals: SeriesCursor, measureFromMs: number) {
    super(spec, arrivals, measureFromMs);
    this.head = new FlowHead(spec, arrivals, measureFromMs);
  }

  oldestWaitMs(): number {
    return this.depth > NEGLIGIBLE ? this.atMs - this.head.oldestArrivalMs(this.atMs) : 0;
  }

  /** Messages that still wait count with their wait so far. */
  figures(): Figures<"metrics"> {
    this.head.take(this.depth, this.atMs, this.atMs);
    return {
      messages: inThousandths(this.arrived),
      messagesLeft: inThousandths(this.depth),
      peakBacklog: inThousandths(this.peak),
      ...this.head.waits.figures(),
    };
  }

  protected override flow(untilMs: number): void {
    const { depth, atMs: fromMs, arriving, taking, head } = this;
    super.flow(untilMs);
    const drainsForMs = depth === 0 ? 0 : (depth * 1000) / (taking - arriving);
    const busyUntilMs = this.depth > 0 ? untilMs : Math.min(untilMs, fromMs + drainsForMs);
    if (taking > 0 && busyUntilMs > fromMs) head.take((taking * (busyUntilMs - fromMs)) / 1000, fromMs, busyUntilMs);
    if (this.depth === 0) head.catchUp(untilMs, this.burstsCome);
    this.notePeak();
    if (fromMs < this.measureFromMs) return;
    this.arrived += (arriving * (untilMs - fromMs)) / 1000;
    if (busyUntilMs < untilMs) head.waits.add((arriving * (untilMs - busyUntilMs)) / 1000, 0);
  }

  protected override receive(count: number): void {
    super.receive(count);
    if (this.atMs >= this.measureFromMs) this.arrived += count;
    this.notePeak();
  }

  private notePeak(): void {
    if (this.depth > this.peak && this.atMs >= this.measureFromMs) this.peak = this.depth;
  }
}
