// Work is counted, not timed: what grows faster than the job shows at any size.
import { afterEach, expect, test, vi } from "vitest";
import * as selectors from "../../src/model/labels.js";
import { simulate } from "../../src/simulation/simulate.js";
import { Placement } from "../../src/state/placement/placement.js";
import { Tally } from "../../src/state/placement/topology.js";
import { distinct, rollouts } from "../bench/scenarios.js";
import { scenarioFrom } from "../support/scenario.js";

afterEach(() => vi.restoreAllMocks());

async function calls(owner, method, input) {
  const scenario = await scenarioFrom(input);
  const spy = vi.spyOn(owner, method);
  simulate(scenario);
  const { length } = spy.mock.calls;
  spy.mockRestore();
  expect(length).toBeGreaterThan(0);
  return length;
}

test("four times the workloads, each with a budget and rules of its own, match about four times the selectors", async () => {
  const [few, many] = [
    await calls(selectors, "selects", distinct(50)),
    await calls(selectors, "selects", distinct(200)),
  ];
  expect(many / few).toBeLessThan(5);
});

test("more rollouts make no more shapes of pod, and each counts its pods in no more tallies", async () => {
  const [short, long] = [rollouts("1d"), rollouts("3d")];
  expect(await calls(Placement.prototype, "newShape", long)).toBe(await calls(Placement.prototype, "newShape", short));
  expect((await calls(Tally.prototype, "count", long)) / (await calls(Tally.prototype, "count", short))).toBeLessThan(
    3.5,
  );
});
