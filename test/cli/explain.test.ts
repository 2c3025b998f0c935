import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { FINDING_KINDS } from "../../src/analysis/findings/diagnosis.js";
import { ROOT, runCli } from "../support/cli.js";
import { explained, runExplain } from "../support/explain.js";
import { group } from "../support/parts.js";

const SCENARIO = {
  duration: "5m",
  nodeGroups: [group({ name: "ci" })],
  runners: [{ name: "ci", replicas: 1 }],
  workloads: [{ name: "web" }, { name: "ci-7" }, { name: "constructor" }, { name: "cart", namespace: "shop" }],
};
const MANUAL = readFileSync(`${ROOT}/docs/explain.md`, "utf8");

it.each([
  ["web", "workloads.web"],
  ["cart", "workloads.shop/cart"],
  ["workloads.cart", "workloads.shop/cart"],
  ["runners.ci", "runners.ci"],
  ["ci-1", "nodes.ci-1"],
  ["ci-7", "workloads.ci-7"],
  ["constructor", "workloads.constructor"],
])("takes %s for %s", async (written, subject) => {
  expect(await explained(SCENARIO, written)).toMatchObject({ version: 1, subject, at: 300 });
});

it.each([
  [["ci"], "Write runners.ci or nodeGroups.ci."],
  [["wbe"], 'Did you mean "workloads.web"?'],
  [["nodes.web"], 'Did you mean "workloads.web"?'],
  [["__proto__"], "Choose from workloads.web"],
  [["nodes.ci-9"], "its nodes are: ci-1."],
  [["web", "--at", "5m1s"], "Choose a time from 0s to 5m"],
  [["web", "--at", "noon"], "Write a time such as"],
])("refuses %j, with a mend", async (args, mend) => {
  const { status, stdout, stderr } = await runExplain(SCENARIO, ...args);
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
  expect(stderr).toContain(mend);
});

it("takes --set", async () => {
  const { stdout } = await runExplain(SCENARIO, "web", "--set", "workloads.web.replicas=3");
  expect(stdout).toMatch(/^At 5m, web is at 3 replicas/);
});

it("keeps users' text from acting on the terminal", async () => {
  const jobs = [{ at: "0s", duration: "1m", runsOn: ["self-hosted", "linux", "\u001b[2J"] }];
  const autoscaler = {
    minReplicas: 0,
    maxReplicas: 2,
    scaleUpTriggers: [{ githubEvent: { workflowJob: {} }, duration: "5m" }],
  };
  const { stdout } = await runExplain(
    { duration: "5m", runners: [{ name: "ci", labels: ["\u001b[2J"], autoscaler }], jobs },
    "ci",
  );
  expect(stdout).toContain("\\u001b[2J");
  expect(stdout).not.toContain("\u001b");
});

it("prints what the manual shows", async () => {
  const examples = [...MANUAL.matchAll(/^\$ simulate (explain .*)\n([^`]*)```/gm)];
  expect(examples.length).toBeGreaterThan(0);
  for (const [, command, output] of examples) expect((await runCli(command.split(" "))).stdout).toBe(output);
});

it("has every kind of finding in the manual, in order and with its meaning", () => {
  const rows = [...MANUAL.matchAll(/^\| `([A-Z]\w+)` +\| (.*?) +\|/gm)].map(([, kind, meaning]) => [kind, meaning]);
  const ranked = Object.entries(FINDING_KINDS).sort(([, a], [, b]) => a.rank - b.rank);
  expect(rows).toEqual(ranked.map(([kind, { meaning }]) => [kind, meaning]));
});
