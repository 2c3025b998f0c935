import { ascendingOrder, NumberList, pick } from "../table/number-list.js";

/** NaN is a gap. */
export interface Points {
  timesMs: Float64Array;
  values: Float64Array;
}

export type Gaps = "hold" | "zero" | "outage";

/** Samples further apart than this many steps have some missing between them. */
const GAP_STEPS = 1.5;

/** Sorted by time, with only the last of each repeated time. */
export function inOrder({ timesMs, values }: Points): Points {
  const order = ascendingOrder(timesMs);
  const kept = order.filter((row, at) => timesMs[row] !== timesMs[order[at + 1] ?? -1]);
  return { timesMs: pick(timesMs, kept), values: pick(values, kept) };
}

export function concatenate(parts: readonly Points[]): Points {
  const join = (key: keyof Points): Float64Array => {
    const whole = new Float64Array(parts.reduce((length, part) => length + part[key].length, 0));
    parts.reduce((offset, part) => (whole.set(part[key], offset), offset + part[key].length), 0);
    return whole;
  };
  return { timesMs: join("timesMs"), values: join("values") };
}

/** The most common distance between sorted times, and the shortest of equally common ones; Infinity for one time. */
export function usualStepMs(timesMs: Float64Array): number {
  const steps = timesMs.subarray(1).map((timeMs, index) => timeMs - (timesMs[index] ?? 0));
  steps.sort();
  let best = { stepMs: Infinity, count: 0 };
  let count = 0;
  steps.forEach((stepMs, index) => {
    count = stepMs === steps[index - 1] ? count + 1 : 1;
    if (count > best.count) best = { stepMs, count };
  });
  // Where no distance is common, the times are uneven and the middle one is the usual.
  return best.count * 10 > steps.length ? best.stepMs : (steps[steps.length >> 1] ?? Infinity);
}

/**
 * The sum of sorted series at each time that any has. A series counts from each of its samples until its next is
 * due, so those that are scraped at different moments add up, and one that has ended adds nothing.
 */
export function sum(parts: readonly Points[]): Points {
  const [only] = parts;
  if (only && parts.length === 1) return only;
  const all = concatenate(parts).timesMs.sort();
  const timesMs = all.filter((timeMs, index) => timeMs !== all[index - 1]);
  const values = new Float64Array(timesMs.length).fill(NaN);
  const steps = parts.map((part) => usualStepMs(part.timesMs)).filter(Number.isFinite);
  const stepMs = Float64Array.from(steps).sort()[steps.length >> 1] ?? 1;
  for (const part of parts) {
    let at = firstAtOrAfter(timesMs, part.timesMs[0] ?? 0);
    part.timesMs.forEach((timeMs, index) => {
      const nextMs = part.timesMs[index + 1] ?? Infinity;
      const untilMs = nextMs - timeMs <= GAP_STEPS * stepMs ? nextMs : timeMs + stepMs;
      const value = part.values[index] ?? NaN;
      if (timesMs[at] !== timeMs) at = firstAtOrAfter(timesMs, timeMs);
      for (; (timesMs[at] ?? Infinity) < untilMs; at++)
        if (!Number.isNaN(value)) values[at] = (values[at] || 0) + value;
    });
  }
  return { timesMs, values };
}

export function firstAtOrAfter(sorted: Float64Array, wanted: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] ?? 0) < wanted) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Under `hold`, a gap takes the value before it. Under the others, rows that are missing make a gap too. */
export function fillGaps({ timesMs, values }: Points, gaps: Gaps): Points {
  if (gaps === "hold") {
    let held = values.find((value) => !Number.isNaN(value)) ?? NaN;
    return { timesMs, values: values.map((value) => (held = Number.isNaN(value) ? held : value)) };
  }
  const filler = gaps === "zero" ? 0 : NaN;
  const stepMs = usualStepMs(timesMs);
  const [filledTimes, filledValues] = [new NumberList(), new NumberList()];
  const add = (timeMs: number, value: number): void => {
    filledTimes.push(timeMs);
    filledValues.push(Number.isNaN(value) ? filler : value);
  };
  timesMs.forEach((timeMs, index) => {
    add(timeMs, values[index] ?? NaN);
    const nextMs = timesMs[index + 1] ?? timeMs;
    if (nextMs - timeMs <= GAP_STEPS * stepMs) return;
    add(timeMs + stepMs, NaN);
    // Marking the gap's end too keeps it flat under `between: linear`.
    if (nextMs - stepMs > timeMs + stepMs) add(nextMs - stepMs, NaN);
  });
  return { timesMs: filledTimes.toArray(), values: filledValues.toArray() };
}

/** How many of the times fall in each period. Periods start at multiples of their length; a run of empty ones is its two ends. */
export function countPer(eventsMs: Float64Array, periodMs: number): Points {
  const starts = eventsMs.map((timeMs) => Math.floor(timeMs / periodMs) * periodMs).sort();
  const [timesMs, values] = [new NumberList(), new NumberList()];
  const add = (timeMs: number, count: number): void => {
    timesMs.push(timeMs);
    values.push(count);
  };
  let first = 0;
  starts.forEach((startMs, index) => {
    const nextMs = starts[index + 1];
    if (nextMs === startMs) return;
    add(startMs, index + 1 - first);
    first = index + 1;
    if (nextMs !== undefined && nextMs > startMs + periodMs) add(startMs + periodMs, 0);
    if (nextMs !== undefined && nextMs > startMs + 2 * periodMs) add(nextMs - periodMs, 0);
  });
  return { timesMs: timesMs.toArray(), values: values.toArray() };
}
