import type { SignalSource } from "../../engine/signal-recorder.js";
import type { PodMetricSpec, QueueMetricSpec, ValueMetricSpec } from "../../model/metrics.js";
import type { WorkloadSpec } from "../../model/workloads.js";
import type { Cluster } from "../../state/cluster.js";
import { Backlog } from "./backlog.js";
import type { DemandContext } from "./context.js";
import { MetricsApi, type ValueSource } from "./metrics-api.js";
import { Selection, Selections } from "./selection.js";
import { SeriesCursor } from "./series-cursor.js";
import { StepTimer } from "./step-timer.js";
import { WorkloadDemand, type UnmetFigures } from "./workload-demand.js";

/** Everything under a scenario's `metrics`: the load on the pods, and what the metrics APIs show of it. */
export class Demand {
  /** By subject. */
  private readonly owners = new Map<string, WorkloadDemand>();
  private readonly values: ValueSource[] = [];
  private readonly selections = new Selections();
  private readonly context: DemandContext;

  private isFollowingPods = false;

  constructor(
    context: Omit<DemandContext, "steps">,
    private readonly cluster: Cluster,
  ) {
    this.context = { ...context, steps: new StepTimer(context.clock) };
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
    }
    for (const spec of metrics) {
      if (spec.kind !== "pods") this.values.push(spec.kind === "value" ? this.startValue(spec) : this.startQueue(spec));
    }
  }

  /** The view of the HPA that scales `target`. Ask for it before the first pod is made. */
  metricsApiFor({ id, selector, template }: WorkloadSpec): MetricsApi {
    this.followPods();
    const selection = new Selection(id, selector, this.ownerOf(`workloads.${id}`));
    this.selections.add(template.namespace, selection);
    return new MetricsApi(selection, this.values, this.context.sampling.metricsDelayMs);
  }

  /** Only a run that has a load or an HPA pays for this. */
  private followPods(): void {
    if (this.isFollowingPods) return;
    this.isFollowingPods = true;
    this.cluster.onPodChange((pod, change) => {
      const owner = this.ownerOf(pod.owner.subject);
      if (change === "created") this.selections.podCreated(owner, pod.template);
      owner.podChanged(pod, change);
    });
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
      foreseeableUntilMs: Infinity,
      valueAt: (timeMs: number) => (level.inOutageAt(timeMs) ? NaN : level.valueAt(timeMs)),
    };
    this.context.steps.show([level], this.offer(source));
    return source;
  }

  private startQueue(spec: QueueMetricSpec): ValueSource {
    const { scenario, sampling } = this.context;
    const backlog = new Backlog(spec, scenario.seed, sampling.metricsDelayMs);
    this.ownerOf(`workloads.${spec.workload}`).backlogs.push(backlog);
    const { touch } = this.offer(backlog);
    this.context.steps.schedule(0, (nowMs) => {
      touch();
      return backlog.step(nowMs);
    });
    return backlog;
  }

  private offer(source: ValueSource): SignalSource {
    const { clock, signals } = this.context;
    const value = (): number | null => {
      const current = source.valueAt(clock.nowMs);
      return Number.isNaN(current) ? null : current;
    };
    return signals.offer(`metrics.${source.spec.id}`, { value, unmet: () => null });
  }
}
