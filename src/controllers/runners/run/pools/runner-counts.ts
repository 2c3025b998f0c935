import type { Clock } from "../../../../engine/clock.js";
import { Gauge } from "../../../../engine/gauge.js";
import type { Figures } from "../../../../model/run.js";
import type { PoolState, WaitCause } from "../../model/decisions.js";
import type { RunnerList } from "../../../../world/github/api.js";
import { LinkedQueue } from "../../../../engine/linked-queue.js";
import type { PoolAccount } from "../../../../world/github/pool-account.js";
import type { Runner, RunnerStage } from "./runner.js";

/** One pool's runners, with every count kept up to date so that reading one visits no runner. */
export class RunnerCounts {
  /** Each is oldest first. A runner is in one of the two. */
  readonly staying = new LinkedQueue<Runner>();
  readonly leaving = new LinkedQueue<Runner>();
  readonly counts: Record<RunnerStage, number> = { pending: 0, starting: 0, idle: 0, busy: 0, offline: 0, podless: 0 };
  private refusedAndNotBusy = 0;
  private readonly onlineGauge: Gauge;
  private readonly idleGauge: Gauge;

  constructor(
    private readonly clock: Clock,
    private readonly account: PoolAccount,
    measureFromMs: number,
  ) {
    this.onlineGauge = new Gauge(clock, measureFromMs);
    this.idleGauge = new Gauge(clock, measureFromMs);
  }

  get size(): number {
    return this.staying.length + this.leaving.length;
  }

  get online(): number {
    return this.counts.idle + this.counts.busy;
  }

  add(runner: Runner): void {
    runner.placeInPool = this.staying.join(runner);
  }

  markLeaving(runner: Runner): void {
    this.unlist(runner);
    this.count(runner, -1);
    runner.dismissedAtMs = this.clock.nowMs;
    runner.refusedToLeave = runner.work !== null;
    this.count(runner, 1);
    runner.placeInPool = this.leaving.join(runner);
  }

  remove(runner: Runner): void {
    this.unlist(runner);
    this.setStage(runner, null);
  }

  setStage(runner: Runner, stage: RunnerStage | null): void {
    this.account.idle.leave(runner.placeInIdleLine);
    runner.placeInIdleLine = stage === "idle" ? this.account.idle.join(runner) : null;
    runner.idleSinceMs = this.clock.nowMs;
    this.count(runner, -1);
    runner.stage = stage;
    this.count(runner, 1);
    this.onlineGauge.set(this.online);
    this.idleGauge.set(this.counts.idle);
  }

  asListed(): RunnerList {
    return { busy: this.counts.busy, refusedToLeave: this.refusedAndNotBusy };
  }

  state(wanted: number): PoolState {
    const { queued } = this.account;
    return {
      online: this.online,
      busy: this.counts.busy,
      starting: this.counts.starting,
      pending: this.counts.pending,
      leaving: this.leaving.length,
      queued,
      longestWaitMs: queued > 0 ? this.clock.nowMs - this.account.oldestArrivalMs() : null,
      waitingFor: queued > 0 ? this.waitCause(wanted) : null,
    };
  }

  figures(): Figures<"runners"> {
    return {
      ...this.account.figures.read(this.account.ownQueuedArrivalsMs(), this.clock.nowMs),
      runnerHours: this.onlineGauge.hours(),
      idleHours: this.idleGauge.hours(),
      peakRunners: this.onlineGauge.peak(),
    };
  }

  private waitCause(wanted: number): WaitCause {
    const { idle, starting, pending, podless } = this.counts;
    if (idle > 0) return "nothing";
    if (starting > 0) return "runner-startup";
    if (pending > 0) return "node";
    if (podless > 0 || this.size < wanted) return "replacement";
    return wanted > 0 ? "free-runner" : "scale-up";
  }

  private count({ stage, refusedToLeave }: Runner, change: number): void {
    if (stage === null) return;
    this.counts[stage] += change;
    if (refusedToLeave && stage !== "busy") this.refusedAndNotBusy += change;
  }

  private unlist({ placeInPool, dismissedAtMs }: Runner): void {
    (dismissedAtMs === null ? this.staying : this.leaving).leave(placeInPool);
  }
}
