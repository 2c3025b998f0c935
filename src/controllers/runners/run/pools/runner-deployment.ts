// Upstream: actions-runner-controller/controllers/actions.summerwind.net/runner_pod_owner.go
import { Phase, type Timer } from "../../../../engine/clock.js";
import { RunnerPool } from "./runner-pool.js";
import type { Runner } from "./runner.js";

const UNREGISTER_RETRY_MS = 60_000;
const RECREATION_DELAY_MS = 600_000;

/** A RunnerDeployment or a RunnerSet. */
export class RunnerDeployment extends RunnerPool {
  /** When the autoscaler's newest reservation began. */
  private effectiveMs: number | null = null;
  private recreation: Timer | null = null;

  noteReservation(effectiveMs: number): void {
    if (!this.spec.ephemeral || effectiveMs === this.effectiveMs) return;
    this.effectiveMs = effectiveMs;
    this.reconcileSoon();
  }

  protected reconcile(): void {
    const { size, counts } = this.runners;
    if (this.replicas > size) this.fillGaps();
    else if (this.replicas <= size - counts.pending) this.shrink();
  }

  protected stageChanged(runner: Runner): void {
    const { stage, dismissedAtMs } = runner;
    if (stage === "idle" && dismissedAtMs !== null) this.unregisterWhenAllowed(runner, dismissedAtMs);
    if (this.runners.size !== this.replicas) this.reconcileSoon();
  }

  protected podLost(runner: Runner): void {
    this.remove(runner);
  }

  /** After a webhook, a runner that has exited is not replaced at once: its job's `completed` event is on its way. */
  private fillGaps(): void {
    const newestMs = (this.runners.staying.back ?? this.runners.leaving.back)?.item.createdAtMs ?? -Infinity;
    const allowedAtMs = newestMs > (this.effectiveMs ?? Infinity) ? newestMs + RECREATION_DELAY_MS : 0;
    this.recreation?.cancel();
    if (allowedAtMs <= this.clock.nowMs) this.addMissingRunners();
    else this.recreation = this.clock.at(allowedAtMs, Phase.Workloads, this.reconcileSoon);
  }

  /** The newest running runners stay, busy or not. Those asked earlier are always the oldest, and still count. */
  private shrink(): void {
    const { staying, counts } = this.runners;
    for (let place = staying.back; place && counts.pending > 0; place = place.ahead) {
      if (place.item.stage === "pending") this.remove(place.item);
    }
    while (staying.front && staying.length > this.replicas) {
      const runner = staying.front.item;
      if (runner.registered && runner.work === null) this.remove(runner);
      else this.runners.markLeaving(runner);
    }
  }

  /** One that was refused is tried again every minute, and may take another job before that. */
  private unregisterWhenAllowed(runner: Runner, dismissedAtMs: number): void {
    const { nowMs } = this.clock;
    const retries = Math.max(1, Math.ceil((nowMs - dismissedAtMs) / UNREGISTER_RETRY_MS));
    const atMs = runner.refusedToLeave ? dismissedAtMs + retries * UNREGISTER_RETRY_MS : nowMs;
    this.clock.at(atMs, Phase.Workloads, () => {
      if (runner.stage !== null && runner.work === null) this.remove(runner);
    });
  }
}
