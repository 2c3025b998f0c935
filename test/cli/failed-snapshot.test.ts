import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { folderWith, runCli } from "../support/cli.js";

const SHOP = `
duration: 30m
nodeGroups: [{ name: g, minSize: 1, maxSize: 9, allocatable: { cpu: 4 }, pricePerHour: 1 }]
workloads:
  - { name: web, requests: { cpu: 1 }, limits: { cpu: 1 }, hpa: { minReplicas: 2, maxReplicas: 20 } }
  - { name: huge, requests: { cpu: 9 } }
metrics: [{ workload: web, name: cpu, total: { ramp: { 0s: 1, 15m: 8 } } }]
`;
const CAPPED = ["test", "s.yaml", "--set", "workloads.web.hpa.maxReplicas=4"];

async function recorded(edit = (text: string) => text) {
  const cwd = folderWith({ "s.yaml": SHOP });
  await runCli(["test", "s.yaml", "-u"], { cwd });
  const file = join(cwd, "__snapshots__/s.snap");
  writeFileSync(file, edit(readFileSync(file, "utf8")));
  return { cwd };
}

const withoutFindings = (text: string) => text.replace(/^ +findings.*\n/gm, "");

it("leads with what got worse and with the new findings, and shows the saving last", async () => {
  const { stdout } = await runCli(CAPPED, await recorded());
  expect(stdout).toMatch(
    /What got worse:\n +summary.workloads.web.secondsUnmet.*New findings:.*maxReplicas.*First difference.*summary.cost/s,
  );
  expect(stdout.split("First difference")[0]).not.toContain("huge");
});

it("gives the same in JSON", async () => {
  const { stdout } = await runCli([...CAPPED, "-o", "json"], await recorded());
  const { worse, findings } = JSON.parse(stdout).scenarios[0].snapshot;
  expect(worse[0]).toBe("summary.workloads.web.secondsUnmet");
  expect(new Set(findings.map(({ subject }) => subject))).toEqual(new Set(["workloads.web"]));
});

it("calls no finding new where the snapshot records none", async () => {
  const { stdout } = await runCli(CAPPED, await recorded(withoutFindings));
  expect(stdout).toMatch(/Findings of this run:.*huge.*First difference/s);
});

it.each([withoutFindings, (text) => text.replace(/findings\.\w+/g, "findings.Other")])(
  "does not fail for findings alone",
  async (edit) => expect((await runCli(["test", "s.yaml"], await recorded(edit))).status).toBe(0),
);
