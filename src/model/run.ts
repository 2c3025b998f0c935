import type { Track } from "../engine/track.js";
import type { Decision } from "./decision.js";
import type { SUMMARY_FIGURES } from "./signals.js";

export type Figures<Scope extends keyof typeof SUMMARY_FIGURES> = Record<
  keyof (typeof SUMMARY_FIGURES)[Scope],
  number | null
>;

export interface Summary extends Figures<"cluster"> {
  nodeGroups: Record<string, Figures<"nodeGroups">>;
  workloads: Record<string, Figures<"workloads">>;
  runners: Record<string, Figures<"runners">>;
  /** By signal; present once a run has been held against its observations. */
  observed?: Record<string, Figures<"observed">>;
}

/** What one reader of a run wants kept. Recording more never changes a result. */
export interface RecordingPlan {
  /** Asked once for each signal, when it first exists. */
  records?(signal: string): boolean;
  /** Whether it also wants the routine decisions about a subject. */
  traces?(subject: string): boolean;
  /** Called in order as decisions are made. */
  onDecision?(decision: Decision): void;
}

/** The steps of one pod's way from created to ready. */
export interface PodStart {
  createdAtMs: number;
  /** Both are null when the pod did not wait for a new node. */
  nodeRequestedAtMs: number | null;
  nodeReadyAtMs: number | null;
  boundAtMs: number;
  readyAtMs: number;
}

export interface Run {
  summary: Summary;
  /** The recorded signals. A node that never existed has none. */
  signals: ReadonlyMap<string, Track>;
  /** What the run noticed about its input; `path` is the place in the scenario. */
  warnings: readonly { path: string; message: string }[];
  /** By subject, the pod that took longest to turn ready. */
  slowestStarts: ReadonlyMap<string, PodStart>;
}
