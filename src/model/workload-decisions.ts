import type { DecisionOf } from "./decision-shape.js";
import type { OwnerPods } from "./world-decisions.js";

export const WORKLOAD_REASONS = {
  JobStarted: "A CronJob started a Job",
  JobSkipped: "A CronJob's scheduled time passed for good without a Job",
  JobHeld: "A CronJob's run is due, and waits for an unfinished Job or for the CronJob to be resumed",
  JobCompleted: "All of a Job's work is done",
  JobBackOff: "A Job lost a pod, and waits before it makes another",
  BackoffLimitExceeded: "A Job failed because it lost more pods than its `backoffLimit`",
  DeadlineExceeded: "A Job failed at its `activeDeadlineSeconds`",
  PodFailurePolicy: "A Job failed because its `podFailurePolicy` says so of a disrupted pod",
  Suspended: "A `set` event suspended a Job or a CronJob",
  Resumed: "A `set` event resumed a Job or a CronJob",
  QuotaExceeded: "A ResourceQuota has no room for a new pod",
  QuotaNeedsAmount: "A ResourceQuota names a request or a limit that a container of a new pod does not state",
  OutsideLimitRange: "A new pod's requests or limits are outside a LimitRange",
} as const;

export const DRAIN_EVENT_REASONS = {
  NodeCordoned: "A `drain` event cordoned the node",
  DrainEvicted: "A `drain` event evicted pods",
  DrainHeldByBudget: "A disruption budget refuses evictions of a `drain` event, which tries again every 5s",
  DrainLeavesPods: "A `drain` event gives up pods that are under two budgets",
  DrainRefused: "A `drain` event evicts nothing from a node with a pod that has no controller",
  NodeDrained: "The pods that a `drain` event evicted are gone",
  NodeUncordoned: "A `drain` event ended",
} as const;

/** Amounts of cpu are in cores. */
export type AdmissionRefusal =
  | {
      reason: "QuotaExceeded";
      details: { quota: string; key: string; resource: string; requested: number; used: number; hard: number };
    }
  | { reason: "QuotaNeedsAmount"; details: { quota: string; key: string; container: string } }
  | { reason: "OutsideLimitRange"; details: LimitRangeBreach };

export interface LimitRangeBreach {
  limitRange: string;
  /** Null where the range is about the whole pod. */
  container: string | null;
  resource: string;
  /** The field of the range that is broken. `default` is a request above the limit that it gave. */
  rule: "min" | "max" | "default" | "maxLimitRequestRatio";
  bound: number;
  /** Null when the amount that the rule needs is not stated. */
  amount: number | null;
}

type Refused<Each = AdmissionRefusal> = Each extends AdmissionRefusal
  ? DecisionOf<"workload", "refuse", Each["reason"], Each["details"]>
  : never;

export type JobFailure = "BackoffLimitExceeded" | "DeadlineExceeded" | "PodFailurePolicy";

/** Why a CronJob's run cannot start. */
export type CronHold = "Forbid" | "suspend";

type OfJob<Action extends string, Reason extends keyof typeof WORKLOAD_REASONS, Details> = DecisionOf<
  "workload",
  Action,
  Reason,
  Details
>;

type OfDrain<Action extends string, Reason extends keyof typeof DRAIN_EVENT_REASONS, Details> = DecisionOf<
  "event",
  Action,
  Reason,
  Details
>;

export type WorkloadDecision =
  | Refused
  | OfJob<"start-job", "JobStarted", { job: string; pods: number; scheduledAtMs: number; replaces: string | null }>
  | OfJob<"skip-job", "JobSkipped", { scheduledAtMs: number; hold: CronHold; startingDeadlineMs: number | null }>
  | OfJob<"hold-job", "JobHeld", { hold: CronHold; job: string | null }>
  | OfJob<"end-job", "JobCompleted", { job: string; succeeded: number; tookMs: number }>
  | OfJob<"back-off", "JobBackOff", { job: string; failures: number; backoffLimit: number; waitMs: number }>
  | OfJob<
      "fail-job",
      JobFailure,
      { job: string; succeeded: number; failures: number; backoffLimit: number; ranMs: number }
    >
  | OfJob<"suspend", "Suspended", { pods: number }>
  | OfJob<"resume", "Resumed", { pods: number }>;

export type DrainDecision =
  | OfDrain<"cordon", "NodeCordoned", { position: number; nodes: number; untilMs: number | null }>
  | OfDrain<"evict", "DrainEvicted", { pods: OwnerPods[] }>
  | OfDrain<"wait", "DrainHeldByBudget", { pods: OwnerPods[]; budgets: string[] }>
  | OfDrain<"none", "DrainLeavesPods", { pods: OwnerPods[]; budgets: string[] }>
  | OfDrain<"none", "DrainRefused", { pod: string }>
  | OfDrain<"drained", "NodeDrained", { tookMs: number }>
  | OfDrain<"uncordon", "NodeUncordoned", { wasDrained: boolean }>;
