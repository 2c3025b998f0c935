import type { DecisionFor } from "../../../../model/decision.js";
import { formatDuration, MINUTE_MS } from "../../../../model/duration.js";
import { listed } from "../../../../model/names.js";
import type { Run } from "../../../../model/run.js";
import type { Scenario } from "../../../../model/scenario.js";
import { subjectName } from "../../../../model/subject.js";
import { Episodes, headingOf } from "../../../../wording/episodes.js";
import { lasting } from "../../../../wording/phrases.js";
import { isPendingSignal, pendingFor, pendingTrack } from "../../../../wording/pod-waits.js";
import { isPositive, lengthMs, measuredSpan, spansWhere, totalMs } from "../../../../wording/spans.js";
import type { Detector, FindingKinds, Symptom } from "../../../../wording/symptom.js";
import type { ClusterDecision } from "../../model/decisions.js";
import { quoted } from "../wording.js";

/** A failure that another group makes good sooner than this is a fallback that works. */
const WAIT_MS = 5 * MINUTE_MS;
const HALT_MS = 2 * MINUTE_MS;
/** Enough to show a circle. */
const FAILURES_KEPT = 6;

interface FailingGroup {
  first: Backoff;
  lastAtMs: number;
  failures: number;
  /** Whose pods it failed to serve. */
  owners: Set<string>;
  /** Its last scale-up was a retry, chosen over this group, which has never failed. */
  skipped: string | null;
  circling: { atMs: number; skipped: string; failures: Backoff[] } | null;
}

function symptomOf(subject: string, group: FailingGroup, run: Run, scenario: Scenario): Symptom | null {
  const { first, lastAtMs, failures, circling } = group;
  const owners = [...group.owners];
  const waits = spansWhere(pendingTrack(run, owners), measuredSpan(scenario), isPositive).filter(
    (wait) => lengthMs(wait) >= WAIT_MS && wait.fromMs <= lastAtMs && wait.toMs >= first.atMs,
  );
  if (waits.length === 0) return null;
  const heading = { subject, atMs: first.atMs, lastedMs: totalMs(waits), spans: waits, owners };
  const wait = circling && waits.find(({ fromMs, toMs }) => fromMs <= circling.atMs && circling.atMs <= toMs);
  // A circle is a group that fails twice while the same pods wait.
  const inWait = circling?.failures.filter(({ atMs }) => wait && atMs >= wait.fromMs) ?? [];
  if (circling && inWait.filter((failure) => failure.subject === subject).length > 1) {
    return { kind: "BackoffGoesInCircles", ...heading, failures: inWait, skipped: circling.skipped };
  }
  return { kind: "ScaleUpsFail", ...heading, variant: first.reason, first, failures };
}

/** Groups that fail to deliver nodes. */
export function detectFailedScaleUps(scenario: Scenario): Detector {
  const groups = new Map<string, FailingGroup>();
  const lastScaleUps = new Map<string, DecisionFor<"ScaledUpGroup">>();
  let recent: Backoff[] = [];

  const noteFailure = (decision: Backoff): void => {
    const { subject, atMs } = decision;
    const group = groups.get(subject) ?? {
      first: decision,
      lastAtMs: atMs,
      failures: 0,
      owners: new Set<string>(),
      skipped: null,
      circling: null,
    };
    groups.set(subject, group);
    Object.assign(group, { lastAtMs: atMs, failures: group.failures + 1 });
    // A resize that is rejected names no pods: the refusals that follow it do.
    const request = decision.reason === "FailedToScaleUpGroup" ? undefined : lastScaleUps.get(subject);
    for (const owner of request?.details.pods ?? []) group.owners.add(owner.subject);
    recent = [...recent.slice(1 - FAILURES_KEPT), decision];
    if (group.skipped !== null) group.circling ??= { atMs, skipped: group.skipped, failures: recent };
  };

  const noteChoice = ({ subject, details }: DecisionFor<"ScaledUpGroup">): void => {
    const group = groups.get(subject);
    if (group)
      group.skipped = details.options.find((option) => !groups.has(`nodeGroups.${option.group}`))?.group ?? null;
  };

  const noteRefusal = ({ subject, details }: DecisionFor<"ScaleUpNoOptionsAvailable">): void => {
    for (const { group, cause } of details.refused) {
      if (cause === "backoff" || cause === "unhealthy") groups.get(`nodeGroups.${group}`)?.owners.add(subject);
    }
  };

  return {
    records: (signal) => scenario.nodeGroups.length > 0 && isPendingSignal(signal),
    hears: ["cluster"],
    onDecision(decision) {
      if (decision.reason === "ScaledUpGroup") lastScaleUps.set(decision.subject, decision);
      if (decision.atMs < scenario.measureFromMs) return;
      if (decision.action === "backoff") noteFailure(decision);
      else if (decision.reason === "ScaledUpGroup") noteChoice(decision);
      else if (decision.reason === "ScaleUpNoOptionsAvailable") noteRefusal(decision);
    },
    finish(run) {
      const symptoms = [...groups].flatMap(([subject, group]) => symptomOf(subject, group, run, scenario) ?? []);
      // One circle speaks for all the groups in it.
      const circle = symptoms.find((symptom) => symptom.kind === "BackoffGoesInCircles");
      return symptoms.filter(
        (symptom) => symptom === circle || !circle?.failures.some(({ subject }) => subject === symptom.subject),
      );
    },
  };
}

