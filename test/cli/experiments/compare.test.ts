import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { folderWith } from "../../support/cli.js";
import { FIXED, jsonOf, NODES, RANDOM, simulate } from "./scenarios.js";

/** At 1m the HPA wants 4 pods: 2 cores at 500m each. */
const SCALING = {
  duration: "3m",
  workloads: [
    {
      name: "web",
      replicas: 2,
      requests: { cpu: 1 },
      hpa: {
        maxReplicas: 10,
        metrics: [
          { type: "Resource", resource: { name: "cpu", target: { type: "Utilization", averageUtilization: 50 } } },
        ],
      },
    },
  ],
  metrics: [{ workload: "web", name: "cpu", total: { "0s": 1, "1m": 2 } }],
};

const inFolder = () =>
  folderWith({
    "fixed.yaml": FIXED,
    "long.yaml": { ...FIXED, duration: "2h" },
    "random.yaml": RANDOM,
    "scaling.yaml": SCALING,
  });

describe("simulate compare", () => {
  it("sets one file against itself with --set, and exits with 0 though one fails", async () => {
    const { status, stdout } = await simulate(inFolder(), `compare fixed.yaml --set ${NODES}=1`);
    expect(status).toBe(0);
    expect(stdout).toMatch(/^cost +4.00 +1.00 +-3.00 \(-75%\)$/m);
    expect(stdout).toContain("summary.workloads.web.secondsUnmet: 0s\n  A  ✓ 0s\n  B  ✗ 1h\n");
  });

  it("applies --set to all of several files, and sets each against the first", async () => {
    const line = `compare fixed.yaml long.yaml fixed.yaml --set ${NODES}=3`;
    const { values, differences } = (await jsonOf(inFolder(), line)).figures["summary.cost"];
    expect(values.map(({ mean }) => mean)).toEqual([3, 6, 3]);
    expect(differences.map(({ amount }) => amount)).toEqual([3, 0]);
    expect((await simulate(inFolder(), line)).stdout).toMatch(
      /different lengths of time: 1h, 2h, 1h[^]*A and C make the same decisions/,
    );
  });

  it("finds the first decision at which the runs part", async () => {
    const line = "compare scaling.yaml --set workloads.web.hpa.maxReplicas=3";
    const { runs } = await jsonOf(inFolder(), line);
    expect(runs[1].divergence).toMatchObject({
      at: 60,
      baseline: [{ from: 2, to: 4 }],
      decisions: [{ from: 2, to: 3 }],
    });
    expect((await simulate(inFolder(), line)).stdout).toMatch(
      /differently at 1m:\n {2}A {2}workloads.web scale-up 2 → 4.*\n {2}B .* 2 → 3/,
    );
  });

  it("gives the figures that a sweep gives on the same seeds, and calls a small difference inside the spread", async () => {
    const line = "compare random.yaml --set runners.ci.startupTime=41s --seeds 3";
    const { figures } = await jsonOf(inFolder(), line);
    const { combinations } = await jsonOf(
      inFolder(),
      "sweep random.yaml --vary runners.ci.startupTime=40s,41s --seeds 3",
    );
    const name = "summary.runners.ci.runnerHours";
    expect(figures[name].values).toEqual(combinations.map((row) => row.figures[name]));
    expect((await simulate(inFolder(), line)).stdout).toMatch(/^runners.ci.runnerHours .*±.*inside the spread/m);
  });

  it("prints Markdown in which names stay text", async () => {
    const { stdout } = await simulate(
      inFolder(),
      `compare fixed.yaml -o markdown --set ${NODES}=2 --set`,
      'expect.0.name="<img> | @all"',
    );
    expect(stdout).toContain(
      "| figure | A | B | difference |\n| --- | --: | --: | --- |\n| cost | 4.00 | 2.00 | -2.00 (-50%) |",
    );
    expect(stdout).toContain(String.raw`- \<img\> \| \@all`);
  });

  it("gives a warning that both sides share once", async () => {
    const folder = folderWith({ "s.yaml": { ...SCALING, events: [{ at: "1h", rollout: { workload: "web" } }] } });
    const { stderr } = await simulate(folder, "compare s.yaml --set workloads.web.hpa.maxReplicas=3");
    expect(stderr.match(/this event never happens/g)).toHaveLength(1);
  });

  it("writes a report with both runs", async () => {
    const folder = inFolder();
    await simulate(folder, "compare fixed.yaml long.yaml --report both.html");
    expect(readFileSync(join(folder, "both.html"), "utf8")).toMatch(/A: fixed.yaml[^]*B: long.yaml/);
  });

  it.each([
    ["fixed.yaml", "nothing to compare with"],
    ["fixed.yaml none.yaml", "none.yaml"],
    [`fixed.yaml --set ${NODES}=9`, "maxSize"],
  ])("refuses %s", async (flags, message) => {
    expect(await simulate(inFolder(), `compare ${flags}`)).toEqual({
      status: 2,
      stdout: "",
      stderr: expect.stringContaining(message),
    });
  });
});
