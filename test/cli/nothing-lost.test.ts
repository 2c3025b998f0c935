import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { BIN, folderWith, runCli, spawnCli } from "../support/cli.js";

const FINE = { duration: "1m", workloads: [{ name: "w" }], expect: [{ "workloads.w.ready": 1 }] };
const textOf = (...path: string[]) => readFileSync(join(...path), "utf8");

describe("when a thread runs out of memory", () => {
  const env = { NODE_OPTIONS: "--max-old-space-size=48" };

  it("a sweep goes on, and names the run", async () => {
    const cwd = folderWith({ "s.yaml": FINE });
    const { status, stdout, stderr } = await spawnCli(
      ["sweep", "s.yaml", "--vary", "workloads.w.replicas=1,900000,2", "--workers", "1", "-o", "json"],
      { cwd, env },
    );
    expect(JSON.parse(stdout).runs.map(({ summary }) => summary?.workloads.w.peakReplicas)).toEqual([1, undefined, 2]);
    expect([status, stderr]).toEqual([3, expect.stringContaining("workloads.w.replicas=900000 did not finish")]);
  });

  it("a comparison prints the others, and names the run", async () => {
    const sized = (replicas: number) => ({ ...FINE, workloads: [{ name: "w", replicas }] });
    const cwd = folderWith({ "a.yaml": sized(1), "b.yaml": sized(900_000), "c.yaml": sized(3) });
    const { status, stdout, stderr } = await spawnCli(["compare", "a.yaml", "b.yaml", "c.yaml", "--report", "r.html"], {
      cwd,
      env,
    });
    expect(stdout).toMatch(/^workloads.w.peakReplicas +1 +3 /m);
    for (const text of [stdout, textOf(cwd, "r.html")])
      expect(text).toContain("b.yaml did not finish, and is left out.");
    expect([status, stderr]).toEqual([3, expect.stringMatching(/of b.yaml .*did not finish: .*out of memory/)]);
  });

  it("a comparison prints the one run that finished, though it is not the baseline", async () => {
    const cwd = folderWith({ "s.yaml": { ...FINE, workloads: [{ name: "w", replicas: 900_000 }] } });
    const { status, stdout } = await spawnCli(["compare", "s.yaml", "--set", "workloads.w.replicas=1", "-o", "json"], {
      cwd,
      env,
    });
    expect([status, JSON.parse(stdout).runs]).toMatchObject([3, [{ set: [{ value: "1" }], passed: true }]]);
  });

  it("test still writes its JUnit file", async () => {
    const cwd = folderWith({ "a.yaml": { ...FINE, workloads: [{ name: "w", replicas: 900_000 }] }, "b.yaml": FINE });
    expect((await spawnCli(["test", ".", "--workers", "2", "--junit", "r.xml"], { cwd, env })).status).toBe(3);
    expect(textOf(cwd, "r.xml")).toMatch(/tests="2" failures="0" errors="1".*ran out of memory/s);
  });
});

it.each([
  ["compare", "--set", "workloads.w.replicas=2"],
  ["sweep", "--vary", "workloads.w.replicas=1,2"],
])("%s prints its results though the disk is full", async (command, ...flags) => {
  const { status, stdout } = await runCli([command, "s.yaml", ...flags, "-o", "json", "--report", "/dev/full"], {
    cwd: folderWith({ "s.yaml": FINE }),
  });
  expect([status, JSON.parse(stdout).runs.length]).toEqual([2, 2]);
});

it("ends at a second Ctrl-C, though nobody reads the output", async () => {
  const child = spawn(process.execPath, [BIN, "sweep", "s.yaml", "--seeds", "100000", "-o", "json"], {
    cwd: folderWith({ "s.yaml": FINE }),
  });
  await once(child.stdout, "readable");
  const exit = once(child, "exit");
  while (child.exitCode === null && child.signalCode === null) await setTimeout(300, child.kill("SIGINT"));
  expect((await exit)[0]).toBe(130);
});

