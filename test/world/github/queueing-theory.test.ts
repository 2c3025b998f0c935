import { expect, test } from "vitest";
import { playPool } from "../../support/runner-pool.js";

const PER_HOUR = 30;
const NORMAL_P95 = 1.644854;

function logNormalMoments(median, p95) {
  const variance = (Math.log(p95 / median) / NORMAL_P95) ** 2;
  return [median * Math.exp(variance / 2), median ** 2 * Math.exp(2 * variance)];
}

// 144,000 jobs at a load of one half leave a standard error of about 1.5%.
test.each([
  ["constant", 60, [60, 60 ** 2]],
  ["log-normal", { median: 50, p95: 130 }, logNormalMoments(50, 130)],
])(
  "one persistent runner with %s durations waits as Pollaczek and Khinchine say",
  async (_, duration, [mean, meanSquare]) => {
    const perSecond = PER_HOUR / 3600;
    const expected = (perSecond * meanSquare) / (2 * (1 - perSecond * mean));
    const { summary } = await playPool({ ephemeral: false }, [{ perHour: PER_HOUR, duration }], {
      duration: "200d",
      seed: 1,
    });
    expect(Math.abs(summary.waitMean / expected - 1)).toBeLessThan(0.04);
    expect(1 - summary.idleHours / summary.runnerHours).toBeCloseTo(perSecond * mean, 2);
  },
);
