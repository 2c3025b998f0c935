import { expect, test } from "vitest";
import { readSeries } from "../../../src/model/series-reader.js";
import { attempt } from "../../support/scenario.js";

async function priced(group: object, rest: object = {}) {
  const { scenario, warnings, errors } = await attempt({
    duration: "1m",
    nodeGroups: [{ name: "g", maxSize: 3, instanceType: "m5.large", ...group }],
    ...rest,
  });
  expect(errors).toEqual([]);
  const prices = [...scenario!.nodeGroups, ...scenario!.nodes].map(({ pricePerHour }) =>
    readSeries(pricePerHour!, 0, { rounded: false }).valueAt(0),
  );
  return { prices, warnings, currency: scenario!.currency };
}

const SPOT = { capacityType: "spot" };

test.each([
  ["on demand", {}, {}, 0.096],
  ["a commitment", {}, { discount: 0.25 }, 0.072],
  ["spot, which a commitment does not lower", SPOT, { discount: 0.25, spotDiscount: 0.5 }, 0.048],
  ["a stated price, which no discount lowers", { pricePerHour: 2 }, { discount: 0.25 }, 2],
  ["Google's own spot price", { ...SPOT, instanceType: "e2-medium" }, {}, 0.020106],
  ["Azure, at AWS's median saving", { ...SPOT, instanceType: "Standard_D8s_v5" }, {}, 0.384 * 0.34],
  ["spot by its label", { labels: { "eks.amazonaws.com/capacityType": "SPOT" } }, { spotDiscount: 0.5 }, 0.048],
])("a group's price: %s", async (_, group, prices, wanted) => {
  expect((await priced(group, { prices })).prices[0]).toBeCloseTo(wanted, 9);
});

test("typical spot prices come with their date, and a scenario's own do not", async () => {
  expect((await priced(SPOT)).warnings).toEqual([expect.stringMatching(/typical, not current.*2025-06-28/)]);
  expect((await priced(SPOT, { prices: { spotDiscount: 0.6 } })).warnings).toEqual([]);
  expect((await priced({})).warnings).toEqual([]);
});

test("a node is priced by its label, unless its group states a capacity type", async () => {
  const rest = {
    prices: { spotDiscount: 0.5 },
    nodes: [{ name: "a", group: "g", labels: { "karpenter.sh/capacity-type": "spot" } }],
  };
  expect((await priced({}, rest)).prices).toEqual([0.096, 0.048]);
  expect((await priced({ capacityType: "on-demand" }, rest)).prices).toEqual([0.096, 0.096]);
});

test("only the catalogue's prices have a known currency", async () => {
  expect((await priced({})).currency).toBe("USD");
  expect((await priced({ pricePerHour: 1 })).currency).toBeNull();
});
