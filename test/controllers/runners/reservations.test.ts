import fc from "fast-check";
import { expect, test } from "vitest";
import { Reservations } from "../../../src/controllers/runners/run/reservations.js";

/** One entry for each reservation, every one of them visited on every batch. */
function naiveBatch(list, changes, maxReplicas, nowMs) {
  const kept = list
    .map((entry, index) => (index >= maxReplicas ? { ...entry, effectiveMs: nowMs } : entry))
    .filter(({ effectiveMs, durationMs }) => effectiveMs + durationMs > nowMs);
  for (const change of changes) {
    if (change === "release") kept.shift();
    else kept.push({ effectiveMs: nowMs, durationMs: change.reserveForMs });
  }
  return kept;
}

test("cohorts behave as a plain list of reservations", () => {
  const change = fc.constantFrom("release", { reserveForMs: 5 }, { reserveForMs: 5 }, { reserveForMs: 12 });
  const batch = fc.record({
    afterMs: fc.integer({ min: 1, max: 6 }),
    changes: fc.array(change),
    maxReplicas: fc.nat(6),
  });
  const property = fc.property(fc.array(batch, { maxLength: 20 }), (batches) => {
    const reservations = new Reservations();
    let list = [];
    let nowMs = 0;
    for (const { afterMs, changes, maxReplicas } of batches) {
      nowMs += afterMs;
      expect(reservations.liveAt(nowMs)).toBe(list.filter((each) => each.effectiveMs + each.durationMs > nowMs).length);
      reservations.applyBatch(changes, maxReplicas, nowMs);
      list = naiveBatch(list, changes, maxReplicas, nowMs);
      expect(reservations.effectiveMs).toBe(list.length > 0 ? Math.max(...list.map((each) => each.effectiveMs)) : null);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
