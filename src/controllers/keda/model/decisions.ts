import type { CountAction, DecisionOf } from "../../../model/decision-shape.js";
import type { FallbackSpec, ScaledJobSpec } from "./spec.js";

export const KEDA_REASONS = {
  Activated: "A poll found the ScaledObject active, and woke its workload",
  Deactivated: "No poll found it active for a whole cooldown, so its workload goes to zero or to the idle count",
  BelowMinimum: "A poll found the workload below minReplicaCount",
  PausedReplicas: "The paused-replicas annotation set the count",
  FallbackStarted: "A trigger failed more often in a row than failureThreshold",
  FallbackEnded: "No trigger is past failureThreshold any more",
  JobsCreated: "A poll of a ScaledJob created jobs",
  JobsDeleted: "A change to a ScaledJob's spec deleted its jobs",
  Polled: "A poll changed nothing. Shown only for a traced workload",
};

/** What a poll got from a trigger, or from the formula over all of them. */
export interface TriggerReport {
  name: string;
  /** Null when it failed. */
  value: number | null;
  target: number;
  activation: number;
  active: boolean;
  /** The value is made up. */
  fallback: boolean;
}

export interface ObjectPoll {
  triggers: TriggerReport[];
  formula: TriggerReport | null;
  forced: boolean;
  active: boolean;
  /** Null while no poll has been active. */
  lastActiveAtMs: number | null;
  cooldownMs: number;
  /** Why a poll that could have resized did not. */
  heldBy: "error" | "cooldown" | "pausedScaleIn" | "pausedScaleOut" | null;
}

export interface JobPoll {
  triggers: TriggerReport[];
  strategy: ScaledJobSpec["strategy"];
  queueLength: number;
  /** The jobs that the triggers ask for. */
  wanted: number;
  unfinished: number;
  pending: number;
  minReplicas: number;
  room: number;
  /** What the custom strategy takes off. */
  deduction: number;
}

interface Noticed {
  /** For a workload at zero, how long a trigger had been active when the poll came. */
  noticedAfterMs: number;
}

type Of<Reason extends keyof typeof KEDA_REASONS, Details, Action extends string = CountAction> = DecisionOf<
  "keda",
  Action,
  Reason,
  Details
>;

export type KedaDecision =
  | Of<"Activated", ObjectPoll & Noticed>
  | Of<"Deactivated", ObjectPoll>
  | Of<"BelowMinimum" | "PausedReplicas", Record<string, never>>
  | Of<"FallbackStarted", FallbackSpec & { trigger: string }, "fallback">
  | Of<"FallbackEnded", { lastedMs: number }, "recover">
  | Of<"JobsCreated", JobPoll & Noticed>
  | Of<"JobsDeleted", Record<string, never>>
  | Of<"Polled", ObjectPoll | JobPoll>;
