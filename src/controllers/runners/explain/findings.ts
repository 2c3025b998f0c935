import type { DecisionFor } from "../../../model/decision.js";
import { MINUTE_MS } from "../../../model/duration.js";
import { counted } from "../../../model/numbers.js";
import type { Run } from "../../../model/run.js";
import type { Scenario } from "../../../model/scenario.js";
import { subjectName } from "../../../model/subject.js";
import { ANNOTATIONS } from "../../../model/well-known.js";
import { Episodes, headingOf } from "../../../wording/episodes.js";
import { figuresOf } from "../../../wording/figures.js";
import { jobWaits, lasting } from "../../../wording/phrases.js";
import type { Detector, FindingKinds, Symptom } from "../../../wording/symptom.js";
import { hasPoolState, type PoolDecision, type RunnerDecision } from "../model/decisions.js";
import { blindSpotFix, quoted } from "./wording.js";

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
  const unplaced = new Map<string, Symptom>();
  return {
    hears: ["runners"],
    onDecision(decision) {
      if (decision.controller !== "runners") return;
      const { subject, atMs, to } = decision;
      if (decision.reason === "NoMatchingPool" && !unplaced.has(subject)) {
        unplaced.set(subject, { kind: "JobsFitNoPool", subject, atMs, lastedMs: scenario.durationMs - atMs, decision });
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
      return [...unplaced.values(), ...ofPools.filter((symptom) => symptom !== undefined)];
    },
  };
}

const LOSS_FIXES = new Map([
  ["evicted", `Annotate the runners' pods ${ANNOTATIONS.safeToEvict}: "false".`],
  [
    "workflow-pod-no-room",
    "Neither the scheduler nor an autoscaler sees a workflow pod. Add its requests to the runner's own and remove them from the hook template.",
  ],
  [
    "workflow-pod-not-admitted",
    "Raise the namespace's quota, or lower the pool's maximum so that each runner's workflow pod fits in it.",
  ],
  ["preempted", "Give the runners a priority as high as that of the pods that preempt them."],
]);

declare module "../../../wording/symptom.js" {
  interface Facts {
    JobsFitNoPool: { decision: DecisionFor<"NoMatchingPool"> };
    JobsNotCounted: { decision: DecisionFor<"JobsNotCounted"> };
    PoolStuckAtZero: { decision: PoolDecision };
    RunnerAutoscalerFails: { decision: DecisionFor<"RunnerAutoscalingFailure"> };
    PinnedAtMaxRunners: { decision: PoolDecision };
    JobsLost: { decision: DecisionFor<"JobLost">; jobs: number };
    JobsWaitLong: { decision: PoolDecision | null };
  }
}

export const RUNNER_FINDINGS: FindingKinds<
  | "JobsFitNoPool"
  | "JobsNotCounted"
  | "PoolStuckAtZero"
  | "RunnerAutoscalerFails"
  | "PinnedAtMaxRunners"
  | "JobsLost"
  | "JobsWaitLong"
> = {
  JobsFitNoPool: {
    rank: 30,
    meaning: "No runner pool has the labels and the scope that jobs need",
    words: ({ subject, decision }) => ({
      title: `No pool can run the jobs of ${subject}`,
      evidence: quoted(decision),
      cost: "They never start, and no pool's figures count them.",
      suggestion: "Correct the jobs' runs-on, or add the missing labels to a pool that serves their repository.",
    }),
  },
  JobsNotCounted: {
    rank: 40,
    meaning: "A pool's autoscaler overlooks jobs that the pool could run",
    words: ({ subject, decision }, { run }) => ({
      title: `${subjectName(subject)} does not scale up for some jobs that it could run`,
      evidence: quoted(decision),
      cost: `Such jobs start only on a runner that is there for another reason. ${jobWaits(run, subject)}`,
      suggestion: blindSpotFix(decision.details),
    }),
  },
  PoolStuckAtZero: {
    rank: 50,
    meaning: "A runner pool stays at zero while jobs queue",
    words: ({ subject, lastedMs, decision }, { run }) => {
      const [overlooked] = "uncounted" in decision.details ? decision.details.uncounted : [];
      return {
        title: `${subjectName(subject)} stayed at zero runners for ${lasting(lastedMs)} while jobs queued`,
        evidence: quoted(decision),
        cost: jobWaits(run, subject),
        suggestion: overlooked
          ? blindSpotFix(overlooked)
          : decision.reason === "FixedReplicas"
            ? "Raise its replicas, or give it an autoscaler."
            : "Set minReplicas to 1, and see that maxReplicas and a trigger's duration cover the jobs.",
      };
    },
  },
  RunnerAutoscalerFails: {
    rank: 60,
    meaning: "A pool's autoscaler fails, and leaves the count as it is",
    words: ({ subject, decision }, { run }) => ({
      title: `The autoscaler of ${subjectName(subject)} failed, and left the count as it was`,
      evidence: quoted(decision),
      cost: jobWaits(run, subject),
      suggestion:
        "Fix what the error names. A workflowJob trigger or a scale set does not depend on listing runs or runners.",
    }),
  },
  PinnedAtMaxRunners: {
    rank: 150,
    meaning: "Jobs wait because their pool is at its maximum",
    words: ({ subject, decision }, { run }) => {
      const setting = decision.reason === "MaxRunners" ? "maxRunners" : "maxReplicas";
      return {
        title: `Jobs queued while ${subjectName(subject)} was at ${setting} ${decision.to}`,
        evidence: quoted(decision),
        cost: jobWaits(run, subject),
        suggestion: `Raise ${setting}.`,
      };
    },
  },
  JobsLost: {
    rank: 170,
    meaning: "Runners lost their pods in the middle of jobs",
    words: ({ subject, lastedMs, jobs, decision }) => ({
      title: `${subjectName(subject)} lost ${counted(jobs, "running job")}`,
      evidence: quoted(decision),
      cost: `${lasting(lastedMs)} of work has to be done again.`,
      suggestion:
        LOSS_FIXES.get(decision.details.cause) ??
        "Run long jobs on nodes that are not taken away, such as on-demand ones.",
    }),
  },
  JobsWaitLong: {
    rank: 190,
    meaning: "Jobs wait long for a runner, and no other finding says why",
    words: ({ subject, decision }, { run }) => ({
      title: `Jobs wait long for a runner of ${subjectName(subject)}`,
      evidence: decision ? quoted(decision) : "The pool's count never changed, while its queue grew.",
      cost: jobWaits(run, subject),
      suggestion:
        "Keep more runners (replicas, minReplicas or minRunners), or scale on the queue or on webhooks rather than on the busy share.",
    }),
  },
};
