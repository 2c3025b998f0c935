import { distance } from "./spread.js";

/** Lower is better in both. */
export interface TradeOff {
  cost: number;
  service: number;
}

/** The items that no other beats on one figure without losing on the other. Equal items are on it together. */
export function frontOf<Item extends TradeOff>(items: readonly Item[]): Item[] {
  const front: Item[] = [];
  for (const item of items.toSorted((a, b) => distance(b.cost, a.cost) || distance(b.service, a.service))) {
    const last = front.at(-1);
    const change = last ? distance(last.service, item.service) : -1;
    if (change < 0 || (change === 0 && last && distance(last.cost, item.cost) === 0)) front.push(item);
  }
  return front;
}
