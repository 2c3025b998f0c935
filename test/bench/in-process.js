// Prints the seconds that one scenario file takes with the fast scheduler and planner, and with the naive ones.
import assert from "node:assert/strict";
import { load } from "../../src/scenario/load.js";
import { resolve } from "../../src/scenario/resolve.js";
import { simulate } from "../../src/simulation/simulate.js";
import { naively } from "../reference/naive.js";

function timed(work) {
  const startMs = performance.now();
  const { summary } = work();
  return { summary, seconds: (performance.now() - startMs) / 1000 };
}

const { scenario } = resolve(await load(process.argv[2]));
const fast = timed(() => simulate(scenario));
const naive = timed(() => naively(() => simulate(scenario)));
assert.deepEqual(fast.summary, naive.summary);
console.log(JSON.stringify({ fast: fast.seconds, naive: naive.seconds }));
