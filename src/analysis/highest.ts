/** The first of those with the highest score. */
export function highest<Item>(items: Iterable<Item>, score: (item: Item) => number): Item | undefined {
  let best: Item | undefined;
  for (const item of items) if (best === undefined || score(item) > score(best)) best = item;
  return best;
}
