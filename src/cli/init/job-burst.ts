import type { RunnerPoolSpec } from "../../controllers/runners/model/spec.js";
import { type JobRoute, type RunnerRegistration, usualRunsOn } from "../../model/github.js";
import { comment, flow } from "../yaml-lines.js";

type Pool = RunnerRegistration & Partial<Pick<RunnerPoolSpec, "autoscaler">>;

/** A burst of jobs for each runner pool. */
export function jobLines(pools: readonly Pool[]): string[] {
  if (pools.length === 0) return [];
  const bursts = pools.map((pool) => {
    const { repository, runsOn } = routeTo(pool);
    return `  - ${flow({ at: "10m", count: 12, duration: "4m", repository: repository ?? undefined, runsOn })}`;
  });
  return [
    ...comment("EDIT: made-up jobs. To replay your own history, give init --jobs FILE, or write - { file: jobs.json }"),
    "jobs:",
    ...bursts,
  ];
}

function routeTo(pool: Pool): JobRoute {
  const { scope, scaleSet, autoscaler } = pool;
  const runsOn = scaleSet ? [scaleSet.labels[0] ?? scaleSet.name] : usualRunsOn(pool);
  const watched = autoscaler?.metrics.flatMap(({ repositoryNames }) => repositoryNames)[0];
  if (scope?.kind === "organization") return { repository: `${scope.name}/${watched ?? "app"}`, runsOn };
  return { repository: scope?.kind === "repository" ? scope.name : null, runsOn };
}
