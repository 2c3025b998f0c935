import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { sumTracks } from "../../../src/wording/tracks.js";
import { trackValueAt } from "../../../src/engine/track.js";
import { thinChart } from "../../../src/output/report/charts/thin.js";
import { fromGaps } from "../../../src/output/report/packing.js";

const every15s = (values) => ({ timesMs: values.map((_, index) => index * 15_000), values });
const chartOf = (...tracks) => ({
  title: "",
  unit: "count" as const,
  about: [],
  lines: tracks.map((track) => ({ label: "", tone: 0, style: "line" as const, track })),
});
const drawn = (chart, line = 0) => ({ timesMs: fromGaps(chart.gapsSeconds), values: chart.lines[line].values });

describe("thinning a chart", () => {
  it("keeps a chart whole while it fits, and says so when it does not", () => {
    const track = every15s(Array.from({ length: 100 }, (_, index) => index));
    const whole = thinChart(chartOf(track), 200);
    expect(drawn(whole)).toEqual(track);
    expect(whole.thinnedToMs).toBeNull();
    expect(thinChart(chartOf(track), 199).thinnedToMs).toBeGreaterThan(0);
  });

  it("keeps a spike, a dip and a gap of one sample in a day", () => {
    const values: (number | null)[] = Array.from({ length: 5760 }, (_, index) => 50 + (index % 7));
    [values[1234], values[3000], values[4321]] = [900, null, 1];
    const track = drawn(thinChart(chartOf(every15s(values)), 200));
    expect([1234, 3000, 4321].map((index) => trackValueAt(track, index * 15_000))).toEqual([900, null, 1]);
  });

  it("does not stretch a last spike over the calm that follows", () => {
    const busy = every15s([...Array.from({ length: 999 }, (_, index) => index % 2), 80, 3]);
    const track = drawn(thinChart(chartOf(busy), 60));
    expect(track.values.slice(-2)).toEqual([80, 3]);
  });

  it("fits its room, keeps every line's extremes, and shows only values that were true together", () => {
    const column = fc.array(fc.nat(999), { minLength: 50, maxLength: 600, size: "max" });
    const property = fc.property(fc.array(column, { minLength: 1, maxLength: 3 }), (columns) => {
      const tracks = columns.map(every15s);
      const chart = thinChart(chartOf(...tracks), 160);
      expect(chart.gapsSeconds.length * (tracks.length + 1)).toBeLessThanOrEqual(160);
      tracks.forEach((track, line) => {
        const { timesMs, values } = drawn(chart, line);
        expect(values).toEqual(timesMs.map((timeMs) => trackValueAt(track, timeMs)));
        expect(values).toContain(Math.max(...track.values));
        expect(values).toContain(Math.min(...track.values));
      });
    });
    fc.assert(property, { seed: 1, numRuns: 50 });
  });
});

it("sums tracks that change at different times, and returns to exactly zero", () => {
  const first = { timesMs: [0, 10, 30], values: [0.1, null, 0] };
  const second = { timesMs: [0, 20], values: [0.2, 0] };
  expect(sumTracks([first, second])).toEqual({ timesMs: [0, 10, 20], values: [0.3, 0.2, 0] });
});
