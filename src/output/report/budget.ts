/** What a page may hold. With names of ordinary length, all of it together is under 10 MB. */
export const BUDGET = {
  /** A cell is one time or one value of a chart, 4 to 5 bytes. */
  chartCells: 700_000,
  cellsPerChart: 60_000,
  subjectsPerSection: 500,
  logRows: 100_000,
  logBytes: 4_000_000,
  lanes: 5000,
  laneSteps: 40_000,
  spans: 1000,
  listItems: 200,
  tableRows: 500,
  sweepBytes: 6_000_000,
};

/** The highest cap on each of `sizes` that keeps their sum within `total`; Infinity when they all fit. */
export function fairShare(sizes: readonly number[], total: number): number {
  let left = total;
  for (const [index, size] of sizes.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (sizes.length - index));
    if (size > share) return share;
    left -= size;
  }
  return Infinity;
}

/** At most `count` items, evenly spaced from the first on. */
export function evenSample<Item>(items: readonly Item[], count: number): readonly Item[] {
  if (items.length <= count) return items;
  return items.filter((_, index) => (index * count) % items.length < count);
}
