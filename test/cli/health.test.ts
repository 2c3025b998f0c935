import { expect, test } from "vitest";
import { folderWith, runCli, spawnCli } from "../support/cli.js";

const hpa = (version, metadata, conditions = []) => ({
  apiVersion: `autoscaling/${version}`,
  kind: "HorizontalPodAutoscaler",
  metadata,
  status: { conditions },
});
const RESCALED = { type: "AbleToScale", status: "True", reason: "SucceededRescale", message: "rescaled" };
const NO_CPU = { type: "ScalingActive", status: "False", reason: "FailedGetResourceMetric", message: "no cpu" };
const DUMP = {
  kind: "List",
  items: [
    hpa("v2beta2", { name: "web", namespace: "shop" }, [RESCALED, NO_CPU]),
    { kind: "Service" },
    hpa("v2", { name: "api" }),
  ],
};

test("prints a line for each HPA, once however its file is named", async () => {
  const cwd = folderWith({ "dump/all.json": DUMP });
  const { status, stdout } = await runCli(["health", "dump", "dump/*.json"], { cwd });
  expect(status).toBe(0);
  expect(stdout.split("\n")).toEqual([
    "namespace  name  health       message",
    "shop       web   Degraded     no cpu",
    "default    api   Progressing  Waiting to Autoscale",
    "",
  ]);
});

test("reads standard input, and prints JSON under the classic rules", async () => {
  const { stdout } = await spawnCli(["health", "-", "--rules", "classic", "-o", "json"], {
    input: JSON.stringify(DUMP),
  });
  expect(JSON.parse(stdout)).toEqual({
    version: 1,
    hpas: [
      { name: "web", namespace: "shop", status: "Healthy", message: "rescaled" },
      {
        name: "api",
        namespace: "default",
        status: "Unknown",
        message: "unsupported HPA GVK: autoscaling/v2, Kind=HorizontalPodAutoscaler",
      },
    ],
  });
});

test("control characters stay text", async () => {
  const cwd = folderWith({ "hpa.json": hpa("v2", { name: "a\u001b[2J" }, [{ ...NO_CPU, message: "one\ntwo" }]) });
  expect((await runCli(["health", "hpa.json"], { cwd })).stdout).toContain("a\\u001b[2J  Degraded  one\\ntwo\n");
});

test("every unreadable file is named, and nothing is judged", async () => {
  const cwd = folderWith({ "good.json": DUMP, "bad.yaml": "kind: [" });
  const { status, stdout, stderr } = await runCli(["health", "good.json", "bad.yaml", "absent.yaml"], { cwd });
  expect([status, stdout]).toEqual([2, ""]);
  expect(stderr).toMatch(/^bad\.yaml:\d.*^absent\.yaml: /ms);
});

test("finding no HPA is an error", async () => {
  const cwd = folderWith({ "service.json": { kind: "Service" } });
  const stderr = expect.stringContaining("service.json: no HorizontalPodAutoscaler here");
  expect(await runCli(["health", "service.json"], { cwd })).toMatchObject({ status: 2, stderr });
});
