import { addTo } from "../engine/collections.js";
import { type Labels, type Selector, selects } from "./labels.js";

/** Labelled items, found by a selector without a look at each. */
export class LabelIndex<Item> {
  private readonly all: Item[] = [];
  private readonly byLabel = new Map<string, Item[]>();

  constructor(
    items: Iterable<Item>,
    private readonly labelsOf: (item: Item) => Labels,
  ) {
    for (const item of items) this.add(item);
  }

  add(item: Item): void {
    this.all.push(item);
    for (const [key, value] of Object.entries(this.labelsOf(item))) addTo(this.byLabel, `${key}=${value}`, item);
  }

  /** In the order in which they were added. */
  selectedBy(selector: Selector | null): Item[] {
    let fewest = this.all;
    for (const { key, operator, values } of selector ?? []) {
      if (operator !== "In" || values.length !== 1) continue;
      const having = this.byLabel.get(`${key}=${values[0]}`) ?? [];
      if (having.length < fewest.length) fewest = having;
    }
    return fewest.filter((item) => selects(selector, this.labelsOf(item)));
  }
}
