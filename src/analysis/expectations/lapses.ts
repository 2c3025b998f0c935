import type { Expectation } from "../../model/expectations.js";
import { lengthMs, type Span } from "../spans.js";

/** `holdsAt` is asked once for each instant, in order, and its answer stands until the next, or until `endMs`. */
export function findLapses(instantsMs: readonly number[], endMs: number, holdsAt: (timeMs: number) => boolean): Span[] {
  const lapses: Span[] = [];
  let open: Span | null = null;
  for (const timeMs of instantsMs) {
    const holds = holdsAt(timeMs);
    if (!holds && !open) {
      open = { fromMs: timeMs, toMs: endMs };
      lapses.push(open);
    } else if (holds && open) {
      open.toMs = timeMs;
      open = null;
    }
  }
  return lapses;
}

/** The first lapse that is too long, or that takes the total past what is allowed. */
export function firstForbiddenLapse(lapses: readonly Span[], except: Expectation["except"]): Span | undefined {
  if (!except) return lapses[0];
  let totalMs = 0;
  return lapses.find((lapse) => {
    totalMs += lengthMs(lapse);
    return lengthMs(lapse) > except.longestMs || totalMs > except.totalMs;
  });
}