/** Spells in which the autoscaler stood down. */
export function detectHalts(scenario: Scenario): Detector {
  const halts = new Episodes<DecisionFor<"ClusterUnhealthy">>(scenario);
  return {
    hears: ["cluster"],
    onDecision(decision) {
      if (decision.reason === "ClusterHealthy") halts.end(decision.subject, decision.atMs);
      else if (decision.reason === "ClusterUnhealthy" || decision.reason === "NoReadyNodes")
        halts.begin(decision.subject, decision.atMs, decision);
    },
    finish: () =>
      halts
        .finish()
        .filter(({ longestMs }) => longestMs >= HALT_MS)
        .map((tally) => ({ kind: "ClusterUnhealthy", ...headingOf(tally), decision: tally.cause })),
  };
}

export type Backoff = Extract<ClusterDecision, { action: "backoff" }>;

const FAILURE_FIXES: Record<Backoff["reason"], string> = {
  ScaleUpTimedOut:
    "Add a group to fall back on, and set max-node-provision-time a little above the time that a good node takes.",
  ScaleUpFailed: "Add a group of another instance type or zone to fall back on.",
  FailedToScaleUpGroup: "Check the cloud's quotas and the autoscaler's permissions, and add a group to fall back on.",
};

function ownersWait({ owners, lastedMs }: { owners: readonly string[]; lastedMs: number }): string {
  return `Pods of ${listed(owners.map(subjectName))} were pending for ${pendingFor(owners, lastedMs)}.`;
}

declare module "../../../../wording/symptom.js" {
  interface Facts {
    ClusterUnhealthy: { decision: DecisionFor<"ClusterUnhealthy"> };
    BackoffGoesInCircles: { failures: Backoff[]; skipped: string; owners: string[] };
    ScaleUpsFail: { first: Backoff; failures: number; owners: string[] };
  }
}

export const FAILURE_FINDINGS: FindingKinds<"ClusterUnhealthy" | "BackoffGoesInCircles" | "ScaleUpsFail"> = {
  ClusterUnhealthy: {
    rank: 10,
    meaning: "Too many unready nodes stopped Cluster Autoscaler",
    explainsWaits: "all",
    words: ({ lastedMs, decision }) => ({
      title: `Cluster Autoscaler stood still for ${lasting(lastedMs)}`,
      evidence: quoted(decision),
      cost: "No node was added or removed meanwhile, in any group.",
      suggestion:
        decision.reason === "NoReadyNodes"
          ? "Set scale-up-from-zero to true."
          : `To scale through such a failure, raise ok-total-unready-count to ${decision.details.unready}, or raise max-total-unready-percentage.`,
    }),
  },
  BackoffGoesInCircles: {
    rank: 90,
    meaning: "Groups that have failed are tried again, ahead of one that has not",
    explainsWaits: "all",
    words: ({ subject, lastedMs, failures, skipped, owners }, { scenario }) => ({
      title: `The autoscaler went back to failing groups while ${skipped} could have served`,
      evidence: `Scale-ups failed in turn: ${failures.map((failure) => `${subjectName(failure.subject)} at ${formatDuration(failure.atMs)}`).join(", ")}. The backoff of ${subjectName(subject)} ended before the pods had a node, and the expander chose it again over ${skipped}.`,
      cost: ownersWait({ owners, lastedMs }),
      suggestion: `Raise initial-node-group-backoff-duration (now ${formatDuration(scenario.clusterAutoscaler?.["initial-node-group-backoff-duration"] ?? 0)}) above the time that it takes all preferred groups to fail, or lower max-node-provision-time.`,
    }),
  },
  ScaleUpsFail: {
    rank: 100,
    meaning: "A group cannot deliver nodes, and pods wait",
    explainsWaits: "all",
    words: ({ subject, lastedMs, first, failures, owners }) => ({
      title: `${subjectName(subject)} failed to deliver nodes${failures > 1 ? ` ${failures} times` : ""}`,
      evidence: quoted(first),
      cost: ownersWait({ owners, lastedMs }),
      suggestion: FAILURE_FIXES[first.reason],
    }),
  },
};
