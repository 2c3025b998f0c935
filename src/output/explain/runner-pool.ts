import type { Dossier } from "../../analysis/explain/dossier.js";
import { hasPoolState, type PoolDecision } from "../../model/decision-kinds.js";
import { formatDuration } from "../../model/duration.js";
import { describeDecision } from "../wording/decision.js";
import { blindSpotMend } from "../wording/mends.js";
import { counted } from "../wording/numbers.js";
import { activeFault, countOf, type Explanation, type Note, present, quote } from "./explanation.js";
import { explainPending } from "./pending-pods.js";

/** The pass in its usual words, less the queue, which may have moved on since. */
function arithmetic(pass: PoolDecision): string {
  if (pass.reason === "FixedReplicas") return "the scenario says so, and nothing scales it";
  const pool = { ...pass.details.pool, waitingFor: null };
  return describeDecision(Object.assign({}, pass, { details: { ...pass.details, pool } }));
}

/** Read from the pool as it is now, since a pass sees it before its own decision takes effect. */
function queueSentence(dossier: Dossier): string | false {
  const [queued, desired, online] = [
    countOf(dossier, "queued"),
    countOf(dossier, "desired"),
    countOf(dossier, "online"),
  ];
  const pending = dossier.pendingPods.get(dossier.subject.name) ?? 0;
  const coming = desired - online - pending;
  const causes = [
    coming > 0 && `${counted(coming, "runner")} to start`,
    pending > 0 && `a node for ${counted(pending, "runner")}`,
  ];
  const rest = desired === 0 ? "a scale-up" : "a free runner";
  const all = [...causes, queued > desired - online && rest].filter(Boolean);
  return queued > 0 && `${counted(queued, "queued job waits", "queued jobs wait")} for ${all.join(", or for ")}.`;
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
  const { minReplicas, maxReplicas, override, reserved, heldUntilMs, wanted, uncounted } = details;
  const scheduled = override
    ? ` (scheduledOverrides.${override.index}, until ${formatDuration(override.untilMs)})`
    : "";
  const overlooked = pass.to === 0 ? uncounted : uncounted.filter(({ cause }) => cause !== "no-queue-metric");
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
    ...[...new Set(overlooked.map(blindSpotMend))].map((text) => ({ topic: "try", text })),
  );
}

export function explainRunnerPool(dossier: Dossier): Explanation {
  const { subject, own, around, lastResize, atMs } = dossier;
  const pass = own.all().findLast(hasPoolState);
  const pending = explainPending(dossier);
  const count = `${subject.id} wants ${counted(countOf(dossier, "desired"), "runner")}${pass ? `: ${arithmetic(pass)}` : ""}.`;
  const state = `${countOf(dossier, "online")} online, ${countOf(dossier, "busy")} busy, ${counted(countOf(dossier, "queued"), "job")} queued`;
  const longestWaitMs = pass?.details.pool.longestWaitMs ?? 0;
  const isOverlooking = pass && "uncounted" in pass.details && pass.details.uncounted.length > 0;
  return {
    answer: [count, queueSentence(dossier), pending?.sentence].filter(Boolean).join(" "),
    decision: pass,
    notes: present(
      { topic: "now", text: state },
      longestWaitMs > 0 &&
        countOf(dossier, "queued") > 0 && {
          topic: "queue",
          text: `the oldest job ${pass?.atMs === atMs ? "has" : `had at ${formatDuration(pass?.atMs ?? 0)}`} waited ${formatDuration(longestWaitMs)}`,
        },
      ...(pending?.notes ?? []),
      isOverlooking && quote("missed", own.latest("JobsNotCounted"), dossier),
      activeFault(around.latest("GithubApiFailure"), dossier),
      quote("changed", lastResize, dossier),
      quote("failed", own.latest("JobLost", "JobTimedOut", "JobRanTooLong"), dossier),
      ...(pass ? autoscalerNotes(pass) : []),
    ),
  };
}
