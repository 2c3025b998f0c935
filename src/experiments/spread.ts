/** A figure over several seeds. */
export interface Estimate {
  mean: number;
  /** The sample standard deviation; null with one seed. */
  spread: number | null;
}

export interface Difference {
  amount: number;
  /** No larger than the wider of the two spreads, so that another seed could well show the same. */
  insideSpread: boolean;
}

/** Null if any seed has no value: a mean over the others would not be the one that was asked for. */
export function estimate(samples: readonly (number | null)[]): Estimate | null {
  const values = samples.filter((sample) => sample !== null);
  const [first] = values;
  if (first === undefined || values.length < samples.length) return null;
  // Summing distances from the first keeps the mean of equal values exact.
  const mean = first + values.reduce((sum, value) => sum + (value - first), 0) / values.length;
  const squares = values.reduce((sum, value) => sum + (value - mean) ** 2, 0);
  return { mean, spread: values.length > 1 ? Math.sqrt(squares / (values.length - 1)) : null };
}

/** Sums taken in another order differ in their last digits, which is no difference. */
export function distance(from: number, to: number): number {
  return Math.abs(to - from) <= 1e-11 * Math.max(Math.abs(from), Math.abs(to)) ? 0 : to - from;
}

export function difference(from: Estimate, to: Estimate): Difference {
  const amount = distance(from.mean, to.mean);
  return { amount, insideSpread: amount !== 0 && Math.abs(amount) <= Math.max(from.spread ?? 0, to.spread ?? 0) };
}
