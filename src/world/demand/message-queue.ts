import TinyQueue from "tinyqueue";
import { Phase } from "../../engine/clock.js";
import { Gauge } from "../../engine/gauge.js";
import { LinkedQueue, type QueuePlace } from "../../engine/linked-queue.js";
import type { SignalSource } from "../../engine/signal-recorder.js";
import type { Burst, QueueMetricSpec } from "../../model/metrics.js";
import type { Figures } from "../../model/run.js";
import { SAMPLE_PERIOD_MS } from "../../model/series-reader.js";
import type { DemandContext } from "./context.js";
import { messageArrivals } from "./message-arrivals.js";
import type { Queue } from "./metrics-api.js";
import { SampleLog } from "./sample-log.js";
import { SeriesCursor } from "./series-cursor.js";
import { WaitHistogram } from "./wait-histogram.js";

/** The messages that one job holds. */
export interface Delivery {
  readonly queue: MessageQueue;
  readonly takenAtMs: number;
  readonly count: number;
  /** Each with its time of arrival. */
  readonly batches: readonly Burst[];
  place: QueuePlace<Delivery> | null;
}

/** A first-in, first-out queue of whole messages, which jobs take, hold, and then finish or give back. */
export class MessageQueue implements Queue {
  /** Jobs take from it at times that no series tells. */
  readonly foreseeable = false;
  waiting = 0;
  held = 0;
  done = 0;
  /** Called when a job that found nothing here may now find something. */
  onAvailable = (): void => undefined;
  private signals: SignalSource | null = null;
  private arrivedSinceLeadIn = 0;
  /** The oldest waiting messages. The rest are read again from `unread`, so a backlog takes no memory. */
  private readonly front = new TinyQueue<Burst>([], (a, b) => a.atMs - b.atMs);
  private readonly unread: Generator<Burst, undefined>;
  private readonly deliveries = new LinkedQueue<Delivery>();
  private readonly waits = new WaitHistogram();
  private readonly backlog: Gauge;
  private readonly rate: SeriesCursor;
  private readonly waitingLog: SampleLog;
  private readonly heldLog: SampleLog;

  constructor(
    readonly spec: QueueMetricSpec,
    private readonly context: DemandContext,
  ) {
    const { scenario, clock, sampling } = context;
    this.unread = messageArrivals(spec, scenario.seed, scenario.durationMs);
    this.backlog = new Gauge(clock, scenario.measureFromMs);
    this.rate = new SeriesCursor(spec.arrivals, scenario.seed);
    this.waitingLog = new SampleLog(sampling.metricsDelayMs);
    this.heldLog = new SampleLog(sampling.metricsDelayMs);
    this.changed();
  }

  start(signals: SignalSource): void {
    this.signals = signals;
    const { scenario, clock, steps } = this.context;
    const arrivals = messageArrivals(this.spec, scenario.seed, scenario.durationMs);
    let next = arrivals.next().value;
    const arrive = (): void => {
      for (; next && next.atMs <= clock.nowMs; next = arrivals.next().value) {
        this.waiting += next.count;
        if (next.atMs >= scenario.measureFromMs) this.arrivedSinceLeadIn += next.count;
      }
      this.changed();
      this.onAvailable();
      if (next) clock.at(next.atMs, Phase.Scenario, arrive);
    };
    if (next) clock.at(next.atMs, Phase.Scenario, arrive);
    if (!signals.recorded) return;
    // Time alone ages the oldest message, and begins or ends an outage.
    steps.show([this.rate], signals);
    steps.schedule(SAMPLE_PERIOD_MS, (nowMs) => {
      signals.touch();
      return nowMs + SAMPLE_PERIOD_MS;
    });
  }

  valueAt(timeMs: number): number {
    return this.rate.inOutageAt(timeMs) ? NaN : this.waitingLog.valueAt(timeMs);
  }

  heldAt(timeMs: number): number {
    return this.heldLog.valueAt(timeMs);
  }

  shownValue(): number {
    return this.rate.inOutageAt(this.context.clock.nowMs) ? NaN : this.waiting;
  }

  shownWaitMs(): number {
    const { nowMs } = this.context.clock;
    return nowMs - (this.oldest()?.atMs ?? nowMs);
  }

  /** Up to `perJob` of the oldest messages; null if there is none, or if each partition has a job already. */
  take(): Delivery | null {
    const count = Math.min(this.waiting, this.spec.perJob);
    if (count === 0 || this.deliveries.length >= (this.spec.partitions ?? Infinity)) return null;
    const batches: Burst[] = [];
    this.remove(count, (batch) => batches.push(batch));
    const delivery: Delivery = { queue: this, takenAtMs: this.context.clock.nowMs, count, batches, place: null };
    delivery.place = this.deliveries.join(delivery);
    this.held += count;
    this.changed();
    return delivery;
  }

  finish(delivery: Delivery): void {
    this.countWaits(delivery.batches, delivery.takenAtMs);
    this.done += delivery.count;
    this.release(delivery);
  }

  /** The messages keep their times of arrival, and so their places. */
  giveBack(delivery: Delivery): void {
    for (const batch of delivery.batches) this.front.push(batch);
    this.waiting += delivery.count;
    this.release(delivery);
  }

  figures(): Figures<"metrics"> {
    const messagesLeft = this.waiting;
    for (const { batches, takenAtMs } of this.deliveries) this.countWaits(batches, takenAtMs);
    this.remove(messagesLeft, (batch) => this.countWaits([batch], this.context.clock.nowMs));
    this.waiting = messagesLeft;
    return {
      messages: this.arrivedSinceLeadIn,
      messagesLeft,
      peakBacklog: this.backlog.peak(),
      ...this.waits.figures(),
    };
  }

  private oldest(): Burst | undefined {
    if (this.waiting === 0) return undefined;
    const unread = this.front.length === 0 && this.unread.next().value;
    if (unread) this.front.push(unread);
    return this.front.peek();
  }

  private remove(count: number, onBatch: (batch: Burst) => void): void {
    for (let left = count; left > 0;) {
      const oldest = this.oldest();
      if (!oldest) return;
      const taken = Math.min(left, oldest.count);
      this.front.pop();
      if (taken < oldest.count) this.front.push({ atMs: oldest.atMs, count: oldest.count - taken });
      this.waiting -= taken;
      left -= taken;
      onBatch(taken === oldest.count ? oldest : { atMs: oldest.atMs, count: taken });
    }
  }

  private release(delivery: Delivery): void {
    delivery.place = this.deliveries.leave(delivery.place);
    this.held -= delivery.count;
    this.changed();
    if (this.waiting > 0) this.onAvailable();
  }

  private countWaits(batches: readonly Burst[], untilMs: number): void {
    for (const { atMs, count } of batches) {
      if (atMs >= this.context.scenario.measureFromMs) this.waits.add(count, untilMs - atMs);
    }
  }

  private changed(): void {
    const { nowMs } = this.context.clock;
    this.backlog.set(this.waiting);
    this.waitingLog.add(nowMs, this.waiting);
    this.heldLog.add(nowMs, this.held);
    this.signals?.touch();
  }
}
