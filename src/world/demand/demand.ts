import { addTo } from "../../engine/collections.js";
import type { PodMetricSpec, QueueMetricSpec, ValueMetricSpec } from "../../model/metrics.js";
import type { MetricsAdapter } from "../../model/metrics-api.js";
import { amountOf } from "../../model/resources.js";
import type { Summary } from "../../model/run.js";
import type { WorkloadSpec } from "../../model/workloads.js";
import type { Cluster } from "../../state/cluster.js";
import type { Node } from "../../state/node.js";
import { Backlog } from "./backlog.js";
import type { DemandContext } from "./context.js";
import { MessageQueue } from "./message-queue.js";
import { MetricsApi, type Queue, type ValueSource } from "./metrics-api.js";
import { NodeCpu } from "./node-cpu.js";
import { Selection, Selections } from "./selection.js";
import { SeriesCursor } from "./series-cursor.js";
import { StepTimer } from "./step-timer.js";
import { WorkloadDemand, type UnmetFigures } from "./workload-demand.js";

function nullInOutage(value: number): number | null {
  return Number.isNaN(value) ? null : value;
}

/** Everything under a scenario's `metrics`: the load on the pods, and what the metrics APIs show of it. */
export class Demand {
  /** By subject. */
  private readonly owners = new Map<string, WorkloadDemand>();
  /** By id. */
  private readonly values = new Map<string, ValueSource>();
  private readonly queues: Queue[] = [];
  /** By the id of the workload whose jobs take them. */
  private readonly messageQueues = new Map<string, MessageQueue[]>();
  private readonly selections = new Selections();
  private readonly ownersByShape: (WorkloadDemand | undefined)[] = [];
  private readonly context: DemandContext;

  private readonly nodeCpu: NodeCpu;
  private isFollowingPods = false;

  constructor(
    context: Omit<DemandContext, "steps">,
    private readonly cluster: Cluster,
  ) {
    this.context = { ...context, steps: new StepTimer(context.clock) };
    this.nodeCpu = new NodeCpu(this.context, cluster);
  }

  /** Call before any controller asks for a metrics API. */
  start(): void {
    const { workloads, metrics } = this.context.scenario;
    if (metrics.length > 0) this.followPods();
    const specs = new Map<string, PodMetricSpec[]>(workloads.map(({ id }) => [id, []]));
    for (const spec of metrics) if (spec.kind === "pods") specs.get(spec.workload)?.push(spec);
    for (const [id, own] of specs) {
      const demand = new WorkloadDemand(this.context, own);
      this.owners.set(`workloads.${id}`, demand);
      demand.start(`workloads.${id}`);
      if (demand.cpu.loads.length > 0) this.nodeCpu.watch(`workloads.${id}`, demand);
    }
    for (const spec of metrics) {
      if (spec.kind === "pods") continue;
      this.values.set(spec.id, spec.kind === "value" ? this.startValue(spec) : this.startQueue(spec));
      // On its own, so that recording it does not have the entry sampled at every step.
      this.context.signals.offer(`metrics.${spec.id}`, { unmet: () => null });
    }
  }

  /** The view of the HPA that scales `target`. Ask for it before the first pod is made. */
  metricsApiFor({ id, selector, template }: WorkloadSpec, adapter: MetricsAdapter | null = null): MetricsApi {
    this.followPods();
    const selection = new Selection(id, selector, this.ownerOf(`workloads.${id}`));
    this.selections.add(template.namespace, selection);
    return new MetricsApi(selection, this.values, this.context.sampling.metricsDelayMs, adapter);
  }

  /** The entry with that id, if it is a value or a queue. */
  valueSource(id: string): ValueSource | undefined {
    return this.values.get(id);
  }

  messageQueuesOf(workloadId: string): readonly MessageQueue[] {
    return this.messageQueues.get(workloadId) ?? [];
  }

  /** Call once, at the end. */
  queueFigures(): Summary["metrics"] {
    return Object.fromEntries(this.queues.map((queue) => [queue.spec.id, queue.figures()]));
  }

  /** Only a run that has a load or an HPA pays for this. */
  private followPods(): void {
    if (this.isFollowingPods) return;
    this.isFollowingPods = true;
    this.cluster.onPodChange((pod, change) => {
      const owner = (this.ownersByShape[pod.shape.id] ??= this.ownerOf(pod.owner.subject));
      if (change === "created") this.selections.podCreated(owner, pod.template);
      owner.podChanged(pod, change);
      if (this.nodeCpu.isWatching) this.nodeCpu.podChanged(pod, change);
    });
  }

  milliCpuUsedOn({ host, machine }: Node): number {
    const { nowMs } = this.context.clock;
    const wanted = host.pods.reduce((sum, pod) => sum + this.ownerOf(pod.owner.subject).cpu.milliWanted(pod, nowMs), 0);
    return Math.min(wanted, amountOf(machine.allocatable, "cpu"));
  }

  figures(workloadId: string): UnmetFigures {
    return this.ownerOf(`workloads.${workloadId}`).figures();
  }

  /** Runner pools own pods too. They have no load, but a selector can still match them. */
  private ownerOf(subject: string): WorkloadDemand {
    let owner = this.owners.get(subject);
    if (!owner) this.owners.set(subject, (owner = new WorkloadDemand(this.context, [])));
    return owner;
  }

  private startValue(spec: ValueMetricSpec): ValueSource {
    const level = new SeriesCursor(spec.value, this.context.scenario.seed);
    const source = {
      spec,
      foreseeable: true,
      valueAt: (timeMs: number) => (level.inOutageAt(timeMs) ? NaN : level.valueAt(timeMs)),
    };
    const { clock, signals, steps } = this.context;
    const value = (): number | null => nullInOutage(source.valueAt(clock.nowMs));
    steps.show([level], signals.offer(`metrics.${spec.id}`, { value }));
    return source;
  }

  private startQueue(spec: QueueMetricSpec): Queue {
    const queue = spec.perPod === null ? new MessageQueue(spec, this.context) : new Backlog(spec, this.context);
    if (queue instanceof Backlog) this.ownerOf(`workloads.${spec.workload}`).backlogs.push(queue);
    else addTo(this.messageQueues, spec.workload, queue);
    this.queues.push(queue);
    queue.start(
      this.context.signals.offer(`metrics.${spec.id}`, {
        value: () => nullInOutage(queue.shownValue()),
        wait: () => Math.round(queue.shownWaitMs()) / 1000,
      }),
    );
    return queue;
  }
}
