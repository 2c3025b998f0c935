import { describe, expect, it } from "vitest";
import { folderWith, runCli } from "../support/cli.js";
import { STEPPING, steppingWith } from "../support/stepping.js";

function run(scenario, ...args) {
  return runCli(["s.yaml", ...args], { cwd: folderWith({ "s.yaml": scenario }) });
}

const json = async (scenario, ...args) => JSON.parse((await run(scenario, "-o", "json", ...args)).stdout);
const FAILING = steppingWith("{ name: Small, from: 2m, workloads.web.replicas: { max: 4 } }");

describe("the table", () => {
  it("shows each decision with its numbers, then the summary with a sparkline", async () => {
    const { status, stdout, stderr } = await run(STEPPING);
    expect([status, stderr]).toEqual([0, ""]);
    expect(stdout).toMatch(/^ +1m {2}hpa +web +2 → 4 +cpu 100%.*50%/m);
    expect(stdout).toMatch(/^ +3m {2}hpa +web +4 → 6 +cpu 75%/m);
    expect(stdout).toMatch(/^ {2}web +▃+▅+▇+ +6 +2 +0 /m);
  });

  it("leaves out the timeline with --quiet", async () => {
    const { stdout } = await run(STEPPING, "--quiet");
    expect(stdout).toMatch(/^Stepping\n\nSummary/);
  });

  it("shows every pass with --all-ticks, within a window that includes both ends", async () => {
    const { stdout } = await run(STEPPING, "--all-ticks", "--from", "45s", "--to", "90");
    expect(stdout.match(/^ +\S+(?= {2}hpa)/gm).map((time) => time.trim())).toEqual(["45s", "1m", "1m15s", "1m30s"]);
  });

  it("puts rows of state after the decisions of their instant", async () => {
    const { stdout } = await run(STEPPING, "--every", "1m", "--only", "web", "--to", "1m");
    expect(stdout).toMatch(/0s {2}state +web +replicas 2, .*\n +1m {2}hpa .*\n +1m {2}state +web +replicas 4, .*\n\n/);
    expect(stdout).not.toContain("idle");
  });

  it.each(["60", "80", "160"])("fits %s columns", async (COLUMNS) => {
    const { stdout } = await runCli(["scenarios/lunch-rush.yaml", "--every", "10m"], { env: { COLUMNS } });
    const timeline = stdout.slice(0, COLUMNS === "60" ? stdout.indexOf("Summary") : undefined);
    expect(timeline.split("\n").filter((line) => line.length > Number(COLUMNS))).toEqual([]);
  });

  it("says of a failure what was wanted, what happened, when, where, and what came before", async () => {
    const { status, stdout } = await run(FAILING, "--quiet");
    expect(status).toBe(1);
    expect(stdout).toMatch(/✗ Small: workloads.web.replicas\n +s.yaml:15\n +wanted +at most 4 from 2m to 5m\n/);
    expect(stdout).toMatch(/got +6 at 3m; missed for 2m\n.*just before:\n +1m .*2 → 4.*\n +3m .*4 → 6/);
  });

  it("warns of a pattern that matches nothing", async () => {
    expect((await run(STEPPING, "--only", "wbe")).stderr).toContain("--only wbe matches no subject");
    expect((await run(STEPPING, "-o", "csv", "--signals", "web")).stderr).toContain("--signals web matches no signal");
  });
});

describe("JSON", () => {
  it("warns once of jobs that no pool can run", async () => {
    const { warnings } = await json(
      "duration: 5m\nrunners: [{ name: ci }]\njobs: [{ at: 0, duration: 1m, runsOn: gpu }]",
    );
    expect(warnings).toEqual([expect.stringContaining("jobs.0: no pool can run these jobs (runsOn [gpu])")]);
  });

  it("has the documented shape, in seconds", async () => {
    const result = await json(FAILING);
    expect(result).toMatchObject({ version: 1, name: "Stepping", duration: 300, passed: false, warnings: [] });
    expect(result.decisions).toMatchObject([
      {
        at: 60,
        controller: "hpa",
        subject: "workloads.web",
        action: "scale-up",
        from: 2,
        to: 4,
        reason: "AboveTarget",
      },
      { at: 180, from: 4, to: 6 },
    ]);
    expect(result.signals["workloads.web.replicas"]).toEqual([
      [0, 2],
      [60, 4],
      [180, 6],
    ]);
    expect(result.summary.workloads.web.peakReplicas).toBe(6);
    expect(result.expectations).toMatchObject([
      { signal: "workloads.web.replicas", passed: false, wanted: { max: 4 }, actual: 6, at: 180, lapses: [[180, 300]] },
    ]);
  });

  it("holds only the signals that were asked for, whatever else was recorded", async () => {
    const { signals } = await json(FAILING, "--signals", "*.ready", "--signals", "metrics.*.value");
    expect(Object.keys(signals).sort()).toEqual([
      "metrics.web:cpu.value",
      "workloads.idle.ready",
      "workloads.web.ready",
    ]);
  });

  it("leaves out single nodes unless asked, and shows one that never existed as absent", async () => {
    const scenario = `${STEPPING}nodeGroups: [{ name: a, minSize: 1, maxSize: 1, allocatable: { cpu: 8, memory: 8Gi } }]`;
    expect(Object.keys((await json(scenario)).signals).filter((name) => name.startsWith("nodes."))).toEqual([]);
    expect((await json(scenario, "--signals", "nodes.*.status", "--signals", "nodes.a-2.status")).signals).toEqual({
      "nodes.a-1.status": [[0, "ready"]],
      "nodes.a-2.status": [[0, "absent"]],
    });
  });

  it("gives the same results however much is shown", async () => {
    const run = async (...args) =>
      JSON.parse((await runCli(["scenarios/spot-loss.yaml", "-o", "json", ...args])).stdout);
    const [least, most] = [await run("--quiet"), await run("--all-ticks", "--signals", "*")];
    expect([least.summary, least.findings]).toEqual([most.summary, most.findings]);
  });

  it("judges `observed`, and offers its figures to expectations, after the lead-in", async () => {
    const scenario = `${steppingWith("{ summary.observed.workloads.web.replicas.maxError: 2 }")}measureFrom: 100s
observed: [{ signal: workloads.web.replicas, series: { 0s: 9, 90s: 4, 200s: 6 }, within: { lag: 19s } }]`;
    const { summary, expectations } = await json(scenario);
    expect(summary.observed).toEqual({ "workloads.web.replicas": { meanError: 0.2, maxError: 2 } });
    expect(expectations).toMatchObject([{ passed: true }, { passed: false, lapses: [[180, 181]] }]);
    expect((await json(scenario.replace("19s", "20s"))).passed).toBe(true);
  });
});

it("prints a decision to a line as NDJSON, and failures beside it", async () => {
  const { status, stdout, stderr } = await run(FAILING, "-o", "ndjson");
  expect(
    stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toEqual((await json(FAILING)).decisions);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^s.yaml:15.*wanted at most 4/)]);
});

it("prints a signal to a column as CSV: a row for each change, or for each period", async () => {
  const csv = async (...args) => (await run(STEPPING, "-o", "csv", "--signals", "*.web.replicas", ...args)).stdout;
  expect(await csv()).toBe("time,workloads.web.replicas\n0,2\n60,4\n180,6\n300,6\n");
  expect(await csv("--every", "2m", "--from", "30s")).toBe("time,workloads.web.replicas\n30,2\n150,4\n270,6\n");
});
