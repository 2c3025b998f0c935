import type { SignalValue } from "../engine/track.js";
import type { Decision, DecisionFor } from "../model/decision.js";
import type { NodeBlocker } from "../model/node-blockers.js";
import { poolOfNode, type Scenario } from "../model/scenario.js";
import type { Subject } from "../model/subject.js";

export interface Reading {
  value: SignalValue;
  sinceMs: number;
}

/** What the controllers had last said of one subject. */
export interface DecisionHistory {
  scenario: Scenario;
  subject: Subject;
  /** Decisions about it, decisions about others that name it, and the rest that bear on it. */
  about: LatestDecisions;
  mentioning: LatestDecisions;
  related: LatestDecisions;
  /** When it last grew or shrank, and why. */
  lastResize: Decision | null;
  /** For a node: the verdict of its autoscaler, and since when it has been the same. */
  verdict: { decision: Decision; sinceMs: number } | null;
  /** By reason, how long the verdicts before that one stood. */
  earlierVerdictsMs: Map<string, number>;
}

/** A clause for the answer, and notes on why no node takes a subject's pods. */
export interface PendingExplanation {
  clause: string;
  notes: Note[];
  decision: Decision | undefined;
}

export interface CountExplanation {
  /** A clause for the answer; null leaves that to the HPA. */
  why: string | null;
  notes: Note[];
}

/** One line under an answer. */
export interface Note {
  topic: string;
  text: string;
  /** The record that it rests on. */
  decision?: Decision;
}

/** One subject at one time. */
export interface SubjectHistory extends DecisionHistory {
  atMs: number;
  /** Its signals, by field. */
  signals: ReadonlyMap<string, Reading>;
  /** For a pool of machines: the signals of each of its nodes. */
  members: ReadonlyMap<string, Reading>[];
  /** Pods without a node, by their owner's subject. */
  pendingPods: ReadonlyMap<string, number>;
  /** The claims of its pending pods whose volumes are tied to zones. */
  pendingClaims: { name: string; zones: string[] }[];
  /** For a node: all that keeps it. */
  blockers: NodeBlocker[];
  /** The names of the nodes that exist. */
  nodes: string[];
  /** False for a name that a pool could give a node, but never does. */
  isInRun: boolean;
  /** Any controller's decision in its usual words. */
  describe(decision: Decision): string;
  explainCount(): CountExplanation | null;
  /** Null if none of its pods is pending. */
  explainPending(): PendingExplanation | null;
}

/** The latest decision for each reason, so its size does not depend on the run's length. */
export class LatestDecisions {
  /** A map keeps the order of insertion, so the newest is last. */
  private readonly byKey = new Map<string, Decision>();

  add(decision: Decision, key: string = decision.reason): void {
    this.byKey.delete(key);
    this.byKey.set(key, decision);
  }

  /** Oldest first. */
  all(): Decision[] {
    return [...this.byKey.values()];
  }

  latest<Reason extends Decision["reason"]>(...reasons: Reason[]): DecisionFor<Reason> | undefined {
    const wanted: readonly string[] = reasons;
    return this.all().findLast((decision): decision is DecisionFor<Reason> => wanted.includes(decision.reason));
  }
}

/** Whether the history is of a node, and `pool` is the subject of its pool. */
export function isPoolOfNode(pool: string, { scenario, subject }: DecisionHistory): boolean {
  return subject.scope === "nodes" && poolOfNode(scenario, subject.id)?.subject === pool;
}
