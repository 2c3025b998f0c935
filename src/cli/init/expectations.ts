import { figuresIn, type Summary } from "../../model/run.js";
import type { Scenario } from "../../model/scenario.js";
import { scaledWorkloads } from "./loads.js";
import { comment, flow } from "../yaml-lines.js";

/** Room above what the run gave, so that the check passes today and fails on a real change. */
const HEADROOM = 1.5;
const LEAST_MINUTES = 2;
const LEAST_NODES = 20;

type Limit = Record<string, { max: string }>;

function waitLimits(summary: Summary, scope: string, figure: string, ids: readonly string[]): Limit[] {
  const limits = ids.flatMap((id): Limit[] => {
    const seconds = figuresIn(summary, scope)[id]?.[figure];
    if (typeof seconds !== "number") return [];
    return [
      {
        [`summary.${scope}.${id}.${figure}`]: {
          max: `${Math.max(LEAST_MINUTES, Math.ceil((seconds * HEADROOM) / 60))}m`,
        },
      },
    ];
  });
  return limits.slice(0, 1);
}

/** Examples that hold in the run of the scenario as it is printed. */
export function expectationLines(scenario: Scenario, summary: Summary): string[] {
  const examples = [
    ...waitLimits(
      summary,
      "workloads",
      "pendingP95",
      scaledWorkloads(scenario).map(({ id }) => id),
    ),
    ...waitLimits(summary, "metrics", "waitP95", Object.keys(summary.metrics)),
    ...waitLimits(summary, "runners", "waitP95", Object.keys(summary.runners)),
    { "summary.peakNodes": { max: Math.max(LEAST_NODES, Math.ceil((summary.peakNodes ?? 0) * HEADROOM)) } },
  ];
  return [
    ...comment("To use this as a check in CI, say what must hold. The run then exits with 1 if it does not."),
    "# expect:",
    ...examples.map((example) => `#   - ${flow(example)}`),
  ];
}
