import type { Clock } from "../../engine/clock.js";
import type { EventPayloads } from "../../model/events.js";
import type { Activity, RouteActivity } from "./activity.js";

export interface RunList {
  /** Runs whose jobs could not be listed. */
  unlistedRuns: number;
  /** The jobs of the other runs. */
  routes: readonly RouteActivity[];
}

export interface RunnerList {
  busy: number;
  /** Not busy now, but GitHub refused to unregister them when they were. */
  refusedToLeave: number;
}

/** GitHub's REST API as one pool's autoscaler sees it. A call that fails gives null. */
export interface GitHubApi {
  /** Queued and in-progress runs of those repositories, or of all. */
  listRuns(repositories: readonly string[] | null): RunList | null;
  listRunners(): RunnerList | null;
}

type Outage = EventPayloads["githubApiFailure"];

declare module "../../model/controllers.js" {
  interface Apis {
    github: GitHubEndpoints;
  }
}

export class GitHubEndpoints {
  private readonly failsUntilMs = { listJobs: 0, listRuns: 0, listRunners: 0 };

  constructor(
    private readonly clock: Clock,
    private readonly activity: Activity,
  ) {}

  fail({ call, forMs }: Outage): void {
    this.failsUntilMs[call] = Math.max(this.failsUntilMs[call], this.clock.nowMs + forMs);
  }

  /** Queued and running jobs, for a reader that fails if any of its calls does. */
  listJobs(repositories: readonly string[] | null): readonly RouteActivity[] | null {
    return this.fails("listRuns") || this.fails("listJobs") ? null : this.activity.within(repositories).routes;
  }

  viewFor(runners: () => RunnerList): GitHubApi {
    return {
      listRuns: (repositories) => (this.fails("listRuns") ? null : this.listRuns(repositories)),
      listRunners: () => (this.fails("listRunners") ? null : runners()),
    };
  }

  private listRuns(repositories: readonly string[] | null): RunList {
    const { runs, routes } = this.activity.within(repositories);
    if (this.fails("listJobs")) return { unlistedRuns: runs, routes: [] };
    const copies = routes
      .filter(({ all }) => all.queued + all.inProgress > 0)
      .map(({ route, all, firstPage }) => ({ route, all: { ...all }, firstPage: { ...firstPage } }));
    return { unlistedRuns: 0, routes: copies };
  }

  private fails(call: Outage["call"]): boolean {
    return this.clock.nowMs < this.failsUntilMs[call];
  }
}
