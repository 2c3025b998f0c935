import { BatchWorkload } from "./batch-workload.js";

/** One Job under the Job controller's rules, which starts at 0s unless it is suspended. */
export class BatchJob extends BatchWorkload {
  private readonly run = this.addRun(this.spec.name);

  override start(): void {
    this.run.setSuspended(this.batch.suspend);
    this.onBehalfOf(this.run, () => super.start(this.run.wanted));
  }

  setSuspended(suspended: boolean): void {
    const { run } = this;
    if (run.outcome !== null || suspended === run.suspended) return;
    run.setSuspended(suspended);
    this.reportSuspension(suspended, suspended ? run.active.size : run.wanted);
  }

  protected reconcile(): void {
    this.scaleTo(this.syncRuns());
  }
}
