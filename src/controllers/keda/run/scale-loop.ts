import { Phase } from "../../../engine/clock.js";
import { Gauge } from "../../../engine/gauge.js";
import type { SignalSource } from "../../../engine/signal-recorder.js";
import { countAction } from "../../../model/decision-shape.js";
import type { Draft } from "../../../model/recorder.js";
import type { Workload } from "../../../world/workloads/workload.js";
import type { KedaDecision } from "../model/decisions.js";
import type { ScalerSpec } from "../model/spec.js";
import type { KedaContext, Trigger } from "./trigger.js";

// Upstream: keda/pkg/scaling/scale_handler.go (startScaleLoop)

export type Why<Each = KedaDecision> = Each extends KedaDecision ? Pick<Each, "reason" | "details"> : never;

/** One run of polls. Those before `quietUntilMs` would repeat the last, and are only noted. */
interface Loop {
  readonly periodMs: number;
  quietUntilMs: number;
  skippedAtMs: number;
  stopped: boolean;
}

/** What ScaledObjects and ScaledJobs share: the polls, the Active and Paused conditions, and the figures. */
export abstract class ScaleLoop<Spec extends ScalerSpec, Target extends Workload> {
  protected readonly subject: string;
  protected readonly traced: boolean;
  protected readonly conditions: SignalSource;
  private lastPollMs = 0;
  private loop: Loop | null = null;
  private active: boolean | null = null;
  private activations = 0;
  private readonly atZero: Gauge;

  constructor(
    protected spec: Spec,
    protected readonly workload: Target,
    protected readonly context: KedaContext,
  ) {
    const { clock, signals, recorder, scenario, addedFigures } = context.world;
    this.subject = workload.subject;
    this.traced = recorder.traces(this.subject);
    this.conditions = signals.offer(this.subject, { active: () => this.active, paused: () => this.isPaused() });
    this.atZero = new Gauge(clock, scenario.measureFromMs);
    clock.after(0, Phase.Scenario, () => this.atZero.set(Number(workload.replicas === 0)));
    workload.onScale((from, to) => {
      if (from === 0 || to === 0) this.atZero.set(Number(to === 0));
      this.scaled(from, to);
    });
    addedFigures.set(spec.target, () => this.figures());
  }

  /** Polls in this instant, and counts later polls from it. */
  protected startPolls(): void {
    this.stopPolls();
    const loop = (this.loop = { periodMs: this.spec.pollingMs, quietUntilMs: 0, skippedAtMs: 0, stopped: false });
    this.context.polls.schedule(this.context.world.clock.nowMs, (nowMs) => {
      if (loop.stopped) return Infinity;
      if (nowMs < loop.quietUntilMs) loop.skippedAtMs = nowMs;
      else {
        this.noteSkippedPolls();
        this.poll(nowMs);
        this.lastPollMs = nowMs;
      }
      return nowMs + loop.periodMs;
    });
  }

  protected stopPolls(): void {
    this.noteSkippedPolls();
    if (this.loop) this.loop.stopped = true;
    this.loop = null;
  }

  /** 0 has the next poll made in full. */
  protected skipPollsUntil(timeMs: number): void {
    if (this.loop) this.loop.quietUntilMs = timeMs;
  }

  /** The last poll was as good as made again at that time. */
  protected repeatedPoll?(atMs: number): void;

  private noteSkippedPolls(): void {
    if (!this.loop || this.loop.skippedAtMs <= this.lastPollMs) return;
    this.lastPollMs = this.loop.skippedAtMs;
    this.repeatedPoll?.(this.lastPollMs);
  }

  protected setActive(active: boolean): void {
    if (active !== this.active) this.conditions.touch();
    this.active = active;
  }

  protected get isMeasured(): boolean {
    const { clock, scenario } = this.context.world;
    return clock.nowMs >= scenario.measureFromMs;
  }

  /** Counts a wake, and returns how long a trigger had been active when the poll came. */
  protected noteActivation(triggers: readonly Trigger[]): number {
    const { nowMs } = this.context.world.clock;
    if (this.isMeasured) this.activations++;
    return nowMs - Math.min(nowMs, ...triggers.map((each) => each.activeFromMs(this.lastPollMs)));
  }

  /** Records a decision that takes the count to `to`. */
  protected record(to: number, { reason, details }: Why, routine = false): void {
    const { subject, workload, context } = this;
    const from = workload.replicas;
    // Field by field, as spreading takes several times as long. That hides from the compiler that they belong together.
    const draft = { controller: "keda", subject, action: countAction(from, to), from, to, reason, details };
    context.world.recorder.record(draft as Draft<KedaDecision>, routine);
  }

  protected figures(): Record<string, number> {
    return { secondsAtZero: this.atZero.seconds(), activations: this.activations, secondsInFallback: 0 };
  }

  protected abstract scaled(from: number, to: number): void;
  protected abstract isPaused(): boolean;
  protected abstract poll(nowMs: number): void;
}
