import { expect, it } from "vitest";
import { unpackLanes } from "../../../src/output/report/browser/node-lives.js";
import { BUDGET } from "../../../src/output/report/budget.js";
import { buildLanes } from "../../../src/output/report/lanes.js";

const MINUTE_MS = 60_000;

/** Signals are given as `{ minute: value }`. */
function livesOf(signals: Record<string, object>, minutes: number) {
  const tracks = Object.entries(signals).map(([name, points]) => [
    `nodes.${name}`,
    { timesMs: Object.keys(points).map((minute) => Number(minute) * MINUTE_MS), values: Object.values(points) },
  ]);
  const { lanes, notes } = buildLanes({ signals: new Map(tracks as never) } as never, minutes * MINUTE_MS);
  return { lives: unpackLanes(lanes, minutes * MINUTE_MS), notes };
}

it("tells a node's life, and the main reason that it stayed", () => {
  const { lives, notes } = livesOf(
    {
      "a.b.status": { 0: "absent", 1: "starting", 2: "ready", 70: "draining", 71: "absent" },
      "a.b.unneeded": { 0: false, 60: true, 71: false },
      "a.b.unremovable": { 0: null, 2: "NotUnderutilized", 40: "BlockedByPod", 60: "NotUnneededLongEnough" },
      "a.b.blockingReason": { 0: null, 40: "LocalStorageRequested", 60: null },
      "a.b.blockingPod": { 0: null, 40: "cache-1", 60: null },
      "never.status": { 0: "absent" },
    },
    90,
  );
  expect(lives).toMatchObject([
    { name: "a.b", story: "1m to 1h11m · kept by a pod with local storage (cache-1) for 20m from 40m" },
  ]);
  expect(lives[0]!.stages.map(({ state, fromMs }) => [state, fromMs / MINUTE_MS])).toEqual([
    ["starting", 1],
    ["used", 2],
    ["blocked", 40],
    ["unneeded", 60],
    ["draining", 70],
  ]);
  expect(notes).toEqual([]);
});

it("gives the lanes to the nodes that were kept, when there are too many, and says so", () => {
  const plain = Array.from({ length: BUDGET.lanes }, (_, index) => [`n${index}.status`, { 0: "ready" }]);
  const kept = { "kept.status": { 0: "ready" }, "kept.unremovable": { 0: "NoPlaceToMovePods" } };
  const { lives, notes } = livesOf({ ...Object.fromEntries(plain), ...kept }, 5);
  expect(lives).toHaveLength(BUDGET.lanes);
  expect(lives.at(-1)!.name).toBe("kept");
  expect(notes).toEqual([expect.stringContaining(`Of ${BUDGET.lanes + 1} nodes`)]);
});

it("keeps the two ends and the long stages of a lane with too many, and says so", () => {
  const last = BUDGET.laneSteps + 100;
  const flapping = Array.from({ length: last }, (_, minute) => [minute, minute % 2 ? null : "NotUnderutilized"]);
  const { lives, notes } = livesOf(
    {
      "a.status": { 0: "absent", 3: "ready", [last + 60]: "absent" },
      "a.unremovable": { ...Object.fromEntries(flapping), [last]: "NoPlaceToMovePods" },
    },
    last + 61,
  );
  const { stages } = lives[0]!;
  expect(stages.length).toBeLessThanOrEqual(BUDGET.laneSteps);
  expect(stages[0]!.fromMs).toBe(3 * MINUTE_MS);
  expect(stages.at(-1)).toMatchObject({ state: "blocked", fromMs: last * MINUTE_MS, toMs: (last + 60) * MINUTE_MS });
  expect(notes).toEqual([expect.stringContaining("longest stages")]);
});
