import { runCli } from "../../support/cli.js";

/**
 * Nothing scales, so the figures are arithmetic: the cost is `minSize`, as a node costs 1 for the hour, and each of
 * `replicas` serves one core of the demand of 4 × `scale`. A node holds two pods.
 */
export const FIXED = {
  name: "Fixed",
  duration: "1h",
  series: { rps: { steps: { "0s": 4 } } },
  clusterAutoscaler: false,
  nodeGroups: [{ name: "main", minSize: 4, maxSize: 5, allocatable: { cpu: 2, memory: "8Gi" }, pricePerHour: 1 }],
  workloads: [{ name: "web", replicas: 6, requests: { cpu: 1 }, limits: { cpu: 1 } }],
  metrics: [{ workload: "web", name: "cpu", total: { use: "rps" } }],
  expect: [{ "summary.workloads.web.secondsUnmet": 0 }],
};
export const NODES = "nodeGroups.main.minSize";
export const REPLICAS = "workloads.web.replicas";

/** Random arrivals on a scale set. */
export const RANDOM = {
  name: "Random",
  duration: "30m",
  seed: 10,
  runners: [{ name: "ci", startupTime: "40s", scaleSet: { minRunners: 2, maxRunners: 50 } }],
  jobs: [{ perHour: 60, duration: { median: "3m", p95: "8m" } }],
  expect: [{ "summary.runners.ci.waitP95": { max: 30 } }],
};
export const SPARES = "runners.ci.scaleSet.minRunners";

/** Runs a command line that has no quoted word, in this thread. */
export function simulate(cwd: string, line: string, ...more: string[]) {
  const args = [...line.split(" "), ...more];
  const isThreaded = ["sweep", "optimize", "compare"].includes(args[0]!) && !args.includes("--workers");
  return runCli(isThreaded ? [...args, "--workers", "1"] : args, { cwd });
}

export async function jsonOf(cwd: string, line: string, ...more: string[]) {
  const { stdout, stderr } = await simulate(cwd, `${line} -o json`, ...more);
  if (stdout === "") throw new Error(stderr);
  return JSON.parse(stdout);
}
