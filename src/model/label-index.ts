// Selectors and labels, matched from either side without a look at every pair.

import { addTo, highest } from "../engine/collections.js";
import { type Labels, type Selector, selects } from "./labels.js";

/** The labels that anything it matches must have, each as `key=value`. */
function requiredLabels(selector: Selector | null): string[] {
  return (selector ?? []).flatMap(({ key, operator, values }) =>
    operator === "In" && values.length === 1 ? `${key}=${values[0]}` : [],
  );
}

function labelTexts(labels: Labels): string[] {
  return Object.entries(labels).map(([key, value]) => `${key}=${value}`);
}

/** A pod's labels with its namespace as one more, so that an index can narrow by either. */
export function withNamespace({ namespace, labels }: { namespace: string; labels: Labels }): Labels {
  return { ...labels, "": namespace };
}

export function inNamespace(namespace: string, selector: Selector | null): Selector | null {
  return selector && [...selector, { key: "", operator: "In", values: [namespace] }];
}

/** Labelled items, found by a selector. */
export class LabelIndex<Item> {
  private readonly all: [Item, Labels][] = [];
  private readonly byLabel = new Map<string, [Item, Labels][]>();

  add(item: Item, labels: Labels): void {
    const entry: [Item, Labels] = [item, labels];
    this.all.push(entry);
    for (const text of labelTexts(labels)) addTo(this.byLabel, text, entry);
  }

  /** In the order in which they were added. */
  selectedBy(selector: Selector | null): Item[] {
    const lists = selector ? requiredLabels(selector).map((text) => this.byLabel.get(text) ?? []) : [[]];
    const fewest = highest(lists, ({ length }) => -length) ?? this.all;
    return fewest.filter(([, labels]) => selects(selector, labels)).map(([item]) => item);
  }
}

/** Items with selectors, found by labels. */
export class SelectorIndex<Item> {
  /** Each is filed under one label that it requires, the least used; or under "", if it requires none. */
  private readonly byLabel = new Map<string, { item: Item; selector: Selector; order: number }[]>();
  private size = 0;

  add(item: Item, selector: Selector | null): void {
    if (!selector) return;
    const text = highest(requiredLabels(selector), (each) => -(this.byLabel.get(each)?.length ?? 0)) ?? "";
    addTo(this.byLabel, text, { item, selector, order: this.size++ });
  }

  /** In the order in which they were added. */
  selecting(labels: Labels): Item[] {
    const found = ["", ...labelTexts(labels)].flatMap(
      (text) => this.byLabel.get(text)?.filter(({ selector }) => selects(selector, labels)) ?? [],
    );
    return found.sort((a, b) => a.order - b.order).map(({ item }) => item);
  }
}
