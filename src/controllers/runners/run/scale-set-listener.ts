// Upstream: actions-runner-controller/cmd/ghalistener/
import { Phase, type Clock } from "../../../engine/clock.js";
import { countAction } from "../../../model/decision-shape.js";
import type { Recorder, Topic } from "../../../model/recorder.js";
import type { ScaleSetSpec } from "../model/spec.js";
import { Pacer } from "./pacer.js";
import type { EphemeralRunnerSet } from "./pools/ephemeral-runner-set.js";

const LONG_POLL_MS = 50_000;

/** `minRunners` are spares on top of the jobs, not a floor. */
export function scaleSetTarget({ minRunners, maxRunners }: ScaleSetSpec, assignedJobs: number): number {
  return Math.min(minRunners + assignedJobs, maxRunners);
}

/** Works out a scale set's count at the start, on every message about a job, and after each silent long poll. */
export class ScaleSetListener {
  private readonly pacer: Pacer;
  /** Null until this listener's first patch. */
  private target: number | null = null;
  private jobStartedOrCompleted = false;
  private readonly topic: Topic;

  constructor(
    private readonly clock: Clock,
    recorder: Recorder,
    private readonly pool: EphemeralRunnerSet,
    private spec: ScaleSetSpec,
  ) {
    this.topic = recorder.topic(pool.subject);
    this.pacer = new Pacer(clock, () => this.pass());
    pool.account.watch((change) => {
      this.jobStartedOrCompleted ||= change !== "queued";
      this.pacer.wake();
    });
    this.endPoll();
  }

  /** Upstream replaces the listener when its limits change, and a new listener starts again at patch id 0. */
  setSpec(spec: ScaleSetSpec): void {
    if (spec.minRunners === this.spec.minRunners && spec.maxRunners === this.spec.maxRunners) return;
    this.spec = spec;
    this.target = null;
    this.pacer.wake();
  }

  private readonly endPoll = (): void => {
    const { nowMs } = this.clock;
    const silent = nowMs >= this.pacer.lastPassMs + LONG_POLL_MS;
    if (silent) this.pacer.wake();
    this.clock.at((silent ? nowMs : this.pacer.lastPassMs) + LONG_POLL_MS, Phase.Completion, this.endPoll);
  };

  private pass(): void {
    const target = scaleSetTarget(this.spec, this.pool.account.assignedJobs);
    const atRest = !this.jobStartedOrCompleted && target === this.target && target === this.spec.minRunners;
    this.report(target);
    this.pool.patch(target, atRest || this.target === null);
    this.target = target;
    this.jobStartedOrCompleted = false;
  }

  private report(to: number): void {
    const { subject, replicas: from, account } = this.pool;
    const { minRunners, maxRunners } = this.spec;
    const reason = minRunners + account.assignedJobs > maxRunners ? "MaxRunners" : "AssignedJobs";
    const isNewlyPinned = this.topic.enter(reason) && reason === "MaxRunners";
    this.topic.record(from !== to || isNewlyPinned, () => ({
      controller: "runners",
      subject,
      action: countAction(from, to),
      from,
      to,
      reason,
      details: { assignedJobs: account.assignedJobs, minRunners, maxRunners, pool: this.pool.state() },
    }));
  }
}
