import { expect, test } from "vitest";
import { hpa, object, workload } from "../input/manifests/objects.js";
import { folderWith, runCli, spawnCli } from "../support/cli.js";

const APP = {
  kind: "List",
  items: [
    workload("Deployment", "web"),
    hpa("v2", "web"),
    object("v1", "Service", "web"),
    object("batch/v1", "CronJob", "c"),
  ],
};
const FILES = {
  "in/app.json": APP,
  "in/cpu.csv": "time,cores\n2026-03-17T10:00:00Z,1\n2026-03-17T10:10:00Z,3\n2026-03-17T10:20:00Z,1\n",
  "other.csv": "time,cores\n2026-03-17T10:00:00Z,1\n2026-03-17T13:00:00Z,3\n",
  "in/good.yaml": `manifests: [app.json]
ignore: [CronJob]
nodeGroups: [{ name: g, maxSize: 5, instanceType: m5.large }]
metrics: [{ workload: web, name: cpu, total: { file: cpu.csv } }]`,
  "bad.yaml": "duration: soon\nsede: 1",
  "crowded.yaml":
    "duration: 1m\nnodes: [{ name: n, allocatable: { cpu: 1 } }]\nworkloads: [{ name: w, requests: { cpu: 2 }, placement: { n: 1 } }]",
};

test("validate says what was read, defaulted, skipped and not simulated", async () => {
  const { status, stdout, stderr } = await runCli(["validate", "in/good.yaml"], { cwd: folderWith(FILES) });
  expect({ status, stderr }).toEqual({ status: 0, stderr: expect.stringContaining("the run leaves out 1") });
  expect(stdout).toMatch(/read +in\/good.yaml, in\/app.json, in\/cpu.csv\n +1 Deployment, 1 HorizontalPodAutoscaler/);
  expect(stdout).toMatch(
    /defaulted +duration 20m[^]*nodeGroups.\*.provisionTime 1m: g[^]*skipped +1 Service\n +not simulated +1 CronJob/,
  );
});

test("validate goes on past a bad file, and finds a placement that does not fit", async () => {
  const { status, stdout, stderr } = await runCli(
    ["validate", "bad.yaml", "crowded.yaml", "in/good.yaml", "-o", "json"],
    { cwd: folderWith(FILES) },
  );
  expect(status).toBe(2);
  expect(JSON.parse(stdout).scenarios).toMatchObject([
    { valid: false, errors: [expect.stringMatching(/^bad.yaml:1:1/), expect.stringMatching(/^bad.yaml:2:1/)] },
    { valid: false, errors: [expect.stringMatching(/^crowded.yaml:3:/)] },
    { valid: true, skipped: { Service: 1 }, defaulted: { "nodeGroups.g.minSize": 0 } },
  ]);
  expect(stderr).toContain('Did you mean "seed"?');
});

test("what --print prints runs as the original does, and a file set on the command line is relative to it", async () => {
  const cwd = folderWith(FILES);
  const set = ["--set", "metrics.web:cpu.total.file=other.csv"];
  const { stdout: printed } = await runCli(["validate", "in/good.yaml", "--print", ...set], { cwd });
  expect(printed).toContain("duration: 3h");
  const [original, copy] = [
    await runCli(["in/good.yaml", "-o", "json", ...set], { cwd }),
    await runCli(["flat.yaml", "-o", "json"], { cwd: folderWith({ ...FILES, "flat.yaml": printed }) }),
  ];
  expect(JSON.parse(copy.stdout).signals).toEqual(JSON.parse(original.stdout).signals);
});

test("manifests may come on standard input", async () => {
  const cwd = folderWith({ "s.yaml": "duration: 1m\nmanifests: ['-']" });
  const piped = await spawnCli(["validate", "s.yaml"], { cwd, input: JSON.stringify(workload("Deployment", "web")) });
  expect(piped.stdout).toContain("1 Deployment");
  expect((await spawnCli(["validate", "s.yaml"], { cwd })).stderr).toContain("holds no Kubernetes object");
});

test("the schema describes every key, and refuses others", async () => {
  const keys: [string, unknown][] = [];
  const schema = JSON.parse((await runCli(["schema"])).stdout, (key, value) => {
    if (key === "properties") keys.push(...Object.entries(value));
    return value;
  });
  expect(keys.map(([key]) => key)).toEqual(
    expect.arrayContaining(["provisionTime", "averageUtilization", "countPer", "scan-interval", "oneOf"]),
  );
  for (const [, property] of keys) expect(property).toHaveProperty("description");
  expect(schema.additionalProperties).toBe(false);
});
