import type { Decision } from "../model/decision.js";

/** What was decided, without the numbers behind it or its wording. */
export type DecisionOutline = Pick<Decision, "atMs" | "subject" | "from" | "to"> & { action: string; reason: string };

/** The first instant at which two runs decide differently. */
export interface Divergence<Left, Right> {
  atMs: number;
  /** The decisions of that instant that only one of the runs made. One of the lists may be empty. */
  onlyLeft: Left[];
  onlyRight: Right[];
}

function keyOf({ atMs, subject, action, from, to, reason }: DecisionOutline): string {
  return JSON.stringify([atMs, subject, action, from, to, reason]);
}

/** The decisions that have no twin among `others`; each twin serves once. */
export function unmatched<Own extends DecisionOutline>(own: readonly Own[], others: readonly DecisionOutline[]): Own[] {
  const spare = new Map<string, number>();
  for (const key of others.map(keyOf)) spare.set(key, (spare.get(key) ?? 0) + 1);
  return own.filter((decision) => {
    const key = keyOf(decision);
    const twins = spare.get(key) ?? 0;
    spare.set(key, twins - 1);
    return twins <= 0;
  });
}

/** Both lists are in order of time. The order within an instant does not count. Null if they hold the same. */
export function firstDivergence<Left extends DecisionOutline, Right extends DecisionOutline>(
  left: readonly Left[],
  right: readonly Right[],
): Divergence<Left, Right> | null {
  const [onlyLeft, onlyRight] = [unmatched(left, right), unmatched(right, left)];
  const atMs = Math.min(onlyLeft[0]?.atMs ?? Infinity, onlyRight[0]?.atMs ?? Infinity);
  const isThen = (decision: DecisionOutline): boolean => decision.atMs === atMs;
  return atMs === Infinity ? null : { atMs, onlyLeft: onlyLeft.filter(isThen), onlyRight: onlyRight.filter(isThen) };
}
