import type { Figures } from "../../model/run.js";

export type WaitFigures = Pick<Figures<"metrics">, "waitMean" | "waitP50" | "waitP95" | "waitMax">;

/** Buckets are this wide up to 128s. From there on, each doubling of the wait has 256, so none spans more than 0.4%. */
const FINEST_MS = 250;
const BITS_PER_DOUBLING = 8;

function bucketOf(waitMs: number): number {
  const units = Math.floor(waitMs / FINEST_MS);
  const shift = Math.max(0, 31 - Math.clz32(units) - BITS_PER_DOUBLING);
  return (shift << BITS_PER_DOUBLING) + (units >> shift);
}

function startMsOf(bucket: number): number {
  const shift = Math.max(0, (bucket >> BITS_PER_DOUBLING) - 1);
  return (bucket - (shift << BITS_PER_DOUBLING)) * (1 << shift) * FINEST_MS;
}

/** The cells of one bucket: the amount put there, its shortest and longest wait, and two for ranges that cross it. */
const AMOUNT = 0;
const SHORTEST = 1;
const LONGEST = 2;
const DENSITY_STEP = 3;
const RANGES_STEP = 4;
const CELLS = 5;

function put(cells: Float64Array, bucket: number, amount: number, fromMs: number, toMs: number): void {
  if (amount === 0) return;
  const at = bucket * CELLS;
  if (cells[at + AMOUNT] === 0 || fromMs < cells[at + SHORTEST]!) cells[at + SHORTEST] = fromMs;
  if (toMs > cells[at + LONGEST]!) cells[at + LONGEST] = toMs;
  cells[at + AMOUNT]! += amount;
}

/**
 * How long messages waited, in memory that depends only on the longest wait. The mean and the maximum are exact. A
 * percentile is exact if its bucket holds one wait or an even spread, and is otherwise off by less than the bucket.
 */
export class WaitHistogram {
  private total = 0;
  private totalWaitMs = 0;
  private longestMs = 0;
  /** Those that did not wait at all, which are often most. */
  private immediate = 0;
  private cells = new Float64Array(0);
  /** What is being added. As arguments, these fractions would be allocated for each call. */
  private amount = 0;
  private fromMs = 0;
  private toMs = 0;

  /** Adds an amount whose waits are spread evenly between the two times. */
  add(amount: number, oneWaitMs: number, otherWaitMs = oneWaitMs): void {
    this.amount = amount;
    this.fromMs = Math.max(0, Math.min(oneWaitMs, otherWaitMs));
    this.toMs = Math.max(0, oneWaitMs, otherWaitMs);
    if (amount > 0) this.count();
  }

  figures(): WaitFigures {
    const seconds = (waitMs: number): number | null => (this.total > 0 ? Math.round(waitMs) / 1000 : null);
    return {
      waitMean: seconds(this.totalWaitMs / this.total),
      waitP50: seconds(this.percentileMs(50)),
      waitP95: seconds(this.percentileMs(95)),
      waitMax: seconds(this.longestMs),
    };
  }

  private count(): void {
    const { amount, fromMs, toMs } = this;
    this.total += amount;
    this.totalWaitMs += (amount * (fromMs + toMs)) / 2;
    this.longestMs = Math.max(this.longestMs, toMs);
    if (toMs === 0) this.immediate += amount;
    else this.spread();
  }

  private spread(): void {
    const { amount, fromMs, toMs } = this;
    const first = bucketOf(fromMs);
    const last = bucketOf(toMs);
    if (this.cells.length <= last * CELLS) this.grow(last + 1);
    const { cells } = this;
    if (first === last) return put(cells, first, amount, fromMs, toMs);
    const density = amount / (toMs - fromMs);
    const innerFromMs = startMsOf(first + 1);
    const innerToMs = startMsOf(last);
    put(cells, first, density * (innerFromMs - fromMs), fromMs, innerFromMs);
    put(cells, last, density * (toMs - innerToMs), innerToMs, toMs);
    if (last === first + 1) return;
    // The buckets between are filled when they are read, so a wide range costs no more than a narrow one.
    cells[(first + 1) * CELLS + DENSITY_STEP]! += density;
    cells[(first + 1) * CELLS + RANGES_STEP]!++;
    cells[last * CELLS + DENSITY_STEP]! -= density;
    cells[last * CELLS + RANGES_STEP]!--;
  }

  private percentileMs(percent: number): number {
    // The slack keeps rounding from carrying a rank that ends one bucket into the next.
    let rank = ((this.total * percent) / 100) * (1 - 1e-12) - this.immediate;
    if (rank <= 0) return 0;
    let [density, ranges] = [0, 0];
    for (let bucket = 0; bucket * CELLS < this.cells.length; bucket++) {
      ranges += this.cell(bucket, RANGES_STEP);
      density = ranges > 0 ? density + this.cell(bucket, DENSITY_STEP) : 0;
      const fromMs = ranges > 0 ? startMsOf(bucket) : this.cell(bucket, SHORTEST);
      const toMs = ranges > 0 ? startMsOf(bucket + 1) : this.cell(bucket, LONGEST);
      const amount = this.cell(bucket, AMOUNT) + density * (toMs - fromMs);
      if (rank <= amount) return fromMs + ((toMs - fromMs) * rank) / amount;
      rank -= amount;
    }
    return this.longestMs;
  }

  private cell(bucket: number, field: number): number {
    return this.cells[bucket * CELLS + field] ?? 0;
  }

  private grow(buckets: number): void {
    const cells = new Float64Array(Math.ceil(buckets * 1.25) * CELLS);
    cells.set(this.cells);
    this.cells = cells;
  }
}
