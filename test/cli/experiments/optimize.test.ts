import { describe, expect, it } from "vitest";
import { folderWith } from "../../support/cli.js";
import { FIXED, jsonOf, NODES, RANDOM, REPLICAS, simulate, SPARES } from "./scenarios.js";

const inFolder = () => folderWith({ "fixed.yaml": FIXED, "random.yaml": RANDOM });

describe("simulate optimize", () => {
  it("finds the true best, past invalid combinations", async () => {
    const answer = await jsonOf(
      inFolder(),
      `optimize fixed.yaml --vary ${NODES}=1..6 --vary ${REPLICAS}=3..5 --minimize summary.cost`,
    );
    expect(answer).toMatchObject({
      version: 1,
      exhaustive: true,
      best: { values: { [NODES]: 2, [REPLICAS]: 4 }, summary: { cost: 2 }, objective: 2 },
      baseline: { objective: 4, passed: true },
      nearestMiss: null,
    });
    expect(answer.runs).toHaveLength(18);
  });

  it("ends with the saving and the flags that reproduce the winner", async () => {
    const { status, stdout } = await simulate(
      inFolder(),
      `optimize fixed.yaml --vary ${NODES}=1..4 --minimize cost --set`,
      "name=It's on",
    );
    expect(status).toBe(0);
    expect(stdout.split("\n").slice(-4)).toEqual([
      "It saves 2.00 (50%) in cost against the scenario as written.",
      "",
      String.raw`  --set 'name=It'\''s on' --set ${NODES}=2`,
      "",
    ]);
  });

  // The largest t3 has 8 cores and none has a GPU; an m6g is arm64.
  it.each([
    {
      requirement: { key: "karpenter.k8s.aws/instance-cpu", operator: "Gte", values: ["16"] },
      families: ["m5", "t3"],
      vary: "values.0=16,2",
      mark: "burstable",
    },
    {
      requirement: { key: "karpenter.k8s.aws/instance-gpu-name", operator: "Exists" },
      families: ["g4dn", "t3"],
      vary: "operator=Exists,DoesNotExist",
      mark: "burstable",
    },
    {
      requirement: { key: "beta.kubernetes.io/arch", operator: "In", values: ["amd64"] },
      families: ["m5", "m6g"],
      vary: "values.0=amd64,arm64",
      mark: "architecture",
    },
  ])("marks what a pool gains through $requirement.key", async ({ requirement, families, vary, mark }) => {
    const requirements = [
      requirement,
      { key: "karpenter.k8s.aws/instance-family", operator: "In", values: families },
      { key: "karpenter.sh/capacity-type", operator: "In", values: ["on-demand"] },
    ];
    const scenario = {
      duration: "10m",
      nodePools: [{ name: "p", template: { spec: { requirements } } }],
      workloads: [{ name: "web", requests: { cpu: 1 } }],
    };
    const command = `optimize s.yaml --vary nodePools.p.template.spec.requirements.0.${vary} --minimize cost`;
    expect((await jsonOf(folderWith({ "s.yaml": scenario }), command)).best.marks).toEqual([mark]);
  });

  it("finds how much traffic can be taken, and says when the range set the limit", async () => {
    const ask = async (range: string) =>
      (await simulate(inFolder(), `optimize fixed.yaml --vary series.rps.scale=${range} --maximize series.rps.scale`))
        .stdout;
    expect(await ask("1..2:0.25")).toContain("meets the expectations is 1.5. Its cost");
    expect(await ask("1..1.5:0.25")).toContain("meets the expectations is 1.5. That is the end of its range");
  });

  it("shows the nearest miss and what it failed, and exits with 1", async () => {
    const line = `optimize fixed.yaml --vary series.rps.scale=2 --vary duration=1h,10m,30m --minimize cost`;
    const { status, stdout } = await simulate(inFolder(), line);
    expect(status).toBe(1);
    expect(stdout).toMatch(
      /nearest miss is:\s+--set series.rps.scale=2 --set duration=10m\s+It failed:\s+✗ summary.workloads.web.secondsUnmet: wanted 0s; got 10m/,
    );
    expect(await jsonOf(inFolder(), line)).toMatchObject({ best: null, nearestMiss: { failures: [{ actual: 600 }] } });
  });

  it.each(["from: 0s", "by: 1h", "at: 1h"])("takes the smaller gap for the nearer miss (%s)", async (when) => {
    const line = `optimize fixed.yaml --vary ${REPLICAS}=2,6,4 --minimize ${REPLICAS}`;
    const promise = `expect=[{ ${when}, workloads.web.ready: { min: 7 } }]`;
    const { nearestMiss } = await jsonOf(inFolder(), line, "--set", promise);
    expect(nearestMiss.values).toEqual({ [REPLICAS]: 6 });
  });

  it("keeps to a budget, says that it has only searched, and does the same on two workers", async () => {
    const line = `optimize fixed.yaml --vary ${NODES}=1..5 --vary ${REPLICAS}=1..10 --minimize cost --budget 20`;
    const answer = await jsonOf(inFolder(), line);
    expect([answer.exhaustive, answer.runs.length]).toEqual([false, 20]);
    expect(await jsonOf(inFolder(), `${line} --workers 2`)).toEqual(answer);
    expect((await simulate(inFolder(), line)).stdout).toContain("This is the best found");
  });

  it("confirms the winner of a random scenario on fresh seeds", async () => {
    const { best, runs } = await jsonOf(
      inFolder(),
      `optimize random.yaml --vary ${SPARES}=0..6:2 --seeds 2 --minimize runners.ci.runnerHours`,
    );
    const own = runs.filter(({ values }) => values[SPARES] === best.values[SPARES]);
    expect(best.confirmedOn).toEqual([12, 13, 14, 15, 16]);
    expect(own.map(({ seed, passed }) => passed && seed)).toEqual([10, 11, 12, 13, 14, 15, 16]);
  });

  it("warns when nothing holds the answer back", async () => {
    const { stderr } = await simulate(
      inFolder(),
      `optimize fixed.yaml --vary ${NODES}=1,2 --minimize cost --set expect=null`,
    );
    expect(stderr).toContain("there is no expectation");
  });

  it.each([
    [`fixed.yaml --vary ${NODES}=1,2`, "--minimize or --maximize"],
    [`fixed.yaml --vary ${NODES}=1,2 --minimize cost --maximize cost`, "cannot be used with"],
    ["fixed.yaml --minimize cost", "--vary"],
    [`fixed.yaml --vary ${NODES}=1,2 --minimize nodeGroups.main.minSiz`, `Did you mean "${NODES}"?`],
    ["fixed.yaml --vary name=a,b --minimize name", "cannot be ranked"],
    [`fixed.yaml --vary ${NODES}=1,2 --minimize cost --budget 1000001`, "limit of 1000000"],
    [`random.yaml --vary ${SPARES}=1,5 --minimize cost`, "this figure is null"],
  ])("refuses %s", async (flags, message) => {
    expect(await simulate(inFolder(), `optimize ${flags}`)).toEqual({
      status: 2,
      stdout: "",
      stderr: expect.stringContaining(message),
    });
  });
});
