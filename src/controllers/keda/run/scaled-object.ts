import { Phase } from "../../../engine/clock.js";
import type { Workload } from "../../../world/workloads/workload.js";
import type { OwnedHpa } from "../../hpa/model/api.js";
import type { ObjectPoll } from "../model/decisions.js";
import { mayReachZero, type ScaledObjectSpec } from "../model/spec.js";
import { FailureCounts } from "./failure-counts.js";
import { ObjectMetrics } from "./object-metrics.js";
import { ScaleLoop, type Why } from "./scale-loop.js";
import type { KedaContext } from "./trigger.js";

// Upstream: keda/pkg/scaling/executor/scale_scaledobjects.go, controllers/keda/scaledobject_controller.go

/** How many polls are read ahead at once. More would mostly be wasted, as each change of the ready pods ends a forecast. */
const POLLS_AHEAD = 16;

function isStopped({ paused, pausedReplicas }: ScaledObjectSpec): boolean {
  return paused || pausedReplicas !== null;
}

/** Its polls decide only whether the workload is awake. The HPA that it writes decides every count from 1 up. */
export class ScaledObject extends ScaleLoop<ScaledObjectSpec, Workload> {
  private readonly hpa: OwnedHpa;
  private readonly failures: FailureCounts;
  private metrics: ObjectMetrics;
  private lastActiveMs: number | null = null;
  /** Whether the last poll set `lastActiveMs`. */
  private wasActive = false;
  private readonly pollInFull = (): void => this.skipPollsUntil(0);

  constructor(spec: ScaledObjectSpec, workload: Workload, context: KedaContext) {
    super(spec, workload, context);
    this.failures = new FailureCounts(context.world, this.subject);
    this.metrics = new ObjectMetrics(spec, workload, this.failures, context);
    this.hpa = context.hpas.own(spec.target, (name) => this.metrics.sourceForHpa(name));
    this.watchTriggers();
    if (isStopped(spec)) context.world.clock.after(0, Phase.Scenario, () => this.holdPausedCount());
    else {
      this.hpa.apply(spec.hpa);
      this.startPolls();
    }
  }

  /** For a workload that states no count. */
  firstCount(): number {
    const { spec, metrics } = this;
    if (spec.pausedReplicas !== null) return spec.pausedReplicas;
    const opening = metrics.previewOpening();
    if (mayReachZero(spec) && !metrics.active && !spec.forceActivation) return 0;
    return this.context.hpas.firstCount(spec.hpa, this.workload.spec, opening);
  }

  apply(spec: ScaledObjectSpec): void {
    const [isChanged, wasStopped] = [spec.generation !== this.spec.generation, isStopped(this.spec)];
    this.spec = spec;
    this.conditions.touch();
    if (isChanged) {
      this.failures.keepFor(spec);
      this.metrics = new ObjectMetrics(spec, this.workload, this.failures, this.context);
      this.watchTriggers();
    }
    this.pollInFull();
    if (isStopped(spec)) {
      this.stopPolls();
      this.hpa.delete();
      this.metrics.forgetCached();
      return this.holdPausedCount();
    }
    this.hpa.apply(spec.hpa);
    if (isChanged || wasStopped) this.startPolls();
  }

  protected poll(nowMs: number): void {
    this.metrics.poll();
    const active = this.metrics.active || this.spec.forceActivation;
    this.setActive(active);
    const before = this.workload.replicas;
    const heldBy = active ? this.whenActive(nowMs) : this.whenInactive(nowMs);
    this.wasActive = this.lastActiveMs === nowMs && active;
    if (this.workload.replicas !== before) return;
    if (this.traced) this.record(before, { reason: "Polled", details: this.describePoll(heldBy) }, true);
    else if (this.metrics.foreseeable && !this.metrics.error) this.skipPollsUntil(this.quietUntilMs(nowMs, heldBy));
  }

  protected override repeatedPoll(atMs: number): void {
    if (this.wasActive) this.lastActiveMs = atMs;
  }

