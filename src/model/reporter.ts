import type { Clock } from "../engine/clock.js";
import type { Decision, DecisionLog } from "./decision.js";

type Optional = "from" | "to" | "routine";

/** A decision as its maker states it: without the time, and without the fields that it has no use for. */
export type Draft<Full extends Decision = Decision> = Full extends Decision
  ? Omit<Full, "atMs" | Optional> & Partial<Pick<Full, Optional>>
  : never;

export interface Reporter {
  report(draft: Draft): void;
  traces(subject: string): boolean;
}

export function reporterFor(clock: Clock, log: DecisionLog): Reporter {
  return {
    report: (draft) => log.record({ atMs: clock.nowMs, from: null, to: null, routine: false, ...draft }),
    traces: (subject) => log.traces(subject),
  };
}
