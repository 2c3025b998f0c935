// Upstream: actions-runner-controller/controllers/actions.summerwind.net/horizontalrunnerautoscaler_controller.go
import { Phase, type Clock } from "../../../engine/clock.js";
import type { Recorder } from "../../../model/recorder.js";
import type { GitHubApi } from "../../../world/github/api.js";
import { CreationRetry, DEFAULT_RETRY_WAITS } from "../../../world/pods/creation-retry.js";
import type { UncountedJobs } from "../model/decisions.js";
import type { RunnerAutoscalerSpec, RunnerPoolSpec } from "../model/spec.js";
import { cachingAnswers } from "./answer-cache.js";
import { Pacer } from "./pacer.js";
import { PassReporter } from "./pass-reporter.js";
import type { RunnerDeployment } from "./pools/runner-deployment.js";
import { Reservations, type ReservationChange } from "./reservations.js";
import { nextStatus, type AutoscalerStatus, type Evaluation, type RunnerRules } from "./rules.js";
import { blindSpot } from "./uncounted-jobs.js";
import type { WebhookServer, WebhookTarget } from "./webhook-server.js";

/** What all of a run's HorizontalRunnerAutoscalers share. */
export interface RunnerController {
  clock: Clock;
  recorder: Recorder;
  rules: RunnerRules;
  webhooks: WebhookServer;
  syncPeriodMs: number;
  startEpochMs: number;
}

/** A HorizontalRunnerAutoscaler. It passes once a sync period and whenever its own object changes. */
export class RunnerAutoscaler implements WebhookTarget {
  readonly pool: RunnerPoolSpec;
  private status: AutoscalerStatus = { desiredReplicas: null, lastScaleOutMs: null, cache: null };
  private readonly reservations = new Reservations();
  private readonly pacer: Pacer;
  private readonly reporter: PassReporter;
  private readonly retry: CreationRetry;
  private answers: GitHubApi;
  private refreshedAtMs = 0;

  constructor(
    private readonly controller: RunnerController,
    private readonly target: RunnerDeployment,
    private readonly github: GitHubApi,
    public spec: RunnerAutoscalerSpec,
  ) {
    const { clock, recorder, syncPeriodMs, webhooks } = controller;
    this.pool = target.spec;
    this.answers = github;
    this.pacer = new Pacer(clock, () => this.pass());
    this.reporter = new PassReporter(clock, recorder, target);
    this.retry = new CreationRetry(clock, DEFAULT_RETRY_WAITS, () => this.pacer.wake());
    webhooks.register(this);
    // In an earlier phase than the pass, so that it merges with any other cause for one in the same instant.
    clock.every(syncPeriodMs, Phase.Completion, () => this.passAfresh());
  }

  setSpec(spec: RunnerAutoscalerSpec): void {
    this.spec = spec;
    this.passAfresh();
  }

  applyBatch(changes: readonly ReservationChange[]): void {
    this.reservations.applyBatch(changes, this.spec.maxReplicas ?? Infinity, this.controller.clock.nowMs);
    this.pacer.wake();
  }

  /** Other passes, after a webhook or the autoscaler's own status write, see GitHub's cached answers. */
  private passAfresh(): void {
    const { clock, rules } = this.controller;
    this.answers = cachingAnswers(this.github, clock, rules.answerLifeMs);
    this.refreshedAtMs = clock.nowMs;
    this.pacer.wake();
  }

  private pass(): void {
    const { nowMs } = this.controller.clock;
    const outcome = this.controller.rules.evaluate({
      pool: this.pool,
      spec: this.spec,
      status: this.status,
      nowMs,
      epochMs: this.controller.startEpochMs + nowMs,
      replicas: this.target.replicas,
      runners: this.target.runners.size,
      reserved: this.reservations.liveAt(nowMs),
      github: this.answers,
    });
    // The work queue brings a failed pass back, later each time.
    this.retry.tried(Number("message" in outcome));
    if ("message" in outcome) this.reporter.failed(outcome.message);
    else this.apply(outcome, nowMs);
  }

  private apply(evaluation: Evaluation, nowMs: number): void {
    const { desired } = evaluation;
    const { effectiveMs } = this.reservations;
    this.reporter.evaluated(evaluation, nowMs === this.refreshedAtMs, this.uncountedJobs());
    if (desired !== this.target.replicas) this.target.scaleTo(desired);
    if (effectiveMs !== null) this.target.noteReservation(effectiveMs);
    if (desired !== this.status.desiredReplicas) this.pacer.wake();
    this.status = nextStatus(this.status, evaluation, nowMs);
  }

  private uncountedJobs(): UncountedJobs[] {
    const uncounted = [];
    for (const [route, count] of this.target.account.queuedByRoute) {
      const spot = blindSpot(this, this.controller, route);
      if (spot) uncounted.push({ repository: route.repository, runsOn: route.runsOn, count, ...spot });
    }
    return uncounted;
  }
}
