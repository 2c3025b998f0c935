import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { describe, expect, it } from "vitest";
import { BIN, folderWith } from "../../support/cli.js";
import { FIXED, jsonOf, NODES, RANDOM, REPLICAS, simulate, SPARES } from "./scenarios.js";

const inFolder = (files = {}) => folderWith({ "fixed.yaml": FIXED, "random.yaml": RANDOM, ...files });

describe("simulate sweep", () => {
  it("runs every combination in a fixed order, and exits with 0 though some fail", async () => {
    const { status, stdout } = await simulate(
      inFolder(),
      `sweep fixed.yaml --vary ${NODES}=1..3 --vary ${REPLICAS}=3,4 -o json`,
    );
    const rows = JSON.parse(stdout).runs.map(({ values, passed, summary }) => [
      values[NODES],
      values[REPLICAS],
      summary.cost,
      passed,
    ]);
    expect(status).toBe(0);
    expect(rows).toEqual([
      [1, 3, 1, false],
      [1, 4, 1, false],
      [2, 3, 2, false],
      [2, 4, 2, true],
      [3, 3, 3, false],
      [3, 4, 3, true],
    ]);
  });

  it("ends with flags that give the cheapest row, its own --set included", async () => {
    const { stdout } = await simulate(inFolder(), `sweep fixed.yaml --set duration=2h --vary ${NODES}=2,3`);
    expect(stdout).toContain(`is 4.00:\n\n  --set duration=2h --set ${NODES}=2\n`);
  });

  it("gives in each row the single run with those --set flags", async () => {
    const folder = inFolder();
    const { runs } = await jsonOf(folder, `sweep random.yaml --vary ${SPARES}=0,3 --seeds 2 --set duration=20m`);
    expect(runs.map(({ seed }) => seed)).toEqual([10, 11, 10, 11]);
    for (const { values, seed, summary, passed } of runs) {
      const single = `run random.yaml --set duration=20m --set ${SPARES}=${values[SPARES]} --set seed=${seed}`;
      expect(await jsonOf(folder, single)).toMatchObject({ summary, passed });
    }
  });

  it("faces every variant with the same jobs, and gives mean and spread", async () => {
    const { runs, combinations } = await jsonOf(
      inFolder(),
      `sweep random.yaml --vary ${SPARES}=0,3 --seeds 2 --show runners.ci.jobs`,
    );
    const [first, second, ...rest] = runs.map(({ summary }) => summary.runners.ci.jobs);
    const { mean, spread } = combinations[0].figures["summary.runners.ci.jobs"];
    expect(first).not.toBe(second);
    expect(rest).toEqual([first, second]);
    expect(mean).toBe((first + second) / 2);
    expect(spread).toBeCloseTo(Math.abs(first - second) / Math.SQRT2);
  });

  it("marks the front, the passes and the invalid rows", async () => {
    const { stdout } = await simulate(inFolder(), `sweep fixed.yaml --vary ${NODES}=6,1..3`);
    const rows = stdout
      .split("\n")
      .filter((line) => /^\d {2}/.test(line))
      .map((line) => line.split(/ {2,}/));
    expect(rows).toEqual([
      ["6", "-", "-", "-", expect.stringMatching(/^invalid: .*maxSize/)],
      ["1", "1.00", "1h", "1", "◆", "✗ secondsUnmet"],
      ["2", "2.00", "0s", "2", "◆", "✓ met"],
      ["3", "3.00", "0s", "3", "✓ met"],
    ]);
    expect(stdout).toContain(
      `2 of 4 meet the expectations. The lowest cost that does is 2.00:\n\n  --set ${NODES}=2\n`,
    );
  });

  it("prints CSV whose columns hold even when the first row is invalid", async () => {
    const { stdout } = await simulate(inFolder(), `sweep fixed.yaml --vary ${NODES}=6,2 --vary name==1+1 -o csv`);
    expect(parse(stdout, { columns: true })).toMatchObject([
      { [NODES]: "6", passed: "false", "summary.cost": "", error: expect.stringContaining("maxSize") },
      { [NODES]: "2", name: "'=1+1", passed: "true", "summary.cost": "2", error: "" },
    ]);
  });

  it("reads the files that varied values name", async () => {
    const folder = inFolder({ "low.csv": "time,value\n0,1\n3600,1\n", "high.csv": "time,value\n0,9\n3600,9\n" });
    const { runs } = await jsonOf(folder, "sweep fixed.yaml --vary series.rps.file=low.csv,high.csv");
    expect(runs.map(({ passed, error }) => error ?? passed)).toEqual([true, false]);
  });

  it("takes a scenario that only the varied values make valid", async () => {
    const { runs } = await jsonOf(inFolder(), `sweep fixed.yaml --set ${NODES}=9 --vary nodeGroups.main.maxSize=8,9`);
    expect(runs.map(({ passed }) => passed)).toEqual([false, true]);
  });

  it("says so when a random scenario has had one seed", async () => {
    const folder = inFolder();
    const notes = async (line: string) => (await simulate(folder, line)).stdout.includes("add --seeds");
    expect(await notes(`sweep random.yaml --vary ${SPARES}=1`)).toBe(true);
    expect(await notes(`sweep fixed.yaml --vary ${NODES}=1 --set series.rps.noise=0.1`)).toBe(true);
    expect(await notes(`sweep fixed.yaml --vary ${NODES}=1`)).toBe(false);
  });

  it.each(["table", "markdown"])("keeps names as text in a %s", async (format) => {
    const name = String.raw`name="<b>|\e[31m\n::error::x"`;
    const { stdout } = await simulate(inFolder(), `sweep fixed.yaml -o ${format} --vary`, name);
    expect(stdout).not.toContain("\u001b");
    expect(stdout).not.toMatch(/^\s*::/m);
    if (format === "markdown") expect(stdout).toContain(String.raw`| "\<b\>\|`);
  });

  it("writes a report", async () => {
    const folder = inFolder();
    await simulate(folder, `sweep fixed.yaml --vary ${NODES}=1,2,6 --report out/sweep.html`);
    expect(readFileSync(join(folder, "out/sweep.html"), "utf8")).toContain(NODES);
  });

  it.each([
    ["--vary nodeGroups.main.minSzie=1,2", '"minSize"'],
    ["--vary nodeGroups.mian.minSize=1,2", '"main"'],
    ["--vary clusterAutoscaler.scan-intervall=10s,20s", "scan-interval"],
    [`--vary ${NODES}=6,7`, "no combination"],
    [`--vary ${NODES}=1,2 --set duration=soon`, "duration"],
    ["--vary extends=fixed.yaml,random.yaml", "cannot be varied"],
    [
      `--vary ${NODES}=1..1000 --vary ${REPLICAS}=1..500 --seeds 3`,
      "1500000 runs (1000 × 500 × 3 seeds), and the limit is 1000000",
    ],
    [`--vary ${NODES}=1,2 --cost cots`, 'Did you mean "cost"?'],
    [`--vary ${NODES}=1,2 --show podHours`, 'Did you mean "workloads.web.podHours"?'],
    [`--vary ${NODES}=1,2 --shard 2/2`, "from 0 to N-1"],
    [`--vary ${NODES}=1,2 --workers 0`, "1 or more"],
    [`--vary ${NODES}=1,2 --report .`, "it is a folder"],
    ["--seeds 1", "nothing to sweep"],
  ])("refuses %s before any run", async (flags, message) => {
    expect(await simulate(inFolder(), `sweep fixed.yaml -o json ${flags}`)).toEqual({
      status: 2,
      stdout: "",
      stderr: expect.stringContaining(message),
    });
  });

  it.each(["1", "2"])("prints what has finished on Ctrl-C, with %s workers", async (workers) => {
    const args = [BIN, "sweep", "random.yaml", "--seeds", "1000000", "--workers", workers, "-o", "json"];
    const child = spawn(process.execPath, args, { cwd: inFolder() });
    let stdout = "";
    child.stdout.on("data", (chunk) => (stdout += chunk)).once("data", () => child.kill("SIGINT"));
    const [status] = await once(child, "close");
    const { interrupted, runs } = JSON.parse(stdout);
    expect([status, interrupted, runs[0].seed]).toEqual([130, true, 10]);
  });
});
