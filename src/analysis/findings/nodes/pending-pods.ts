import { highest } from "../../../engine/collections.js";
import type { Track } from "../../../engine/track.js";
import type { GroupRefusal } from "../../../model/cluster/decisions.js";
import { hasPoolState, type DecisionFor } from "../../../model/decision-kinds.js";
import type { Decision } from "../../../model/decision.js";
import { MINUTE_MS } from "../../../model/duration.js";
import type { Run } from "../../../model/run.js";
import { hasUnlimitedCapacity, type Scenario } from "../../../model/scenario.js";
import {
  isPositive,
  lengthMs,
  measuredSpan,
  overlap,
  spansWhere,
  stepsOf,
  totalMs,
  type Span,
} from "../../../wording/spans.js";
import type { Detector, PodWait, Symptom } from "../symptom.js";
import { isCountedExactly, isPendingSignal, pendingTrack } from "./pending-track.js";

/** A refusal that lasts this long is more than a passing one. A shorter run needs only half of its length. */
const REFUSED_MS = 2 * MINUTE_MS;
const UNEXPLAINED_MS = 10 * MINUTE_MS;

type Refusal = DecisionFor<"ScaleUpNoOptionsAvailable" | "ScaleUpLimitedByMaxNodesTotal">;
type RefusedKind = "PodsFitNoGroup" | "PinnedAtMaxSize" | "PinnedAtClusterLimit";

/** The times at which the autoscaler refused one owner's pods for one kind of cause. */
interface Refusals {
  first: Refusal;
  /** Each ends at the owner's next refusal or scale-up, or never; the pods may have found room before that. */
  spans: Span[];
}

interface Owner {
  byKind: Map<RefusedKind, Refusals>;
  open: Span | null;
  unschedulable: Decision | null;
  lastRefusal: Decision | null;
}

function refusedGroups(decision: Refusal): GroupRefusal[] {
  return decision.reason === "ScaleUpNoOptionsAvailable" ? decision.details.refused : [];
}

/** Null when a group that could serve is merely backed off or unhealthy, which its own findings cover. */
function kindOf(decision: Refusal): RefusedKind | null {
  if (decision.reason === "ScaleUpLimitedByMaxNodesTotal") return "PinnedAtClusterLimit";
  const causes = new Set(refusedGroups(decision).map(({ cause }) => cause));
  if (causes.has("backoff") || causes.has("unhealthy")) return null;
  if (causes.has("max-size")) return "PinnedAtMaxSize";
  if (causes.size === 0) return null;
  return causes.size === 1 && causes.has("no-fit") ? "PodsFitNoGroup" : "PinnedAtClusterLimit";
}

/** The owners whose refusal a scale-up ends, because it leaves no pod out. */
function fullyServed({ details: { pods, unschedulable } }: DecisionFor<"ScaledUpGroup">): string[] {
  const served = pods.reduce((sum, owner) => sum + owner.pods, 0);
  return served < unschedulable ? [] : pods.map(({ subject }) => subject);
}

function waitOf(owner: string, spans: readonly Span[], track: Track, scenario: Scenario): PodWait {
  const steps = spans.flatMap((span) => [...stepsOf(track, span)]);
  const podMs = steps.reduce((sumMs, step) => sumMs + Number(step.value) * lengthMs(step), 0);
  const unresolved = spans.at(-1)?.toMs === scenario.durationMs;
  return { owner, waitMs: totalMs(spans), podMs: isCountedExactly(owner) ? podMs : null, unresolved };
}

function refusedSymptom(kind: RefusedKind, decision: Refusal, atMs: number, wait: PodWait): Symptom {
  const facts = { subject: wait.owner, atMs, lastedMs: wait.waitMs, ...wait };
  const refused = refusedGroups(decision);
  if (kind === "PinnedAtClusterLimit") return { kind, ...facts, decision };
  if (kind === "PodsFitNoGroup") return { kind, ...facts, refused };
  const full = refused.filter(({ cause }) => cause === "max-size");
  return { kind, ...facts, subject: `nodeGroups.${full[0]?.group}`, refused: full };
}

