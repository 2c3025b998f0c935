import { expect, test } from "vitest";
import { playPool, webhookTrigger } from "../../support/runner-pool.js";

function hooked(fields = {}, pool = {}) {
  const limits = { minReplicas: 0, maxReplicas: 10, scaleDownDelaySecondsAfterScaleOut: 0 };
  return { ...pool, autoscaler: { ...limits, scaleUpTriggers: webhookTrigger(), ...fields } };
}

test("each job reserves a runner from the next batch until the batch after it completes", async () => {
  const { changes, decisions } = await playPool(
    hooked(),
    [60, 62, 63].map((at) => ({ at, duration: 100 })),
  );
  expect(changes("desired")).toEqual({ 0: 0, 63: 2, 66: 3, 165: 1, 168: 0 });
  expect(decisions[0]).toMatchObject({ at: 63, reason: "CapacityReservations", message: "minReplicas 0 + 2 reserved" });
});

test("reservations come on top of the minimum", async () => {
  const { changes } = await playPool(hooked({ minReplicas: 2 }), [{ at: 10, duration: 100 }]);
  expect(changes("desired")).toEqual({ 0: 2, 13: 3, 112: 2 });
});

test("an expired reservation shows at the next pass, and its job's end then takes another's", async () => {
  const jobs = [
    { at: 0, duration: 297 },
    { at: 240, duration: 1000 },
  ];
  const { changes } = await playPool(hooked({ scaleUpTriggers: webhookTrigger("2m") }), jobs);
  expect(changes("desired")).toEqual({ 0: 0, 3: 1, 180: 0, 243: 1, 303: 0 });
});

test("reservations beyond the maximum start again with each batch", async () => {
  const pool = hooked({ maxReplicas: 1, scaleUpTriggers: webhookTrigger("2m") });
  const { summary } = await playPool(pool, [{ at: 0, count: 10, duration: 90 }]);
  expect(summary).toMatchObject({ jobsUnfinished: 0, waitMax: 3 + 9 * 90 });
});

test("an autoscaler with two triggers gets no events", async () => {
  const pool = hooked({ scaleUpTriggers: [...webhookTrigger(), ...webhookTrigger()] });
  expect((await playPool(pool, [{ at: 0, duration: 5 }])).changes("desired")).toEqual({ 0: 0 });
});

test("one autoscaler gets an event: the repository's before the organization's, whatever the labels' case", async () => {
  const runners = [{ name: "own", repository: "acme/app", ...hooked({}, { labels: ["big"] }) }];
  const jobs = [
    { at: 0, duration: "2h", repository: "acme/app", runsOn: ["BIG"] },
    { at: 30, duration: "2h", repository: "acme/docs", runsOn: ["big"] },
  ];
  const { changes } = await playPool(hooked({}, { organization: "acme", labels: ["big"] }), jobs, {
    runners,
    duration: "5m",
  });
  expect(changes("desired", "own")).toEqual({ 0: 0, 3: 1 });
  expect(changes("desired")).toEqual({ 0: 0, 33: 1 });
});

test("a gap is not filled for 10 minutes while a runner newer than the last reservation survives", async () => {
  // The delay keeps 3 wanted. The runner that exits at 103s is replaced; the one that exits at 203s must wait.
  const pool = hooked({ scaleDownDelaySecondsAfterScaleOut: 3000 });
  const { changes } = await playPool(
    pool,
    [100, 200, 2000].map((duration) => ({ at: 0, duration })),
    { duration: "30m" },
  );
  expect(changes("online")).toEqual({ 0: 0, 3: 3, 203: 2, 703: 3 });
});
