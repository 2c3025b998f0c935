export interface QueuePlace<Item> {
  readonly item: Item;
  ahead: QueuePlace<Item> | null;
  behind: QueuePlace<Item> | null;
}

/** Items in the order in which they joined. Unlike a Set, it finds either end at once however many have left. */
export class LinkedQueue<Item> {
  length = 0;
  front: QueuePlace<Item> | null = null;
  back: QueuePlace<Item> | null = null;

  join(item: Item): QueuePlace<Item> {
    const place = { item, ahead: this.back, behind: null };
    if (this.back) this.back.behind = place;
    else this.front = place;
    this.back = place;
    this.length++;
    return place;
  }

  /** Returns null, to be stored where the place was kept. Given that, it does nothing. */
  leave(place: QueuePlace<Item> | null): null {
    if (!place) return null;
    const { ahead, behind } = place;
    if (ahead) ahead.behind = behind;
    else this.front = behind;
    if (behind) behind.ahead = ahead;
    else this.back = ahead;
    this.length--;
    return null;
  }

  /** The current item may leave during the walk. */
  *[Symbol.iterator](): Generator<Item> {
    for (let place = this.front; place; place = place.behind) yield place.item;
  }
}
