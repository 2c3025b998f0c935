/** A binary heap whose top is the item that `compare` sorts first. */
export class Heap<Item> {
  private readonly items: Item[] = [];

  constructor(private readonly compare: (a: Item, b: Item) => number) {}

  peek(): Item | undefined {
    return this.items[0];
  }

  push(item: Item): void {
    const { items } = this;
    let index = items.length;
    while (index > 0) {
      const parentIndex = (index - 1) >> 1;
      const parent = items[parentIndex];
      if (parent === undefined || this.compare(parent, item) <= 0) break;
      items[index] = parent;
      index = parentIndex;
    }
    items[index] = item;
  }

  pop(): Item | undefined {
    const { items } = this;
    const top = items[0];
    const last = items.pop();
    if (last === undefined || items.length === 0) return top;
    let index = 0;
    for (let childIndex = 1; childIndex < items.length; childIndex = 2 * index + 1) {
      let child = items[childIndex];
      const sibling = childIndex + 1 < items.length ? items[childIndex + 1] : undefined;
      if (child !== undefined && sibling !== undefined && this.compare(sibling, child) < 0) {
        child = sibling;
        childIndex++;
      }
      if (child === undefined || this.compare(last, child) <= 0) break;
      items[index] = child;
      index = childIndex;
    }
    items[index] = last;
    return top;
  }
}
