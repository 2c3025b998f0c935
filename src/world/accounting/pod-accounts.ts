import { percentile } from "../../engine/collections.js";
import { Gauge } from "../../engine/gauge.js";
import type { SignalSource } from "../../engine/signal-recorder.js";
import type { Figures, PodStart } from "../../model/run.js";
import type { Pod, PodChange, PodOwner } from "../../state/pod.js";
import type { PendingReports } from "../scheduler/pending-reports.js";
import type { Workload } from "../workloads/workload.js";
import type { AccountContext } from "./node-accounts.js";

type PodFigures = Omit<Figures<"workloads">, "secondsUnmet" | "unmetFraction">;

interface WorkloadAccount {
  id: string;
  replicas: Gauge;
  running: Gauge;
  maxReplicas: number;
  atMax: Gauge;
  scaleUps: number;
  scaleDowns: number;
  evictions: number;
  /** How long its pods waited for a node, in milliseconds. */
  waitsMs: number[];
  source: SignalSource;
  reasonSource: SignalSource;
}

function progressSignals({ spec: { kind }, progress }: Workload): Record<string, () => number> {
  const ofJob = { succeeded: () => progress.succeeded, failedRuns: () => progress.failedRuns };
  if (kind === "CronJob") return { ...ofJob, runs: () => progress.runs };
  return kind === "Job" ? ofJob : {};
}

/** The signals and summary figures of workloads and their pods. */
export class PodAccounts {
  /** By subject. */
  readonly slowestStarts = new Map<string, PodStart>();
  private readonly pending: Gauge;
  private evictions = 0;
  private readonly accounts = new Map<PodOwner, WorkloadAccount>();
  /** The same by the id of a pod's shape, which is quicker. */
  private readonly accountsByShape: (WorkloadAccount | undefined)[] = [];
  private readonly source: SignalSource;

  constructor(
    private readonly context: AccountContext,
    workloads: Iterable<Workload>,
    private readonly reports: PendingReports,
  ) {
    const { clock, cluster, signals, measureFromMs } = context;
    this.pending = new Gauge(clock, measureFromMs);
    this.source = signals.offer("cluster", { pendingPods: () => cluster.pendingPods.length });
    for (const workload of workloads) this.open(workload);
    cluster.onPodChange((pod, change) => this.podChanged(pod, change));
    if (![...this.accounts.values()].some(({ reasonSource }) => reasonSource.recorded)) return;
    reports.onPass(() => this.touchPendingReasons());
  }

  /** Call once the workloads have their first counts. */
  start(): void {
    for (const [{ replicas }, account] of this.accounts) account.replicas.set(replicas);
  }

  /** For the workload's autoscaler to call, once the run has started. */
  setMaxReplicas(workload: Workload, maxReplicas: number): void {
    const account = this.accounts.get(workload);
    if (!account) return;
    account.maxReplicas = maxReplicas;
    account.atMax.set(Number(workload.replicas >= maxReplicas));
  }

  clusterFigures(): Pick<Figures<"cluster">, "pendingPodMinutes" | "evictions"> {
    return { pendingPodMinutes: this.pending.seconds() / 60, evictions: this.evictions };
  }

  /** Call once, at the end: pods that are still pending count with their wait so far. */
  finish(): { id: string; figures: PodFigures }[] {
    for (const pod of this.context.cluster.pendingPods) this.countWait(pod);
    return [...this.accounts.values()].map((account) => ({ id: account.id, figures: figuresOf(account) }));
  }

  private get measuring(): boolean {
    return this.context.clock.nowMs >= this.context.measureFromMs;
  }

