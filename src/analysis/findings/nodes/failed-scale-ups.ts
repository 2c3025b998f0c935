import type { Scenario } from "../../../model/scenario.js";
import { isPositive, measuredSpan, spansWhere, totalMs } from "../../spans.js";
import { trackOf } from "../../tracks.js";
import { Episodes, headingOf } from "../episodes.js";
import { MINUTE_MS } from "../lasting.js";
import type { DecisionFor } from "../../../model/decision-kinds.js";
import type { Backoff, Detector, Symptom } from "../symptom.js";

/** A failure that another group makes good sooner than this is a fallback that works. */
const WAIT_MS = 5 * MINUTE_MS;
const HALT_MS = 2 * MINUTE_MS;
/** Enough to show a circle. */
const FAILURES_KEPT = 6;

interface FailingGroup {
  first: Backoff;
  lastAtMs: number;
  failures: number;
  /** Its last scale-up was a retry, chosen over this group, which has never failed. */
  passedOver: string | null;
  circling: { atMs: number; passedOver: string; failures: Backoff[] } | null;
}

/** Groups that fail to deliver nodes. */
export function detectFailedScaleUps(scenario: Scenario): Detector {
  const groups = new Map<string, FailingGroup>();
  let recent: Backoff[] = [];

  const noteFailure = (decision: Backoff): void => {
    const { subject, atMs } = decision;
    const group = groups.get(subject) ?? {
      first: decision,
      lastAtMs: atMs,
      failures: 0,
      passedOver: null,
      circling: null,
    };
    groups.set(subject, group);
    Object.assign(group, { lastAtMs: atMs, failures: group.failures + 1 });
    recent = [...recent.slice(1 - FAILURES_KEPT), decision];
    if (group.passedOver !== null) group.circling ??= { atMs, passedOver: group.passedOver, failures: recent };
  };

  const noteChoice = ({ subject, details }: DecisionFor<"ScaledUpGroup">): void => {
    const group = groups.get(subject);
    if (group)
      group.passedOver = details.options.find((option) => !groups.has(`nodeGroups.${option.group}`))?.group ?? null;
  };

  return {
    records: (signal) => signal === "cluster.pendingPods",
    hears: ["cluster"],
    onDecision(decision) {
      if (decision.atMs < scenario.measureFromMs) return;
      if (decision.action === "backoff") noteFailure(decision);
      else if (decision.reason === "ScaledUpGroup") noteChoice(decision);
    },
    finish(run) {
      if (groups.size === 0) return [];
      const waits = spansWhere(trackOf(run.signals, "cluster.pendingPods"), measuredSpan(scenario), isPositive).filter(
        (wait) => wait.toMs - wait.fromMs >= WAIT_MS,
      );
      const symptoms = [...groups].flatMap(([subject, { first, lastAtMs, failures, circling }]): Symptom | [] => {
        const during = waits.filter(({ fromMs, toMs }) => fromMs <= lastAtMs && toMs >= first.atMs);
        if (during.length === 0) return [];
        const heading = { subject, atMs: first.atMs, lastedMs: totalMs(during) };
        const wait = circling && during.find(({ fromMs, toMs }) => fromMs <= circling.atMs && circling.atMs <= toMs);
        // A circle is a group that fails twice while the same pods wait.
        const inWait = circling?.failures.filter(({ atMs }) => wait && atMs >= wait.fromMs) ?? [];
        if (circling && inWait.filter((failure) => failure.subject === subject).length > 1) {
          return { kind: "BackoffGoesInCircles", ...heading, failures: inWait, passedOver: circling.passedOver };
        }
        return { kind: "ScaleUpsFail", ...heading, variant: first.reason, first, failures };
      });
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
