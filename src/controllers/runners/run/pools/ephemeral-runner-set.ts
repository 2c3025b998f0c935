// Upstream: actions-runner-controller/controllers/actions.github.com/ephemeralrunnerset_controller.go
import { Phase } from "../../../../engine/clock.js";
import { RunnerPool } from "./runner-pool.js";
import type { Runner } from "./runner.js";

const POD_BACKOFFS_MS = [5000, 10_000, 20_000, 40_000, 80_000];

/** The runners of a scale set. It acts on its listener's patches, and lets a surplus work itself off. */
export class EphemeralRunnerSet extends RunnerPool {
  private trims = false;

  /** Only a patch with id 0, which `trims`, lets the controller delete runners. */
  patch(replicas: number, trims: boolean): void {
    this.trims = trims;
    if (replicas !== this.replicas || replicas !== this.runners.size) this.scaleTo(replicas);
  }

  protected reconcile(): void {
    this.addMissingRunners();
    if (!this.trims) return;
    this.trim((runner) => runner.stage === "pending" || runner.stage === "podless");
    this.trim((runner) => runner.work === null);
  }

  protected stageChanged(): void {
    // A runner that exits is replaced, if at all, on the patch that its job's end brings.
  }

  protected podLost(runner: Runner, hadJob: boolean): void {
    const backoffMs = POD_BACKOFFS_MS[runner.podFailures++];
    if (hadJob || backoffMs === undefined) {
      this.remove(runner);
      if (!hadJob) this.reconcileSoon();
      return;
    }
    this.clock.after(backoffMs, Phase.Workloads, () => {
      if (runner.stage === "podless") this.createPod(runner);
    });
  }

  private trim(mayGo: (runner: Runner) => boolean): void {
    for (const runner of this.runners.staying) {
      if (this.runners.size <= this.replicas) return;
      if (mayGo(runner)) this.remove(runner);
    }
  }
}
