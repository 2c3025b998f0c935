import type { SignalSource } from "../../engine/signal-recorder.js";
import type { PodMetricSpec, QueueMetricSpec, ValueMetricSpec } from "../../model/metrics.js";
import type { WorkloadSpec } from "../../model/workloads.js";
import type { Pod, PodChange } from "../../state/pod.js";
import { Backlog } from "./backlog.js";
import type { DemandContext } from "./context.js";
import { Level } from "./level.js";
import { MetricsApi, type ValueSource } from "./metrics-api.js";
import { Selection, Selections } from "./selection.js";
import { StepTimer } from "./step-timer.js";
import { WorkloadDemand, type UnmetFigures } from "./workload-demand.js";

/** Everything under a scenario's `metrics`: the load on the pods, and what the metrics APIs show of it. */
export class Demand {
  /** By subject. */
  private readonly owners = new Map<string, WorkloadDemand>();
  private readonly values: ValueSource[] = [];
  private readonly selections = new Selections();
  private readonly context: DemandContext;

  constructor({ scenario, clock, signals }: Omit<DemandContext, "steps">) {
    const { workloads, metrics } = scenario;
    this.context = { scenario, clock, signals, steps: new StepTimer(clock) };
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
    const selection = new Selection(id, selector, this.ownerOf(`workloads.${id}`));
    this.selections.add(template.namespace, selection);
    return new MetricsApi(selection, this.values, this.context.scenario.hpaController.metricsDelayMs);
  }

  podChanged(pod: Pod, change: PodChange): void {
    const owner = this.ownerOf(pod.owner.subject);
    if (change === "created") this.selections.podCreated(owner, pod.template);
    owner.podChanged(pod, change);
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
    const level = new Level(spec.value, this.context.scenario.seed);
    const source = { spec, valueAt: (timeMs: number) => (level.inOutageAt(timeMs) ? NaN : level.valueAt(timeMs)) };
    this.context.steps.show([level], this.offer(source));
    return source;
  }

  private startQueue(spec: QueueMetricSpec): ValueSource {
    const { seed, hpaController } = this.context.scenario;
    const backlog = new Backlog(spec, seed, hpaController.metricsDelayMs);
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
