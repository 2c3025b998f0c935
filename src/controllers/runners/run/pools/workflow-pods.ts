// Upstream: actions/runner-container-hooks, packages/k8s (createPod)
import { Phase } from "../../../../engine/clock.js";
import type { PodTemplate } from "../../../../model/pod-template.js";
import type { Pod, PodChange, PodOwner } from "../../../../state/pod.js";
import type { PoolContext } from "./runner-pool.js";
import type { Runner } from "./runner.js";

export type WorkflowPodLoss = "workflow-pod-no-room" | "workflow-pod-not-admitted" | "workflow-pod-deleted";

/** The pods in which one pool's jobs run. Each names its runner's node, so no scheduler or autoscaler hears of it. */
export class WorkflowPods implements PodOwner {
  readonly controllerKind = null;
  readonly startupMs = 0;
  readonly shutdownMs = 0;
  readonly replicas = 0;
  readonly missingPods = 0;
  private readonly pods = new Map<Runner, Pod>();
  private readonly runners = new Map<Pod, Runner>();

  constructor(
    readonly subject: string,
    private readonly template: PodTemplate,
    private readonly context: PoolContext,
    private readonly onLost: (runner: Runner, cause: WorkflowPodLoss) => void,
  ) {}

  start(runner: Runner): void {
    const { pods, cluster } = this.context;
    const { placement } = cluster;
    const node = runner.pod?.node ?? null;
    if (pods.admission.refusal(this.template)) return this.onLost(runner, "workflow-pod-not-admitted");
    if (node && !placement.columns.hasRoom(node.host.id, placement.shapeOf(this, this.template))) {
      return this.onLost(runner, "workflow-pod-no-room");
    }
    const pod = pods.create(this, this.template, `${runner.name}-workflow`);
    this.pods.set(runner, pod);
    this.runners.set(pod, runner);
    pods.bind(pod, node);
  }

  stop(runner: Runner): void {
    const pod = this.pods.get(runner);
    if (!pod) return;
    this.pods.delete(runner);
    this.runners.delete(pod);
    this.context.clock.after(0, Phase.Completion, () => this.context.pods.delete(pod, "finished"));
  }

  podChanged(pod: Pod, change: PodChange): void {
    if (change !== "terminating" || !this.runners.has(pod)) return;
    // If the runner goes in the same instant, that is the cause.
    this.context.clock.after(0, Phase.Completion, () => {
      const runner = this.runners.get(pod);
      if (runner) this.onLost(runner, "workflow-pod-deleted");
    });
  }
}
