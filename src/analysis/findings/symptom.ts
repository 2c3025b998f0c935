import type { Blocker, ClusterDecision, GroupRefusal, Usage } from "../../model/cluster/decisions.js";
import type { Decision } from "../../model/decision.js";
import type { DecisionFor, MetricsDecision, PoolDecision, ScalingDecision } from "../../model/decision-kinds.js";
import type { HpaDecision } from "../../model/hpa/decisions.js";
import type { Run } from "../../model/run.js";
import type { PdbSpec } from "../../model/workloads.js";
import type { Span } from "../../wording/spans.js";
import type { FindingKind } from "./kinds.js";

export type Backoff = Extract<ClusterDecision, { action: "backoff" }>;

/** Node time that could have been saved. */
export interface NodeWaste {
  nodeMs: number;
  /** Null without a price. */
  money: number | null;
}

export interface KeptNodes extends NodeWaste {
  /** The one that was kept longest comes first. The rest of the facts are about it. */
  nodes: string[];
  group: string;
  keptMs: number;
  usage: Usage;
}

export interface PodWait {
  owner: string;
  /** How long any pod was waiting, and all pods' waits added up. For runner pods, only a bound on the first. */
  waitMs: number;
  podMs: number | null;
  unresolved: boolean;
}

export type ScaleUpStage = "hpa" | "autoscaler" | "room" | "nodeBoot" | "podStart";

interface Facts extends Record<FindingKind, object> {
  ClusterUnhealthy: { decision: DecisionFor<"ClusterUnhealthy"> };
  PodsFitNoGroup: PodWait & { refused: GroupRefusal[] };
  JobsFitNoPool: { decision: DecisionFor<"NoMatchingPool"> };
  JobsNotCounted: { decision: DecisionFor<"JobsNotCounted"> };
  PoolStuckAtZero: { decision: PoolDecision };
  RunnerAutoscalerFails: { decision: DecisionFor<"RunnerAutoscalingFailure"> };
  HpaCannotScale: { decision: HpaDecision };
  MetricUnreadable: { decision: MetricsDecision; degraded: boolean };
  BackoffGoesInCircles: { failures: Backoff[]; passedOver: string; owners: string[] };
  ScaleUpsFail: { first: Backoff; failures: number; owners: string[] };
  PinnedAtMaxSize: PodWait & { refused: GroupRefusal[] };
  PinnedAtClusterLimit: PodWait & {
    decision: DecisionFor<"ScaleUpLimitedByMaxNodesTotal" | "ScaleUpNoOptionsAvailable">;
  };
  PodsStayPending: PodWait & { decisions: Decision[] };
  PinnedAtMaxReplicas: { decision: ScalingDecision; followsReplicas: boolean; spans: Span[] };
  PinnedAtMaxRunners: { decision: PoolDecision };
  ReplicasResetUnderHpa: { from: number; to: number; recoveredAtMs: number | null; times: number };
  JobsLost: { decision: DecisionFor<"JobLost">; jobs: number };
  SlowScaleUp: { stagesMs: Record<ScaleUpStage, number> };
  JobsWaitLong: { decision: PoolDecision | null };
  Flapping: { swings: number; example: Swing };
  BudgetAllowsNoEviction: { rule: NonNullable<PdbSpec["rule"]>; id: string; pods: number; kept: KeptNodes | null };
  DrainsAbandoned: {
    drains: number;
    evicted: number;
    /** Of the last drain. */
    decision: DecisionFor<"ScaleDownFailed">;
    refusal: DecisionFor<"EvictionRefused"> | null;
  };
  NodeKeptByPod: KeptNodes & { blocker: Blocker };
  IdleRunnersKeepNodes: KeptNodes & { blocker: Blocker };
  DaemonSetsKeepNodes: KeptNodes;
  CooldownRestarted: NodeWaste & { node: string; dueAtMs: number; freedAtMs: number; scaleUps: GroupScaleUp[] };
  BrokenMetricBlocksScaleDown: { decision: MetricsDecision; wanted: number; podMs: number };
  MemoryNeverScalesIn: { decision: ScalingDecision; podMs: number };
  RolloutAddsReplicas: { decision: ScalingDecision; podMs: number };
}

export interface Swing {
  peak: number;
  trough: number;
  fellAtMs: number;
  roseAtMs: number;
}

export interface GroupScaleUp {
  group: string;
  atMs: number;
}

/** The facts behind one finding about one subject, before they are put into words. */
export type Symptom<Kind extends FindingKind = FindingKind> = {
  [Each in Kind]: {
    kind: Each;
    /** Symptoms of one kind are merged unless they differ in this, which stands for a different mend. */
    variant?: string;
    subject: string;
    atMs: number;
    /** How long it lasted in all. Of like symptoms, the longest speaks for the rest. */
    lastedMs: number;
  } & Facts[Each];
}[Kind];

/** Looks for a family of symptoms. It sees no routine decision, and keeps no more than it must. */
export interface Detector {
  records?(signal: string): boolean;
  /** Whose decisions it is told of. */
  hears: readonly Decision["controller"][];
  onDecision?(decision: Decision): void;
  finish(run: Run): Symptom[];
}
