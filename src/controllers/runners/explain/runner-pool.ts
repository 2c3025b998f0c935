import { formatDuration } from "../../../model/duration.js";
import { listed } from "../../../model/names.js";
import { counted } from "../../../model/numbers.js";
import { activeFault, countOf, type Explanation, present, quote } from "../../../wording/explanation.js";
import type { Note, SubjectHistory } from "../../../wording/history.js";
import { hasPoolState, type PoolDecision, type UncountedJobs } from "../model/decisions.js";
import { blindSpotFix, describeArithmetic, describeBlindSpot, describeScaleSet } from "./wording.js";

function arithmetic(pass: PoolDecision): string {
  switch (pass.reason) {
    case "FixedReplicas":
      return "the scenario says so, and nothing scales it";
    case "RunnerAutoscalingFailure":
      return `its autoscaler fails (${pass.details.error})`;
    case "AssignedJobs":
    case "MaxRunners":
      return describeScaleSet(pass.details);
    default:
      return describeArithmetic(pass);
  }
}

/** Jobs that the autoscaler does not count. Scaling on the busy share alone overlooks none, unless the pool is at zero. */
function overlookedJobs(pass: PoolDecision | undefined): readonly UncountedJobs[] {
  if (!pass || !("uncounted" in pass.details)) return [];
  return pass.details.uncounted.filter(({ cause }) => pass.to === 0 || cause !== "no-queue-metric");
}

/** Read from the pool as it is now, since a pass sees it before its own decision takes effect. */
function queueSentence(history: SubjectHistory, pass: PoolDecision | undefined): string | false {
  const [queued, desired, online] = [
    countOf(history, "queued"),
    countOf(history, "desired"),
    countOf(history, "online"),
  ];
  const pending = history.pendingPods.get(history.subject.name) ?? 0;
  const coming = desired - online - pending;
  const causes = [
    coming > 0 &&
      `${counted(coming, "runner")} to ${pass?.details.pool.waitingFor === "replacement" ? "be replaced" : "start"}`,
    pending > 0 && `room on a node for ${counted(pending, "runner")}`,
    queued > desired - online && (desired === 0 ? "a scale-up" : "a runner to come free"),
  ];
  const blindSpots = listed([...new Set(overlookedJobs(pass).map(describeBlindSpot))]);
  const but = blindSpots && `; not all are counted, because ${blindSpots}`;
  const tail = desired === 0 && blindSpots ? `, but ${blindSpots}` : but;
  return (
    queued > 0 &&
    `${counted(queued, "queued job waits", "queued jobs wait")} for ${causes.filter(Boolean).join(", then for ")}${tail}.`
  );
}

function autoscalerNotes(pass: PoolDecision): Note[] {
  const { details } = pass;
  const when = `last pass at ${formatDuration(pass.atMs)}`;
  if ("assignedJobs" in details) {
    return [
      {
        topic: "limits",
        text: `minRunners ${details.minRunners} (spares on top of the jobs), maxRunners ${details.maxRunners}; ${when}`,
      },
    ];
  }
  if (!("wanted" in details)) return [];
  const { minReplicas, maxReplicas, override, reserved, heldUntilMs, wanted } = details;
  const scheduled = override
    ? ` (scheduledOverrides.${override.index}, until ${formatDuration(override.untilMs)})`
    : "";
  return present(
    reserved > 0 && {
      topic: "reserved",
      text: `webhooks hold ${counted(reserved, "runner")}, each until its job ends or the trigger's duration runs out`,
    },
    heldUntilMs !== null && {
      topic: "hold",
      text: `${wanted} would do, but scaleDownDelaySecondsAfterScaleOut keeps the count until ${formatDuration(heldUntilMs)}`,
    },
    { topic: "limits", text: `minReplicas ${minReplicas}${scheduled}, maxReplicas ${maxReplicas}; ${when}` },
    ...[...new Set(overlookedJobs(pass).map(blindSpotFix))].map((text) => ({ topic: "try", text })),
  );
}

export function explainRunnerPool(history: SubjectHistory): Explanation {
  const { subject, about, related, lastResize } = history;
  const pass = about.all().findLast(hasPoolState);
  const pending = history.explainPending();
  const count = `${subject.id} wants ${counted(countOf(history, "desired"), "runner")}${pass ? `: ${arithmetic(pass)}` : ""}.`;
  const state = `${countOf(history, "online")} online, ${countOf(history, "busy")} busy, ${counted(countOf(history, "queued"), "job")} queued`;
  const longestWaitMs = pass?.details.pool.longestWaitMs ?? 0;
  return {
    answer: [count, queueSentence(history, pass), pending && `The pool ${pending.clause}.`].filter(Boolean).join(" "),
    decision: pass,
    notes: present(
      { topic: "now", text: state },
      longestWaitMs > 0 &&
        countOf(history, "queued") > 0 && {
          topic: "queue",
          text: `at ${formatDuration(pass?.atMs ?? 0)} the oldest job had waited ${formatDuration(longestWaitMs)}`,
        },
      ...(pending?.notes ?? []),
      overlookedJobs(pass).length > 0 && quote("missed", about.latest("JobsNotCounted"), history),
      activeFault(related.latest("GithubApiFailure"), history),
      quote("changed", lastResize, history),
      quote("stopping", about.latest("GracefulStop"), history),
      quote("cancelled", about.latest("JobCancelled"), history),
      quote("failed", about.latest("JobLost", "JobTimedOut", "JobRanTooLong"), history),
      ...(pass ? autoscalerNotes(pass) : []),
    ),
  };
}
