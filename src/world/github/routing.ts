import {
  labelsLacking,
  offeredLabels,
  poolCanRun,
  scopeCovers,
  type JobRoute,
  type PoolMismatch,
} from "../../model/github.js";
import { LinkedQueue } from "../../engine/linked-queue.js";
import type { JobQueue, PoolAccount } from "./pool-account.js";

interface Choice {
  scaleSet: PoolAccount | null;
  queue: JobQueue;
}

/** Finds the queue for a job. Labels are compared once for each route, not once for each job. */
export class Routing {
  private readonly choices = new Map<JobRoute, Choice[]>();
  private readonly queues = new Map<string, JobQueue>();

  constructor(
    private readonly pools: readonly PoolAccount[],
    private readonly onUnmatched: (route: JobRoute, subject: string, mismatches: PoolMismatch[]) => void,
  ) {}

  /** A job is assigned to one scale set only; where several match, to the one with the fewest jobs. */
  queueFor(route: JobRoute, sourceId: string): JobQueue {
    const choices = this.choices.get(route) ?? this.learn(route, `jobs.${sourceId}`);
    const load = ({ scaleSet }: Choice): number => scaleSet?.assignedJobs ?? 0;
    return choices.reduce((best, choice) => (load(choice) < load(best) ? choice : best)).queue;
  }

  private learn(route: JobRoute, source: string): Choice[] {
    const able = this.pools.filter(({ spec }) => poolCanRun(spec, route));
    if (able.length === 0) this.onUnmatched(route, source, this.mismatches(route));
    const scaleSets = able.filter(({ spec }) => spec.scaleSet !== null);
    const choices = (scaleSets.length > 0 ? scaleSets : [null]).map((scaleSet) => {
      const pools = able.filter((pool) => pool === scaleSet || pool.spec.scaleSet === null);
      return { scaleSet, queue: this.queueOf(pools, pools[0]?.subject ?? source) };
    });
    this.choices.set(route, choices);
    return choices;
  }

  private queueOf(pools: readonly PoolAccount[], subject: string): JobQueue {
    const key = JSON.stringify([subject, ...pools.map((pool) => pool.subject)]);
    const known = this.queues.get(key);
    if (known) return known;
    const queue: JobQueue = { jobs: new LinkedQueue(), pools, subject, timeoutPending: false, placeAmongWaiting: null };
    for (const pool of pools) pool.queues.push(queue);
    this.queues.set(key, queue);
    return queue;
  }

  private mismatches({ repository, runsOn }: JobRoute): PoolMismatch[] {
    return this.pools.map(({ spec }) => ({
      pool: spec.id,
      outOfScope: !scopeCovers(spec.scope, repository),
      missingLabels: labelsLacking(offeredLabels(spec), runsOn),
    }));
  }
}
