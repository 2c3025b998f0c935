import type { BatchSpec } from "../model/batch.js";
import { cronSchedule } from "../model/cron.js";
import { formatDuration } from "../model/duration.js";
import { listed } from "../model/names.js";
import { counted } from "../model/numbers.js";
import { countOf, type Explanation, present, quote } from "./explanation.js";
import type { Note, SubjectHistory } from "./history.js";
import { describeRefusal, refusalFix } from "./workloads.js";

const JOB_ENDS = ["JobCompleted", "BackoffLimitExceeded", "DeadlineExceeded", "PodFailurePolicy"] as const;

function batchOf({ scenario, subject }: SubjectHistory): BatchSpec | null {
  return (subject.scope === "workloads" && scenario.workloads.find(({ id }) => id === subject.id)?.batch) || null;
}

/** Why a Job under the Job controller's rules, or a CronJob, wants the pods that it does. Null for any other workload. */
export function whyBatchCount(history: SubjectHistory): string | null {
  const { about, scenario, atMs, describe } = history;
  const batch = batchOf(history);
  if (!batch) return null;
  const isSuspended = (about.latest("Suspended", "Resumed")?.reason ?? (batch.suspend && "Suspended")) === "Suspended";
  if (batch.cron) {
    const { startEpochMs } = scenario;
    const nextMs = cronSchedule(batch.cron.schedule, batch.cron).nextAfter(startEpochMs + atMs) - startEpochMs;
    const next = nextMs === Infinity ? "never comes" : `next comes at ${formatDuration(nextMs)}`;
    const outlook = isSuspended ? "it is suspended" : `its schedule "${batch.cron.schedule}" ${next}`;
    return `${countOf(history, "replicas") > 0 ? "its unfinished Jobs want that many" : "none of its Jobs is running"}, and ${outlook}`;
  }
  const end = about.latest(...JOB_ENDS);
  if (end) return `at ${formatDuration(end.atMs)}, ${describe(end)}`;
  if (isSuspended) return "it is suspended";
  const { parallelism, completions } = batch.job;
  const succeeded = countOf(history, "succeeded");
  if (completions !== null)
    return `its parallelism is ${parallelism}, and ${succeeded} of its ${counted(completions, "completion")} are done`;
  return succeeded > 0
    ? "a Job without completions makes no more pods once one has succeeded"
    : "that is its parallelism";
}

function jobNotes(history: SubjectHistory): Note[] {
  const { about, atMs } = history;
  const batch = batchOf(history);
  if (!batch) return [];
  const backoff = about.latest("JobBackOff");
  const waiting = backoff && backoff.atMs + backoff.details.waitMs > atMs && quote("back-off", backoff, history);
  if (!batch.cron) return present(waiting);
  const [runs, failed] = [countOf(history, "runs"), countOf(history, "failedRuns")];
  const latest = about.latest("JobStarted", "JobHeld");
  return present(
    {
      topic: "so far",
      text: `${counted(runs, "Job")} started, ${failed} failed; ${counted(countOf(history, "succeeded"), "pod")} succeeded`,
    },
    quote("started", about.latest("JobStarted"), history),
    quote("ended", about.latest(...JOB_ENDS), history),
    waiting,
    latest?.reason === "JobHeld" && quote("held", latest, history),
    quote("skipped", about.latest("JobSkipped"), history),
  );
}

/** The steps of the latest `drain` event on a node, or what such an event did to an owner's pods. */
function drainNotes(history: SubjectHistory): Note[] {
  const { about, mentioning } = history;
  const cordon = about.latest("NodeCordoned");
  if (!cordon) return present(quote("drained", mentioning.latest("DrainEvicted"), history));
  const step = about.latest("NodeCordoned", "DrainEvicted", "DrainHeldByBudget", "DrainRefused", "NodeDrained");
  return [cordon, about.latest("DrainLeavesPods"), step === cordon ? undefined : step, about.latest("NodeUncordoned")]
    .filter((decision) => decision && decision.atMs >= cordon.atMs)
    .flatMap((decision) => quote("drain event", decision, history) ?? []);
}

function volumeNotes({ pendingClaims }: SubjectHistory): Note[] {
  const texts = pendingClaims.map(({ name, zones }) => `${name} is in ${zones.join(" or ")}`);
  return present(
    texts.length > 0 && { topic: "volume", text: `${listed(texts, 5)}, and a pod goes only where its volumes are` },
  );
}

/** Adds what no autoscaler decides: admission, Jobs, volumes and `drain` events. */
export function withWorldNotes(explanation: Explanation, history: SubjectHistory): Explanation {
  const notes = [...explanation.notes, ...volumeNotes(history), ...jobNotes(history), ...drainNotes(history)];
  const refusal = history.about.latest("QuotaExceeded", "QuotaNeedsAmount", "OutsideLimitRange");
  const refused = countOf(history, "refused");
  if (!refusal || refused === 0) return { ...explanation, notes };
  const lastTry = `last tried at ${formatDuration(refusal.atMs)}; freed quota is taken only at the next try`;
  return {
    ...explanation,
    answer: `${explanation.answer} The API server refuses ${refused} of its pods: ${describeRefusal(refusal)}.`,
    notes: [
      ...notes,
      ...present(refusal.reason === "QuotaExceeded" && { topic: "refused", text: lastTry }),
      { topic: "try", text: refusalFix(refusal), decision: refusal },
    ],
  };
}
