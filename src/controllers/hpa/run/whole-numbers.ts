/** Upstream sums in 64-bit integers. A double is as exact and much faster, until memory in thousandths passes 2^53. */
export type Whole = number | bigint;

/** `sum + each × count`. None may be negative. */
export function addTimes(sum: Whole, each: Whole, count: number): Whole {
  if (typeof sum === "number" && typeof each === "number") {
    const result = sum + each * count;
    if (result <= Number.MAX_SAFE_INTEGER) return result;
  }
  return BigInt(sum) + BigInt(each) * BigInt(count);
}

/** Rounds down. */
export function divide(dividend: Whole, divisor: Whole): number {
  if (typeof dividend === "number" && typeof divisor === "number") return Math.floor(dividend / divisor);
  return Number(BigInt(dividend) / BigInt(divisor));
}
