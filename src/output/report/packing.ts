/** Ascending times as the seconds from each to the next, the first from 0. */
export function toGaps(timesMs: readonly number[]): number[] {
  return timesMs.map((timeMs, index) => (timeMs - (timesMs[index - 1] ?? 0)) / 1000);
}

export function fromGaps(gapsSeconds: readonly number[]): number[] {
  let timeMs = 0;
  return gapsSeconds.map((gap) => (timeMs += Math.round(gap * 1000)));
}

/** Messages differ mostly in their numbers, so thousands of them share one template. */
export function splitMessage(message: string): { template: string; numbers: string } {
  return { template: message.replace(/\d+/g, "0"), numbers: message.match(/\d+/g)?.join(" ") ?? "" };
}

export function joinMessage(template: string, numbers: string): string {
  const fills = numbers.split(" ");
  return template.split("0").reduce((message, text, index) => `${message}${fills[index - 1] ?? ""}${text}`);
}

/** Gives each distinct item a place in `items`. */
export function interner<Item>(keyOf: (item: Item) => string): { items: Item[]; indexOf(item: Item): number } {
  const items: Item[] = [];
  const indexes = new Map<string, number>();
  return {
    items,
    indexOf(item) {
      const key = keyOf(item);
      const index = indexes.get(key) ?? items.push(item) - 1;
      indexes.set(key, index);
      return index;
    },
  };
}
