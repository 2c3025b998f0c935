/** The first of those with the highest score. */
export function highest<Item>(items: Iterable<Item>, score: (item: Item) => number): Item | undefined {
  let best: Item | undefined;
  for (const item of items) if (best === undefined || score(item) > score(best)) best = item;
  return best;
}

export type NonEmpty<Item> = [Item, ...Item[]];

export function addTo<Key, Value>(map: Map<Key, Value[]>, key: Key, value: Value): void {
  const values = map.get(key);
  if (values) values.push(value);
  else map.set(key, [value]);
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The one value for everything that has the same JSON as `identity`. */
export function remembered<Value>(cache: Map<string, Value>, identity: unknown, make: () => Value): Value {
  const signature = JSON.stringify(identity);
  const value = cache.get(signature) ?? make();
  cache.set(signature, value);
  return value;
}

/** The nearest-rank percentile of values sorted from low to high; null over nothing. */
export function percentile(sorted: ArrayLike<number>, percent: number): number | null {
  return sorted[Math.max(0, Math.ceil((percent * sorted.length) / 100) - 1)] ?? null;
}

/** The value at a path of something parsed, of any shape. A null counts as absent. */
export function valueIn(value: unknown, ...path: string[]): unknown {
  return path.reduce(
    (found, key) => (isRecord(found) && Object.hasOwn(found, key) ? (found[key] ?? undefined) : undefined),
    value,
  );
}

export function groupedBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, NonEmpty<Item>> {
  const groups = new Map<Key, NonEmpty<Item>>();
  for (const item of items) addTo(groups, keyOf(item), item);
  return groups;
}
