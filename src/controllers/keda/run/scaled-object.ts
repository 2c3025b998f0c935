// Upstream: keda/pkg/scaling/executor/scale_scaledobjects.go, controllers/keda/scaledobject_controller.go

import { Phase } from "../../../engine/clock.js";
import type { Draft } from "../../../model/recorder.js";
import type { Workload } from "../../../world/workloads/workload.js";
import type { OwnedHpa } from "../../hpa/model/api.js";
import type { KedaDecision, ObjectPoll } from "../model/decisions.js";
import { mayReachZero, type ScaledObjectSpec } from "../model/spec.js";
import { FailureCounts } from "./failure-counts.js";
import { ObjectMetrics } from "./object-metrics.js";
import { ScaleLoop } from "./scale-loop.js";
import type { KedaContext } from "./trigger.js";

function isStopped({ paused, pausedReplicas }: ScaledObjectSpec): boolean {
  return paused || pausedReplicas !== null;
}

/** Its polls decide only whether the workload is awake. The HPA that it writes decides every count from 1 up. */
export class ScaledObject extends ScaleLoop<ScaledObjectSpec, Workload> {
  private readonly hpa: OwnedHpa;
  private readonly failures: FailureCounts;
  private metrics: ObjectMetrics;
  private lastActiveMs: number | null = null;

  constructor(spec: ScaledObjectSpec, workload: Workload, context: KedaContext) {
    super(spec, workload, context);
    this.failures = new FailureCounts(context.world, this.subject);
    this.metrics = new ObjectMetrics(spec, workload, this.failures, context);
    this.hpa = context.hpas.own(spec.target, (name) => this.metrics.readForHpa(name));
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
    const adapter = metrics.previewOpening();
    if (mayReachZero(spec) && !metrics.active && !spec.forceActivation) return 0;
    return this.context.hpas.firstCount(spec.hpa, this.workload.spec, adapter);
  }

  apply(spec: ScaledObjectSpec): void {
    const [isChanged, wasStopped] = [spec.generation !== this.spec.generation, isStopped(this.spec)];
    this.spec = spec;
    this.conditions.touch();
    if (isChanged) {
      this.failures.keepFor(spec);
      this.metrics = new ObjectMetrics(spec, this.workload, this.failures, this.context);
    }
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
    if (this.traced && this.workload.replicas === before) {
      this.context.world.recorder.record(
        { ...this.resizing(before), reason: "Polled", details: this.describePoll(heldBy) },
        true,
      );
    }
  }

  private whenActive(nowMs: number): ObjectPoll["heldBy"] {
    const { minReplicas, idleReplicas, pausedScaleOut } = this.spec;
    const current = this.workload.replicas;
    const isAsleep = current === 0 || (idleReplicas !== null && current < minReplicas);
    if (isAsleep && pausedScaleOut) return "pausedScaleOut";
    if (!isAsleep && this.metrics.error) return "error";
    this.lastActiveMs = nowMs;
    if (!isAsleep) return null;
    const details = { ...this.describePoll(null), noticedAfterMs: this.noteActivation(this.metrics.triggers) };
    this.resize({ ...this.resizing(Math.max(minReplicas, 1)), reason: "Activated", details });
    return null;
  }

  private whenInactive(nowMs: number): ObjectPoll["heldBy"] {
    const { minReplicas, idleReplicas, fallback, pausedScaleIn } = this.spec;
    const current = this.workload.replicas;
    if (this.metrics.error && fallback?.replicas !== 0) return "error";
    if ((idleReplicas !== null && current > idleReplicas) || (minReplicas === 0 && current > 0)) {
      if (pausedScaleIn) return "pausedScaleIn";
      if (nowMs - (this.lastActiveMs ?? 0) < this.cooldownMs) return "cooldown";
      this.resize({ ...this.resizing(idleReplicas ?? 0), reason: "Deactivated", details: this.describePoll(null) });
    } else if (idleReplicas === null && current < minReplicas) {
      this.resize({ ...this.resizing(minReplicas), reason: "BelowMinimum", details: {} });
    }
    return null;
  }

  private get cooldownMs(): number {
    return this.lastActiveMs === null ? this.spec.initialCooldownMs : this.spec.cooldownMs;
  }

  private holdPausedCount(): void {
    const { pausedReplicas } = this.spec;
    if (pausedReplicas === null || pausedReplicas === this.workload.replicas) return;
    this.resize({ ...this.resizing(pausedReplicas), reason: "PausedReplicas", details: {} });
  }

  private resize(decision: Draft<KedaDecision> & { to: number }): void {
    this.context.world.recorder.record(decision);
    this.workload.scaleTo(decision.to);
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
