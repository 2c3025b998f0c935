import type { SignalListener } from "../engine/signal-recorder.js";
import type { Track } from "../engine/track.js";
import type { Decision } from "./decision.js";
import type { Labels } from "./labels.js";
import type { QUEUE_FIGURES } from "./metrics.js";
import type { NodeBlocker } from "./node-blockers.js";
import type { SUMMARY_FIGURES } from "./signals.js";

/** By scope, the names of its summary figures. A controller with a scope of its own adds it. */
export interface ScopeFigures {
  nodeGroups: keyof typeof SUMMARY_FIGURES.nodeGroups;
  workloads: keyof typeof SUMMARY_FIGURES.workloads;
  metrics: keyof typeof QUEUE_FIGURES;
}

type FigureNames = ScopeFigures & { [Scope in "cluster" | "observed"]: keyof (typeof SUMMARY_FIGURES)[Scope] };

export type Figures<Scope extends keyof FigureNames> = Record<FigureNames[Scope], number | null>;

export type FiguresByScope = { [Scope in keyof ScopeFigures]: Record<string, Figures<Scope>> };

export interface Summary extends Figures<"cluster">, FiguresByScope {
  /** By signal; present once a run has been held against its observations. */
  observed?: Record<string, Figures<"observed">>;
}

/** By id, the figures of a scope that is known only by its name. */
export function figuresIn(summary: Summary, scope: string): Record<string, Record<string, number | null>> {
  return new Map(Object.entries(summary)).get(scope) ?? {};
}

/** What one reader of a run wants kept. Recording more never changes a result. */
export interface RecordingPlan {
  /** Asked once for each signal, when it first exists. */
  records?(signal: string): boolean;
  /** In place of a track: who is to be told of the signal's values as they come. Asked once for each signal. */
  follows?(signal: string): SignalListener | undefined;
  /** Whether it also wants the routine decisions about a subject. */
  traces?(subject: string): boolean;
  /** Whether it wants all that keeps a node. Asked at the end, of each node's subject. */
  wantsBlockers?(subject: string): boolean;
  /** Whether it wants the cpu use of nodes of this instance type. */
  metersCpuOf?(instanceType: string): boolean;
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

/** The times that evictions left a workload with no ready pod. */
export interface DrainOutage {
  /** Of the last ready pod, the first time. */
  node: string;
  firstAtMs: number;
  times: number;
  lastedMs: number;
}

/** What the pods of one pool's nodes of one type used, by samples. */
export interface CpuMeter {
  /** The pool's subject, or that of a node in none. */
  subject: string;
  instanceType: string;
  firstAtMs: number;
  nodeMs: number;
  coreMs: number;
}

export interface NodeAtEnd {
  name: string;
  /** The subject of its pool. */
  pool: string | null;
  labels: Labels;
  /** For each of its pods, the owner's subject. */
  owners: readonly string[];
}

export interface Run {
  summary: Summary;
  /** The recorded signals. A node that never existed has none. */
  signals: ReadonlyMap<string, Track>;
  /** What the run noticed about its input; `path` is the place in the scenario. */
  warnings: readonly { path: string; message: string }[];
  /** By subject, all that keeps each node at the end, where a plan wanted it. */
  blockers: ReadonlyMap<string, NodeBlocker[]>;
  /** By subject, the pod that took longest to turn ready. */
  slowestStarts: ReadonlyMap<string, PodStart>;
  /** By subject. */
  drainOutages: ReadonlyMap<string, DrainOutage>;
  cpuMeters: readonly CpuMeter[];
  nodesAtEnd: readonly NodeAtEnd[];
}
