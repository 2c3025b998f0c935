import { setImmediate } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { inOrder } from "../../src/experiments/pool.js";

async function collect(results) {
  const inputs = [];
  for await (const [input] of results) inputs.push(input);
  return inputs;
}

async function turns(count: number) {
  for (let turn = 0; turn < count; turn++) await setImmediate();
}

describe("tasks in order", () => {
  it("reports in the order given, whichever ends first", async () => {
    expect(await collect(inOrder([9, 1, 5, 0, 3], turns, 3))).toEqual([9, 1, 5, 0, 3]);
  });

  it("takes no more inputs than it looks ahead, even from an endless list", async () => {
    let taken = 0;
    function* endless() {
      for (;;) yield taken++;
    }
    for await (const [input] of inOrder(endless(), () => turns(1), 4)) {
      expect(taken - input).toBe(4);
      if (input === 50) break;
    }
  });

  it("gives what has finished when it is aborted, also behind a task that never ends", async () => {
    const controller = new AbortController();
    const perform = (input: number) => (input === 1 ? new Promise(() => undefined) : Promise.resolve());
    const results = collect(inOrder([0, 1, 2, 3, 4, 5, 6], perform, 3, controller.signal));
    await turns(2);
    controller.abort();
    expect(await results).toEqual([0, 2, 3]);
  });

  it("passes on a task's error", async () => {
    const perform = (input: number) => Promise.reject(new Error(`task ${input}`));
    await expect(collect(inOrder([0, 1], perform, 2))).rejects.toThrow("task 0");
  });
});
