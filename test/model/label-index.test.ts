import { expect, it } from "vitest";
import { randomStream } from "../../src/engine/random.js";
import { LabelIndex, SelectorIndex } from "../../src/model/label-index.js";
import { selects } from "../../src/model/labels.js";

it("finds what a look at every pair finds, in the same order", () => {
  const random = randomStream(1, "labels");
  const some = (items) => items.filter(() => random() < 0.5);
  const one = (items) => items[Math.floor(random() * items.length)];
  const labelSets = Array.from({ length: 200 }, () =>
    Object.fromEntries(some(["a", "b", "c"]).map((key) => [key, one(["x", "y", "z"])])),
  );
  const requirement = (key) => ({ key, operator: one(["In", "In", "NotIn", "Exists"]), values: some(["x", "y"]) });
  const selectors = [null, ...Array.from({ length: 200 }, () => some(["a", "b", "c"]).map(requirement))];
  const [byLabels, bySelector] = [new LabelIndex(), new SelectorIndex()];
  labelSets.forEach((labels, index) => byLabels.add(index, labels));
  selectors.forEach((selector, index) => bySelector.add(index, selector));
  for (const selector of selectors)
    expect(byLabels.selectedBy(selector)).toEqual(
      [...labelSets.keys()].filter((index) => selects(selector, labelSets[index])),
    );
  for (const labels of labelSets)
    expect(bySelector.selecting(labels)).toEqual(
      [...selectors.keys()].filter((index) => selects(selectors[index], labels)),
    );
});