/** Pods that get no node. */
export function detectPendingPods(scenario: Scenario): Detector {
  const measured = measuredSpan(scenario);
  const owners = new Map<string, Owner>();
  const ownerOf = (subject: string): Owner => {
    let owner = owners.get(subject);
    if (!owner)
      owners.set(subject, (owner = { byKind: new Map(), open: null, unschedulable: null, lastRefusal: null }));
    return owner;
  };
  const close = (owner: Owner | undefined, atMs: number): void => {
    if (!owner?.open) return;
    owner.open.toMs = atMs;
    owner.open = null;
  };

  const noteRefusal = (decision: Refusal): void => {
    const owner = ownerOf(decision.subject);
    close(owner, decision.atMs);
    const kind = kindOf(decision);
    if (kind === null) return;
    const refusals = owner.byKind.get(kind) ?? { first: decision, spans: [] };
    owner.byKind.set(kind, refusals);
    refusals.spans.push((owner.open = { fromMs: decision.atMs, toMs: scenario.durationMs }));
  };

  const refusedSymptoms = (subject: string, owner: Owner, run: Run): Symptom[] =>
    [...owner.byKind].flatMap(([kind, { first, spans }]) => {
      const track = pendingTrack(run, [subject]);
      const waits = spans
        .flatMap((span) => spansWhere(track, span, isPositive).filter(({ fromMs }) => fromMs === span.fromMs))
        .map((span) => overlap(span, measured))
        .filter((span) => lengthMs(span) >= Math.min(REFUSED_MS, lengthMs(measured) / 2));
      return waits[0] ? refusedSymptom(kind, first, waits[0].fromMs, waitOf(subject, waits, track, scenario)) : [];
    });

  const unexplained = (subject: string, { unschedulable, lastRefusal }: Owner, run: Run): Symptom[] => {
    // Expendable pods are meant to wait.
    if (!isCountedExactly(subject) || lastRefusal?.reason === "PodsExpendable") return [];
    const track = pendingTrack(run, [subject]);
    const waits = spansWhere(track, measured, isPositive);
    const longest = highest(waits, (span) => lengthMs(span));
    if (!longest || lengthMs(longest) < Math.min(UNEXPLAINED_MS, Math.max(REFUSED_MS, lengthMs(measured)))) return [];
    const wait = waitOf(subject, [longest], track, scenario);
    const decisions = [unschedulable, lastRefusal].filter((decision) => decision !== null);
    return [{ kind: "PodsStayPending", subject, atMs: longest.fromMs, lastedMs: wait.waitMs, ...wait, decisions }];
  };

  return {
    records: (signal) => !hasUnlimitedCapacity(scenario) && isPendingSignal(signal),
    hears: ["scheduler", "cluster", "runners"],
    onDecision(decision) {
      const { subject, atMs } = decision;
      if (decision.reason === "Unschedulable") ownerOf(subject).unschedulable = decision;
      else if (decision.action === "no-scale-up") ownerOf(subject).lastRefusal = decision;
      else if (decision.reason === "ScaledUpGroup")
        for (const served of fullyServed(decision)) close(owners.get(served), atMs);
      else if (hasPoolState(decision) && decision.details.pool.pending === 0) {
        close(owners.get(subject), atMs);
      }
      if (decision.reason === "ScaleUpNoOptionsAvailable" || decision.reason === "ScaleUpLimitedByMaxNodesTotal")
        noteRefusal(decision);
    },
    finish: (run) =>
      [...owners].flatMap(([subject, owner]) => {
        const refused = refusedSymptoms(subject, owner, run);
        return refused.length > 0 ? refused : unexplained(subject, owner, run);
      }),
  };
}
