import { hasPoolState, type DecisionFor, type PoolDecision } from "../../model/decision-kinds.js";
import { MINUTE_MS } from "../../model/duration.js";
import type { Run } from "../../model/run.js";
import type { RunnerDecision } from "../../model/runners/decisions.js";
import type { Scenario } from "../../model/scenario.js";
import { Episodes, headingOf } from "./episodes.js";
import { figuresOf } from "./figures.js";
import type { Detector, Symptom } from "./symptom.js";

/** A job that waits this long has waited for more than a pass of the autoscaler and a runner's start. */
const WAIT_MS = 3 * MINUTE_MS;
/** For the 95th percentile, where a cause is known and where none is. */
const CAPPED_WAIT_MS = 5 * MINUTE_MS;
const LONG_WAIT_MS = 15 * MINUTE_MS;

/** The most telling decision of each kind about one pool. */
interface Pool {
  overlooked?: DecisionFor<"JobsNotCounted">;
  failure?: DecisionFor<"RunnerAutoscalingFailure">;
  capped?: PoolDecision;
  longestQueue?: PoolDecision;
  lost?: Symptom<"JobsLost">;
}

function withLongerQueue(known: PoolDecision | undefined, decision: PoolDecision): PoolDecision {
  return known && known.details.pool.queued >= decision.details.pool.queued ? known : decision;
}

function noteIn(pool: Pool, decision: RunnerDecision, measuring: boolean): void {
  const { subject, atMs, reason } = decision;
  if (decision.reason === "JobsNotCounted") pool.overlooked ??= decision;
  else if (decision.reason === "RunnerAutoscalingFailure") pool.failure ??= decision;
  else if (decision.reason === "JobLost" && measuring) {
    pool.lost ??= { kind: "JobsLost", variant: decision.details.cause, subject, atMs, lastedMs: 0, jobs: 0, decision };
    pool.lost.jobs++;
    pool.lost.lastedMs += decision.details.ranMs;
  } else if (hasPoolState(decision)) {
    if (reason === "MaxReplicas" || reason === "MaxRunners") pool.capped = withLongerQueue(pool.capped, decision);
    if (measuring) pool.longestQueue = withLongerQueue(pool.longestQueue, decision);
  }
}

/** The likeliest cause of the pool's waits. `stuck` is its spell at zero, which the first two causes would explain. */
function causeOfWaits(subject: string, pool: Pool, stuck: Symptom | undefined, run: Run): Symptom | undefined {
  const { waitMax, waitP95 } = figuresOf(run, "runners", subject);
  const [longestMs, usualMs] = [(waitMax ?? 0) * 1000, (waitP95 ?? 0) * 1000];
  const { overlooked, failure, capped, longestQueue = null } = pool;
  const about = ({ atMs }: { atMs: number }): Pick<Symptom, "subject" | "atMs" | "lastedMs"> => ({
    subject,
    atMs,
    lastedMs: longestMs,
  });
  if (longestMs < WAIT_MS) return undefined;
  if (failure) return { kind: "RunnerAutoscalerFails", ...about(failure), decision: failure };
  if (overlooked)
    return { kind: "JobsNotCounted", ...about(overlooked), variant: overlooked.details.cause, decision: overlooked };
  if (stuck) return stuck;
  if (capped && usualMs >= CAPPED_WAIT_MS) return { kind: "PinnedAtMaxRunners", ...about(capped), decision: capped };
  if (usualMs < LONG_WAIT_MS) return undefined;
  return { kind: "JobsWaitLong", ...about(longestQueue ?? { atMs: 0 }), decision: longestQueue };
}

/** Jobs that wait, are lost, or have no pool. */
export function detectRunnerTrouble(scenario: Scenario): Detector {
  const pools = new Map<string, Pool>(scenario.runners.map(({ id }) => [`runners.${id}`, {}]));
  const atZero = new Episodes<PoolDecision>(scenario);
  const homeless = new Map<string, Symptom>();
  return {
    hears: ["runners"],
    onDecision(decision) {
      if (decision.controller !== "runners") return;
      const { subject, atMs, to } = decision;
      if (decision.reason === "NoMatchingPool" && !homeless.has(subject)) {
        homeless.set(subject, { kind: "JobsFitNoPool", subject, atMs, lastedMs: scenario.durationMs - atMs, decision });
      }
      const pool = pools.get(subject);
      if (pool) noteIn(pool, decision, atMs >= scenario.measureFromMs);
      if (!hasPoolState(decision)) return;
      const isStuck =
        decision.reason === "StuckAtZero" ||
        (decision.reason === "FixedReplicas" && to === 0 && decision.details.pool.queued > 0);
      if (!isStuck) atZero.end(subject, atMs);
      else if (!atZero.has(subject)) atZero.begin(subject, atMs, decision);
    },
    finish(run) {
      const stuck = atZero
        .finish()
        .filter(({ longestMs }) => longestMs >= WAIT_MS)
        .map((tally): Symptom => ({
          kind: "PoolStuckAtZero",
          ...headingOf(tally),
          variant: tally.cause.reason,
          decision: tally.cause,
        }));
      const ofPools = [...pools].flatMap(([subject, pool]) => [
        causeOfWaits(
          subject,
          pool,
          stuck.find((symptom) => symptom.subject === subject),
          run,
        ),
        pool.lost,
      ]);
      return [...homeless.values(), ...ofPools.filter((symptom) => symptom !== undefined)];
    },
  };
}
