import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { jsonOf } from "../../cli/experiments/scenarios.js";
import { ROOT } from "../../support/cli.js";

const GRID = [
  "traffic.yaml --set duration=30m --set series.rps.scale=2 --set workloads.web.hpa.maxReplicas=60",
  "--vary workloads.web.hpa.metrics.0.resource.target.averageUtilization=30..75:5",
  "--vary workloads.web.hpa.minReplicas=4..28:6",
  "--vary nodeGroups.general.instanceType=m6i.large,m6i.xlarge,c6i.large,c6i.xlarge",
].join(" ");

describe("a search of a simulated grid", () => {
  it("comes within 2% of the true best with a fifth of the runs", async () => {
    const folder = join(ROOT, "scenarios/guides");
    const { runs } = await jsonOf(folder, `sweep ${GRID}`);
    const costs = runs.filter(({ passed }) => passed).map(({ summary }) => summary.cost);
    const goal = 1.02 * Math.min(...costs);
    const { best } = await jsonOf(folder, `optimize ${GRID} --minimize cost --budget ${runs.length / 5}`);
    // Luck alone would not do.
    expect(costs.filter((cost) => cost <= goal).length).toBeLessThan(runs.length / 20);
    expect(best.summary.cost).toBeLessThanOrEqual(goal);
  });
});
