import type { Expectation } from "../../model/expectations.js";
import { type Lapse, lengthMs } from "./result.js";

/** `holdsAt` is asked once for each instant, in order, and its answer stands until the next, or until `endMs`. */
export function findLapses(
  instantsMs: readonly number[],
  endMs: number,
  holdsAt: (timeMs: number) => boolean,
): Lapse[] {
  const lapses: Lapse[] = [];
  let open: Lapse | null = null;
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
export function firstForbiddenLapse(lapses: readonly Lapse[], except: Expectation["except"]): Lapse | undefined {
  if (!except) return lapses[0];
  let totalMs = 0;
  return lapses.find((lapse) => {
    totalMs += lengthMs(lapse);
    return lengthMs(lapse) > except.longestMs || totalMs > except.totalMs;
  });
}
