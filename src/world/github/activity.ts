import type { JobRoute } from "../../model/github.js";

export interface JobCounts {
  queued: number;
  inProgress: number;
}

/** The unfinished jobs of one route. */
export interface RouteActivity {
  route: JobRoute;
  all: JobCounts;
  /** Those on the first page of their run's job list. */
  firstPage: JobCounts;
}

interface RepositoryActivity {
  runs: number;
  routes: RouteActivity[];
}

interface KnownRoute {
  activity: RouteActivity;
  repository: RepositoryActivity;
}

interface WorkflowRun {
  number: number | null;
  repository: RepositoryActivity;
  jobs: number;
  unfinished: number;
}

/** One job's entry in the counts. */
export interface Listing {
  readonly activity: RouteActivity;
  readonly run: WorkflowRun;
  readonly onFirstPage: boolean;
}

const JOBS_PER_PAGE = 30;

function count({ activity, onFirstPage }: Listing, status: keyof JobCounts, change: number): void {
  activity.all[status] += change;
  if (onFirstPage) activity.firstPage[status] += change;
}

/** Unfinished runs and jobs, counted as they change so that answering a list call never visits a job. */
export class Activity {
  private readonly repositories = new Map<string | null, RepositoryActivity>();
  private readonly routes = new Map<JobRoute, KnownRoute>();
  private readonly runs = new Map<number, WorkflowRun>();

  queue(route: JobRoute, runNumber: number | null): Listing {
    const { activity, repository } = this.routes.get(route) ?? this.openRoute(route);
    const run = (runNumber === null ? undefined : this.runs.get(runNumber)) ?? this.openRun(repository, runNumber);
    const listing = { activity, run, onFirstPage: run.jobs++ < JOBS_PER_PAGE };
    run.unfinished++;
    count(listing, "queued", 1);
    return listing;
  }

  start(listing: Listing): void {
    count(listing, "queued", -1);
    count(listing, "inProgress", 1);
  }

  complete(listing: Listing, status: keyof JobCounts): void {
    count(listing, status, -1);
    if (--listing.run.unfinished > 0) return;
    listing.run.repository.runs--;
    if (listing.run.number !== null) this.runs.delete(listing.run.number);
  }

  /** Those of the named repositories, or of all. Jobs that name no repository belong to any. */
  within(names: readonly string[] | null): { runs: number; routes: RouteActivity[] } {
    const found = names ? [null, ...names].map((name) => this.repository(name)) : [...this.repositories.values()];
    return { runs: found.reduce((sum, { runs }) => sum + runs, 0), routes: found.flatMap(({ routes }) => routes) };
  }

  private repository(name: string | null): RepositoryActivity {
    const key = name?.toLowerCase() ?? null;
    const repository = this.repositories.get(key) ?? { runs: 0, routes: [] };
    this.repositories.set(key, repository);
    return repository;
  }

  private openRun(repository: RepositoryActivity, number: number | null): WorkflowRun {
    const run = { number, repository, jobs: 0, unfinished: 0 };
    repository.runs++;
    if (number !== null) this.runs.set(number, run);
    return run;
  }

  private openRoute(route: JobRoute): KnownRoute {
    const activity = { route, all: { queued: 0, inProgress: 0 }, firstPage: { queued: 0, inProgress: 0 } };
    const known = { activity, repository: this.repository(route.repository) };
    known.repository.routes.push(activity);
    this.routes.set(route, known);
    return known;
  }
}
