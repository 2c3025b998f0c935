import type { MetricSource, OpeningValues } from "../../../model/metrics-api.js";
import type { Workload } from "../../../world/workloads/workload.js";
import type { TriggerReport } from "../model/decisions.js";
import { compileFormula, type Formula } from "../model/formula.js";
import type { FallbackSpec, ScaledObjectSpec, ScalingModifiers, TriggerSpec } from "../model/spec.js";
import type { FailureCounts } from "./failure-counts.js";
import { Trigger, type KedaContext } from "./trigger.js";

// Upstream: keda/pkg/scaling/scale_handler.go, pkg/fallback/fallback.go

/** What one ScaledObject's triggers come to, for its polls and for its HPA. It lasts until the spec changes. */
export class ObjectMetrics {
  readonly triggers: readonly Trigger[];
  /** Whether reads leave no trace and may be made ahead of the clock. */
  readonly foreseeable: boolean;
  /** As of the last poll. */
  active = false;
  error = false;
  /** The formula's last result; NaN if there was none. */
  private result = NaN;
  private readonly byKey: ReadonlyMap<string, Trigger>;
  private readonly formula: Formula | null;
  /** What the last poll got for triggers with useCachedMetrics. */
  private readonly cache = new Map<Trigger, number>();

  constructor(
    private readonly spec: ScaledObjectSpec,
    private readonly workload: Workload,
    private readonly failures: FailureCounts,
    private readonly context: KedaContext,
  ) {
    this.triggers = spec.triggers.map((each) => new Trigger(each, context));
    this.foreseeable =
      !spec.fallback &&
      !spec.modifiers &&
      this.triggers.every((each) => each.foreseeable && !each.spec.useCachedMetrics);
    this.byKey = new Map(this.triggers.map((each) => [each.spec.key, each]));
    this.formula =
      spec.modifiers &&
      compileFormula(
        spec.modifiers.formula,
        spec.triggers.map(({ key }) => key),
      );
  }

  poll(): void {
    this.error = false;
    for (const trigger of this.triggers) {
      trigger.read();
      if (this.fails(trigger)) this.error = true;
      if (trigger.spec.useCachedMetrics) this.cache.set(trigger, trigger.value);
    }
    this.judge();
  }

  /** What the first poll will find, without counting as a read. */
  previewOpening(): OpeningValues {
    for (const trigger of this.triggers) trigger.readOpening();
    this.error = this.triggers.some(({ value }) => Number.isNaN(value));
    this.judge();
    return (name) => (this.formula ? this.result : (this.byKey.get(name)?.value ?? NaN));
  }

  /** Whether a poll of the samples of that time would find what the last poll did, and no error. Needs `foreseeable`. */
  isSameAt(sampleMs: number): boolean {
    let active = this.triggers.length === 0;
    for (const trigger of this.triggers) {
      if (Number.isNaN(trigger.valueAt(sampleMs))) return false;
      active ||= trigger.active;
    }
    return active === this.active;
  }

  sourceForHpa(name: string): MetricSource {
    return (
      (this.foreseeable ? this.byKey.get(name) : null) ?? { foreseeable: false, valueAt: () => this.readForHpa(name) }
    );
  }

  private readForHpa(name: string): number {
    if (!this.formula) {
      const trigger = this.byKey.get(name);
      return trigger && this.readsWell(trigger) ? trigger.value : NaN;
    }
    // Each read counts, so none may be skipped.
    return this.triggers.map((trigger) => this.readsWell(trigger)).every(Boolean) ? this.calculate() : NaN;
  }

  forgetCached(): void {
    this.cache.clear();
  }

  formulaReport(): TriggerReport | null {
    const {
      result,
      active,
      spec: { modifiers },
    } = this;
    if (!modifiers) return null;
    const { formula: name, target, activation } = modifiers;
    return {
      name,
      value: Number.isNaN(result) ? null : result,
      target,
      activation,
      active,
      fallback: this.triggers.some(({ fallback }) => fallback),
    };
  }

  private judge(): void {
    const { modifiers } = this.spec;
    if (modifiers) this.result = this.error ? NaN : this.calculate();
    // With only cpu and memory triggers there is nothing to poll.
    this.active = modifiers
      ? this.result > modifiers.activation
      : this.triggers.length === 0 || this.triggers.some(({ active }) => active);
  }

  private readsWell(trigger: Trigger): boolean {
    const stored = trigger.spec.useCachedMetrics ? this.cache.get(trigger) : undefined;
    if (stored === undefined) trigger.read();
    else [trigger.value, trigger.fallback] = [stored, false];
    if (!this.fails(trigger)) return true;
    this.cache.clear();
    return false;
  }

  /** Counts the read, lets fallback stand in if it may, and says whether a failure stands. */
  private fails(trigger: Trigger): boolean {
    const { fallback, modifiers } = this.spec;
    const failed = Number.isNaN(trigger.value);
    if (!fallback || !this.failures.count(trigger.spec.key, failed, fallback)) return failed;
    if (fallback.behavior !== "scalingModifiers") trigger.value = this.madeUp(fallback, modifiers ?? trigger.spec);
    trigger.active = trigger.fallback = fallback.behavior === "scalingModifiers" || !Number.isNaN(trigger.value);
    return !trigger.fallback;
  }

  private madeUp({ behavior, replicas }: FallbackSpec, { target, metricType }: ScalingModifiers | TriggerSpec): number {
    const { replicas: current, readyPods } = this.workload;
    const counts = {
      static: replicas,
      scalingModifiers: replicas,
      currentReplicas: current,
      currentReplicasIfHigher: Math.max(current, replicas),
      currentReplicasIfLower: Math.min(current, replicas),
    };
    if (metricType === "Value" && readyPods === 0) return NaN;
    return Math.trunc(target * 1000 * (counts[behavior] / (metricType === "Value" ? readyPods : 1))) / 1000;
  }

  private calculate(): number {
    const { fallback, modifiers, target } = this.spec;
    const standIn = this.triggers.find((trigger) => trigger.fallback && !Number.isNaN(trigger.value));
    if (standIn) return standIn.value;
    const result = this.formula?.(this.triggers.map(({ value }) => (Number.isNaN(value) ? null : value)));
    if (result === null && fallback && modifiers) return fallback.replicas * modifiers.target;
    if (result === null || result === undefined) return NaN;
    if (Number.isFinite(result)) return Math.trunc(result * 1000) / 1000;
    const message =
      "the formula gave no finite number, as on dividing by zero. That is taken as 0; in a cluster it depends on the processor.";
    this.context.world.warn(`workloads.${target}.keda.advanced.scalingModifiers`, message);
    return 0;
  }
}