  private open(workload: Workload): void {
    const { clock, signals, measureFromMs } = this.context;
    const account: WorkloadAccount = {
      id: workload.spec.id,
      replicas: new Gauge(clock, measureFromMs),
      running: new Gauge(clock, measureFromMs),
      maxReplicas: Infinity,
      atMax: new Gauge(clock, measureFromMs),
      scaleUps: 0,
      scaleDowns: 0,
      evictions: 0,
      waitsMs: [],
      source: signals.offer(workload.subject, {
        replicas: () => workload.replicas,
        ready: () => workload.readyPods,
        pending: () => workload.pendingPods,
        refused: () => workload.gate.refused,
        ...progressSignals(workload),
      }),
      reasonSource: signals.offer(workload.subject, { pendingReason: () => this.reports.messageFor(workload) }),
    };
    this.accounts.set(workload, account);
    workload.onStatusChange(() => account.source.touch());
    workload.onScale((from, to) => {
      account.replicas.set(to);
      if (Math.max(from, to) >= account.maxReplicas) account.atMax.set(Number(to >= account.maxReplicas));
      account.source.touch();
      if (!this.measuring) return;
      if (to > from) account.scaleUps++;
      else account.scaleDowns++;
    });
  }

  private touchPendingReasons(): void {
    for (const owner of this.reports.waitingOwners()) this.accounts.get(owner)?.reasonSource.touch();
  }

  private accountOf({ shape, owner }: Pod): WorkloadAccount | undefined {
    return (this.accountsByShape[shape.id] ??= this.accounts.get(owner));
  }

  private podChanged(pod: Pod, change: PodChange): void {
    const account = this.accountOf(pod);
    account?.source.touch();
    const wasBound = pod.boundAtMs !== null;
    if (change === "created" || change === "bound" || (change === "terminating" && !wasBound)) {
      this.pending.set(this.context.cluster.pendingPods.length);
      this.source.touch();
      account?.reasonSource.touch();
      if (change !== "created") this.countWait(pod);
    }
    if (change === "bound") account?.running.add(1);
    else if (change === "gone" && wasBound) account?.running.add(-1);
    else if (change === "ready") this.noteStart(pod);
    else if (change === "terminating" && pod.deletionCause === "evicted" && this.measuring) {
      if (account) account.evictions++;
      if (!pod.shape.daemon) this.evictions++;
    }
  }

  private countWait(pod: Pod): void {
    if (pod.createdAtMs < this.context.measureFromMs) return;
    this.accountOf(pod)?.waitsMs.push(this.context.clock.nowMs - pod.createdAtMs);
  }

  private noteStart({ owner, node, createdAtMs, boundAtMs, readyChangedAtMs: readyAtMs }: Pod): void {
    // A pod that turns ready at any other time is coming back with its node.
    if (boundAtMs === null || readyAtMs !== boundAtMs + owner.startupMs) return;
    if (createdAtMs < this.context.measureFromMs) return;
    const slowest = this.slowestStarts.get(owner.subject);
    if (readyAtMs - createdAtMs <= (slowest ? slowest.readyAtMs - slowest.createdAtMs : 0)) return;
    const awaited = node && node.requestedAtMs !== null && node.conditionSinceMs > createdAtMs ? node : null;
    const nodeRequestedAtMs = awaited?.requestedAtMs ?? null;
    const nodeReadyAtMs = awaited && Math.min(boundAtMs, awaited.conditionSinceMs);
    this.slowestStarts.set(owner.subject, { createdAtMs, nodeRequestedAtMs, nodeReadyAtMs, boundAtMs, readyAtMs });
  }
}

function figuresOf({
  replicas,
  running,
  atMax,
  scaleUps,
  scaleDowns,
  evictions,
  waitsMs,
}: WorkloadAccount): PodFigures {
  const waitMs = percentile(Float64Array.from(waitsMs).sort(), 95);
  const pendingP95 = waitMs === null ? null : waitMs / 1000;
  return {
    peakReplicas: replicas.peak(),
    podHours: running.hours(),
    scaleUps,
    scaleDowns,
    secondsAtMax: atMax.seconds(),
    pendingP95,
    evictions,
  };
}
