import type { Decision } from "../../model/decision.js";
import type { DecisionFor } from "../../model/decision-kinds.js";

/** The latest decision for each reason, so its size does not depend on the run's length. */
export class LastWords {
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
