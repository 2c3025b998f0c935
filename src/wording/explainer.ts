import type { Decision } from "../model/decision.js";
import type { ScenarioEvent } from "../model/events.js";
import type { Summary } from "../model/run.js";
import type { Scenario } from "../model/scenario.js";
import type { Subject } from "../model/subject.js";
import type { WorkloadSpec } from "../model/workloads.js";
import type { Basis, Change } from "./changes.js";
import type { ChartSource, DraftSection, LaneState, WorkloadCharts } from "./charts.js";
import type { Explanation } from "./explanation.js";
import type { HeadlineFigure } from "./figures.js";
import type { CountExplanation, DecisionHistory, PendingExplanation, SubjectHistory } from "./history.js";
import type { Detector } from "./symptom.js";

/** How the report marks an event. A null subject marks every chart. */
export type EventMark = [kind: "change" | "fault", subject: string | null, label: string];

/** How a controller's decisions are put into words, explanations, findings and charts. */
export interface Explainer<Own extends Decision = Decision> {
  describe(decision: Own): string;
  /** Whether a decision about something else names the subject. */
  mentions?(decision: Own, subject: Subject): boolean;
  /** The key under which the subject's history keeps a decision about something else; null to leave it out. */
  relatedKey?(decision: Own, history: DecisionHistory): string | null;
  /** Null for a subject that is not its own. The first explainer with an answer gives it. */
  explain(history: SubjectHistory): Explanation | null;
  /** What it has to say of a workload's count, beside or in place of an HPA; null if it does not scale the workload. */
  explainCount?(history: SubjectHistory): CountExplanation | null;
  /** Why it adds no node for the subject's pods; null if it is not one that could. */
  explainPending?(history: SubjectHistory, pods: number): PendingExplanation | null;
  /** By the value of a node's `blockingReason` or `unremovable` signal, the node's state in a few words. */
  nodeStates?: Record<string, [LaneState, string]>;
  detectors: readonly ((scenario: Scenario) => Detector)[];
  /** The settings of its own that `advise` should try. */
  changes(basis: Basis): Change[];
  /** A section of its own in the report. */
  charts?(source: ChartSource): DraftSection;
  workloadCharts?(source: ChartSource, workload: WorkloadSpec): WorkloadCharts;
  /** The signals of workloads that its charts read. Those of its own scopes are all recorded. */
  chartedSignals?: RegExp;
  headline?(summary: Summary): HeadlineFigure[];
  /** Null for an event that is not its own. */
  markEvent?(event: ScenarioEvent): EventMark | null;
}
