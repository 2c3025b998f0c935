import { Phase } from "../../engine/clock.js";
import type { Pod, PodChange } from "../../state/pod.js";
import type { WorkloadContext } from "./workload.js";

/** Ends pods `runMs` after they are bound. */
export class RunTimes {
  /** Pods whose time ran out on a failed node, which reports their end only once it recovers. */
  private readonly overdue = new Set<Pod>();

  constructor(
    private readonly runMs: number | null,
    private readonly context: WorkloadContext,
  ) {}

  podChanged(pod: Pod, change: PodChange): void {
    const { clock, pods } = this.context;
    if (change === "bound" && this.runMs !== null) {
      clock.after(this.runMs, Phase.Completion, () => {
        if (pod.phase === "running" && pod.node?.condition !== "failed") pods.delete(pod, "finished");
        else if (pod.phase === "running") this.overdue.add(pod);
      });
    } else if (change === "ready" && this.overdue.has(pod)) {
      clock.after(0, Phase.Completion, () => pods.delete(pod, "finished"));
    } else if (change === "terminating") this.overdue.delete(pod);
  }
}