  protected scaled(from: number, to: number): void {
    if (this.sleepsAt(Math.min(from, to))) this.pollInFull();
  }

  private watchTriggers(): void {
    for (const trigger of this.metrics.triggers) trigger.watch(this.pollInFull);
  }

  /** Whether a poll tells that count from a higher one. */
  private sleepsAt(count: number): boolean {
    const { minReplicas, idleReplicas } = this.spec;
    return count < Math.max(1, minReplicas) || count <= (idleReplicas ?? 0);
  }

  /** The time of the first poll that may differ from this one, which changed nothing. */
  private quietUntilMs(nowMs: number, heldBy: ObjectPoll["heldBy"]): number {
    const { pollingMs } = this.spec;
    const { metricsDelayMs } = this.context.world.scenario.hpaController;
    const cooledMs = heldBy === "cooldown" ? (this.lastActiveMs ?? 0) + this.cooldownMs : Infinity;
    const horizonMs = Math.min(cooledMs, nowMs + POLLS_AHEAD * pollingMs);
    let pollMs = nowMs + pollingMs;
    while (pollMs < horizonMs && this.metrics.isSameAt(pollMs - metricsDelayMs)) pollMs += pollingMs;
    return pollMs;
  }

  private whenActive(nowMs: number): ObjectPoll["heldBy"] {
    const { minReplicas, idleReplicas, pausedScaleOut } = this.spec;
    const current = this.workload.replicas;
    const isAsleep = current === 0 || (idleReplicas !== null && current < minReplicas);
    if (isAsleep && pausedScaleOut) return "pausedScaleOut";
    if (!isAsleep && this.metrics.error) return "error";
    this.lastActiveMs = nowMs;
    if (!isAsleep) return null;
    const details = Object.assign(this.describePoll(null), {
      noticedAfterMs: this.noteActivation(this.metrics.triggers),
    });
    this.resize(Math.max(minReplicas, 1), { reason: "Activated", details });
    return null;
  }

  private whenInactive(nowMs: number): ObjectPoll["heldBy"] {
    const { minReplicas, idleReplicas, fallback, pausedScaleIn } = this.spec;
    const current = this.workload.replicas;
    if (this.metrics.error && fallback?.replicas !== 0) return "error";
    if ((idleReplicas !== null && current > idleReplicas) || (minReplicas === 0 && current > 0)) {
      if (pausedScaleIn) return "pausedScaleIn";
      if (nowMs - (this.lastActiveMs ?? 0) < this.cooldownMs) return "cooldown";
      this.resize(idleReplicas ?? 0, { reason: "Deactivated", details: this.describePoll(null) });
    } else if (idleReplicas === null && current < minReplicas) {
      this.resize(minReplicas, { reason: "BelowMinimum", details: {} });
    }
    return null;
  }

  private get cooldownMs(): number {
    return this.lastActiveMs === null ? this.spec.initialCooldownMs : this.spec.cooldownMs;
  }

  private holdPausedCount(): void {
    const { pausedReplicas } = this.spec;
    if (pausedReplicas === null || pausedReplicas === this.workload.replicas) return;
    this.resize(pausedReplicas, { reason: "PausedReplicas", details: {} });
  }

  private resize(to: number, why: Why): void {
    this.record(to, why);
    this.workload.scaleTo(to);
  }

  private describePoll(heldBy: ObjectPoll["heldBy"]): ObjectPoll {
    const {
      metrics,
      cooldownMs,
      lastActiveMs: lastActiveAtMs,
      spec: { forceActivation: forced },
    } = this;
    const triggers = metrics.triggers.map((each) => each.report());
    return {
      triggers,
      formula: metrics.formulaReport(),
      forced,
      active: metrics.active || forced,
      lastActiveAtMs,
      cooldownMs,
      heldBy,
    };
  }

  protected isPaused(): boolean {
    return isStopped(this.spec) || this.spec.pausedScaleIn || this.spec.pausedScaleOut;
  }

  protected override figures(): Record<string, number> {
    return { ...super.figures(), secondsInFallback: this.failures.time.seconds() };
  }
}
