import type { Clock } from "../../engine/clock.js";
import type { ScaleFailure } from "../../model/hpa/decisions.js";
import type { WorkloadSpec } from "../../model/workloads.js";
import type { Scale } from "./evaluator.js";

export interface ScaleTarget extends Scale {
  readonly spec: WorkloadSpec;
  scaleTo(replicas: number): void;
}

export function hasScale({ kind }: WorkloadSpec): boolean {
  return kind === "Deployment" || kind === "StatefulSet";
}

/** A workload's `scale` subresource, as its HPA reaches it. */
export class ScaleApi {
  private readonly failsUntilMs = { get: 0, update: 0 };

  constructor(
    private readonly clock: Clock,
    private readonly target: ScaleTarget | undefined,
  ) {}

  failFor(verb: "get" | "update", forMs: number): void {
    this.failsUntilMs[verb] = Math.max(this.failsUntilMs[verb], this.clock.nowMs + forMs);
  }

  get(): Scale | ScaleFailure {
    if (!this.target) return "TargetMissing";
    if (!hasScale(this.target.spec)) return "NotScalable";
    return this.clock.nowMs < this.failsUntilMs.get ? "ApiFailure" : this.target;
  }

  /** Whether it worked. */
  update(replicas: number): boolean {
    if (this.clock.nowMs < this.failsUntilMs.update) return false;
    this.target?.scaleTo(replicas);
    return true;
  }
}
