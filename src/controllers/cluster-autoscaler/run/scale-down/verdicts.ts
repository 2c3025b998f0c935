import type { UnremovableVerdict } from "../../model/decisions.js";
import type { TrackedNode } from "../tracked.js";

/** What one stage of the planner makes of its nodes: those that go on to the next, and why each of the others stays. */
export interface Verdicts<Passed> {
  passed: Passed[];
  kept: { tracked: TrackedNode; verdict: UnremovableVerdict | null }[];
}

/** Passes the removals of which `whyKept` says null. */
export function judge<Each extends { tracked: TrackedNode }>(
  removals: readonly Each[],
  whyKept: (removal: Each) => UnremovableVerdict | null,
): Verdicts<Each> {
  const verdicts: Verdicts<Each> = { passed: [], kept: [] };
  for (const removal of removals) {
    const verdict = whyKept(removal);
    if (verdict) verdicts.kept.push({ tracked: removal.tracked, verdict });
    else verdicts.passed.push(removal);
  }
  return verdicts;
}