describe("no command overwrites", () => {
  it.each([
    ["s.yaml", "--report"],
    ["test", "s.yaml", "--junit"],
  ])("a file that it reads: %s", async (...args) => {
    const load = "time,value\n0s,1\n1m,1\n";
    const cwd = folderWith({
      "s.yaml": { ...FINE, metrics: [{ name: "m", value: { file: "load.csv" } }] },
      "load.csv": load,
    });
    expect(await runCli([...args, "load.csv"], { cwd })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("this command reads it"),
    });
    expect(textOf(cwd, "load.csv")).toBe(load);
  });

  it.each([
    ["__snapshots__/s.snap", "../../other/s.snap"],
    ["__snapshots__", "../other"],
  ])("a file behind the link %s", async (link, target) => {
    const cwd = folderWith({ "scenarios/s.yaml": FINE, "other/s.snap": "precious" });
    mkdirSync(join(cwd, "scenarios", link, ".."), { recursive: true });
    symlinkSync(target, join(cwd, "scenarios", link));
    expect((await runCli(["test", "-u"], { cwd })).status).toBe(2);
    expect(textOf(cwd, "other/s.snap")).toBe("precious");
  });
});

describe("test", () => {
  it("fails on a link to a scenario that is gone", async () => {
    const cwd = folderWith({ "scenarios/s.yaml": FINE });
    symlinkSync("nowhere.yaml", join(cwd, "scenarios/moved.yaml"));
    expect(await runCli(["test"], { cwd })).toMatchObject({ status: 2, stdout: expect.stringContaining("moved.yaml") });
  });

  it("quotes a file only from inside the working directory", async () => {
    const root = folderWith({ "private.yaml": "PRIVATE: 1\n", "repo/s.yaml": { ...FINE, extends: "../private.yaml" } });
    const outside = await runCli(["test", "s.yaml"], { cwd: join(root, "repo") });
    expect(outside.status).toBe(2);
    expect(outside.stdout + outside.stderr).not.toContain("PRIVATE");
    expect((await runCli(["test", "repo/s.yaml"], { cwd: root })).stdout).toContain("PRIVATE");
  });

  it("keeps to the limits of GitHub and of JUnit's readers", async () => {
    const failing = Array.from({ length: 1200 }, (_, index) => ({
      name: index + " is ready".repeat(110),
      "workloads.w.ready": 2,
    }));
    const cwd = folderWith({ "s.json": { ...FINE, expect: failing } });
    const { stdout } = await runCli(["test", "s.json", "--junit", "r.xml"], {
      cwd,
      env: { GITHUB_ACTIONS: "true", GITHUB_STEP_SUMMARY: "summary.md" },
    });
    expect(stdout.match(/^::error/gm)).toHaveLength(10);
    for (const file of ["summary.md", "r.xml"]) expect(Buffer.byteLength(textOf(cwd, file))).toBeLessThan(2 ** 20);
  });
});

const TRIGGERS = [{ type: "rabbitmq", metadata: { queueName: "q", mode: "QueueLength", value: "1" } }];

it.each([
  [
    "messages",
    {
      workloads: [{ name: "w", kind: "ScaledJob", runTime: "1m", keda: { triggers: TRIGGERS } }],
      metrics: [{ workload: "w", name: "rabbitmq", queue: { arrivals: 1e9 } }],
    },
  ],
  [
    "nodes in static pools",
    { karpenter: { featureGates: { StaticCapacity: true } }, nodePools: [{ name: "p", replicas: 1e9 }] },
  ],
  ["node pools", { nodePools: Array.from({ length: 501 }, (_, index) => ({ name: `p${index}` })) }],
  ["zones", { nodePools: [{ name: "p", zones: Array.from({ length: 51 }, (_, index) => `z${index}`) }] }],
  ["runs", { duration: "3000d", workloads: [{ name: "w", kind: "CronJob", schedule: "* * * * *", runTime: "1s" }] }],
])("refuses too many %s", async (things, scenario) => {
  const { status, stderr } = await runCli(["validate", "s.yaml"], {
    cwd: folderWith({ "s.yaml": { duration: "1h", ...scenario } }),
  });
  expect([status, stderr]).toEqual([2, expect.stringMatching(`${things}.*above the limit`)]);
});
