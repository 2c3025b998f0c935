/**
 * The highest value that a step function takes within `reachMs` either side of a time, skipping NaN.
 * Times must be asked in ascending order; all of them together then take linear time.
 */
export function slidingMaximum(
  timesMs: readonly number[],
  values: readonly number[],
  reachMs: number,
): (timeMs: number) => number {
  // Steps that may yet be the highest, oldest and highest first.
  const candidates: { value: number; endMs: number }[] = [];
  let oldest = 0;
  let next = 0;
  return (timeMs) => {
    for (; (timesMs[next] ?? Infinity) <= timeMs + reachMs; next++) {
      const value = values[next] ?? NaN;
      while (candidates.length > oldest && (candidates.at(-1)?.value ?? NaN) <= value) candidates.pop();
      if (!Number.isNaN(value)) candidates.push({ value, endMs: timesMs[next + 1] ?? Infinity });
    }
    while ((candidates[oldest]?.endMs ?? Infinity) <= timeMs - reachMs) oldest++;
    return candidates[oldest]?.value ?? NaN;
  };
}
