import type { Clock } from "../../../engine/clock.js";
import { type WorkloadSpec, hasScale } from "../../../model/workloads.js";
import type { ScaleFailure } from "../model/decisions.js";
import type { Scale } from "./evaluator.js";

export interface ScaleTarget extends Scale {
  readonly spec: WorkloadSpec;
  scaleTo(replicas: number): void;
}

/** A workload's `scale` subresource, as its HPA reaches it. */
export class ScaleApi {
  private getFailsUntilMs = 0;
  private updateFailsUntilMs = 0;
  private readonly scale: Scale | ScaleFailure;

  constructor(
    private readonly clock: Clock,
    private readonly target: ScaleTarget | undefined,
  ) {
    if (!target) this.scale = "TargetMissing";
    else this.scale = hasScale(target.spec) ? target : "NotScalable";
  }

  failFor(verb: "get" | "update", forMs: number): void {
    const until = `${verb}FailsUntilMs` as const;
    this[until] = Math.max(this[until], this.clock.nowMs + forMs);
  }

  get(): Scale | ScaleFailure {
    return this.clock.nowMs < this.getFailsUntilMs ? "ApiFailure" : this.scale;
  }

  /** Whether it worked. */
  update(replicas: number): boolean {
    if (this.clock.nowMs < this.updateFailsUntilMs) return false;
    this.target?.scaleTo(replicas);
    return true;
  }
}
