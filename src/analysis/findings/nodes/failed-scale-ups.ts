import type { DecisionFor } from "../../../model/decision-kinds.js";
import { MINUTE_MS } from "../../../model/duration.js";
import type { Run } from "../../../model/run.js";
import type { Scenario } from "../../../model/scenario.js";
import { isPositive, lengthMs, measuredSpan, spansWhere, totalMs } from "../../../wording/spans.js";
import { Episodes, headingOf } from "../episodes.js";
import type { Backoff, Detector, Symptom } from "../symptom.js";
import { isPendingSignal, pendingTrack } from "./pending-track.js";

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
  passedOver: string | null;
  circling: { atMs: number; passedOver: string; failures: Backoff[] } | null;
}

function symptomOf(subject: string, group: FailingGroup, run: Run, scenario: Scenario): Symptom | null {
  const { first, lastAtMs, failures, circling } = group;
  const owners = [...group.owners];
  const waits = spansWhere(pendingTrack(run, owners), measuredSpan(scenario), isPositive).filter(
    (wait) => lengthMs(wait) >= WAIT_MS && wait.fromMs <= lastAtMs && wait.toMs >= first.atMs,
  );
  if (waits.length === 0) return null;
  const heading = { subject, atMs: first.atMs, lastedMs: totalMs(waits), owners };
  const wait = circling && waits.find(({ fromMs, toMs }) => fromMs <= circling.atMs && circling.atMs <= toMs);
  // A circle is a group that fails twice while the same pods wait.
  const inWait = circling?.failures.filter(({ atMs }) => wait && atMs >= wait.fromMs) ?? [];
  if (circling && inWait.filter((failure) => failure.subject === subject).length > 1) {
    return { kind: "BackoffGoesInCircles", ...heading, failures: inWait, passedOver: circling.passedOver };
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
      passedOver: null,
      circling: null,
    };
    groups.set(subject, group);
    Object.assign(group, { lastAtMs: atMs, failures: group.failures + 1 });
    // A resize that is rejected names no pods: the refusals that follow it do.
    const request = decision.reason === "FailedToScaleUpGroup" ? undefined : lastScaleUps.get(subject);
    for (const owner of request?.details.pods ?? []) group.owners.add(owner.subject);
    recent = [...recent.slice(1 - FAILURES_KEPT), decision];
    if (group.passedOver !== null) group.circling ??= { atMs, passedOver: group.passedOver, failures: recent };
  };

  const noteChoice = ({ subject, details }: DecisionFor<"ScaledUpGroup">): void => {
    const group = groups.get(subject);
    if (group)
      group.passedOver = details.options.find((option) => !groups.has(`nodeGroups.${option.group}`))?.group ?? null;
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
