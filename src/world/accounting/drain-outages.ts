import type { DrainOutage, Run } from "../../model/run.js";
import { hasScale } from "../../model/workloads.js";
import type { PodOwner } from "../../state/pod.js";
import type { Workload } from "../workloads/workload.js";
import type { AccountContext } from "./node-accounts.js";

/** Notes when an eviction takes a service's last ready pod, and how long it is until another is ready. */
export class DrainOutages {
  private readonly outages = new Map<string, DrainOutage>();
  private readonly open = new Map<PodOwner, { node: string; atMs: number }>();

  constructor(
    private readonly context: AccountContext,
    workloads: Iterable<Workload>,
  ) {
    const services = new Map<PodOwner, Workload>(
      [...workloads].filter(({ spec }) => hasScale(spec)).map((each) => [each, each]),
    );
    for (const service of services.values()) service.onScale((_, to) => to === 0 && this.end(service));
    context.cluster.onPodChange(
      ({ owner, node, deletionCause }, change) => {
        if (change === "ready") this.end(owner);
        if (change !== "unready" || deletionCause !== "evicted" || !node || !this.isMeasuring()) return;
        if (services.get(owner)?.readyPods === 0) this.open.set(owner, { node: node.name, atMs: context.clock.nowMs });
      },
      ["ready", "unready"],
    );
  }

  /** Call once, at the end. */
  finish(): Run["drainOutages"] {
    for (const owner of [...this.open.keys()]) this.end(owner);
    return this.outages;
  }

  private isMeasuring(): boolean {
    return this.context.clock.nowMs >= this.context.measureFromMs;
  }

  private end(owner: PodOwner): void {
    const begun = this.open.get(owner);
    if (!begun) return;
    this.open.delete(owner);
    const lastedMs = this.context.clock.nowMs - begun.atMs;
    if (lastedMs === 0) return;
    const known = this.outages.get(owner.subject) ?? { node: begun.node, firstAtMs: begun.atMs, times: 0, lastedMs: 0 };
    this.outages.set(owner.subject, { ...known, times: known.times + 1, lastedMs: known.lastedMs + lastedMs });
  }
}
