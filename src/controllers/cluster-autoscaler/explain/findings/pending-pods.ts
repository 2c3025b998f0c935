import { highest } from "../../../../engine/collections.js";
import type { Decision, DecisionFor } from "../../../../model/decision.js";
import { formatDuration, MINUTE_MS } from "../../../../model/duration.js";
import { listed } from "../../../../model/names.js";
import type { Run } from "../../../../model/run.js";
import { hasUnlimitedCapacity, type Scenario } from "../../../../model/scenario.js";
import { subjectName } from "../../../../model/subject.js";
import { figuresOf } from "../../../../wording/figures.js";
import { lasting, quoting, sentences } from "../../../../wording/phrases.js";
import {
  isCountedExactly,
  isPendingSignal,
  pendingFor,
  pendingTrack,
  type PodWait,
  podWait,
  REFUSED_MS,
  waitOf,
} from "../../../../wording/pod-waits.js";
import {
  isPositive,
  joined,
  lengthMs,
  measuredSpan,
  overlap,
  type Span,
  spansWhere,
} from "../../../../wording/spans.js";
import type { Detector, FindingKinds, Symptom } from "../../../../wording/symptom.js";
import { hasPoolState } from "../../../runners/model/decisions.js";
import type { GroupRefusal } from "../../model/decisions.js";
import { describeGroupRefusals } from "../wording-scale-up.js";
import { quoted } from "../wording.js";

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
  hasPreempted: boolean;
  /** When groups grew for its pods. */
  servedAtMs: number[];
}

function newOwner(): Owner {
  return { byKind: new Map(), open: null, unschedulable: null, lastRefusal: null, hasPreempted: false, servedAtMs: [] };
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

type Misfit = Extract<GroupRefusal, { cause: "no-fit" }>;

function misjudgedGroup(refused: readonly GroupRefusal[]): Misfit | undefined {
  return refused.filter((refusal) => refusal.cause === "no-fit").find(({ misjudged }) => misjudged);
}

function misfitFix(wrong: Misfit | undefined): string {
  if (!wrong?.misjudged) return "Change the pods' requests, selector or tolerations, or add a group that suits them.";
  return "templateLacks" in wrong.misjudged
    ? `Add what is missing to the template of ${wrong.group}; on AWS, as k8s.io/cluster-autoscaler/node-template tags. Or keep one of its nodes, which then stands for the group.`
    : `Split ${wrong.group} into one group for each zone, and set balance-similar-node-groups.`;
}

/** The expendable workloads that hold room which the autoscaler takes for free. */
function expendableIn({ workloads, clusterAutoscaler }: Scenario, run: Run): string[] {
  const cutoff = clusterAutoscaler?.["expendable-pods-priority-cutoff"] ?? -Infinity;
  return workloads
    .filter(({ id, template }) => template.priority < cutoff && figuresOf(run, "workloads", `workloads.${id}`).podHours)
    .map(({ id }) => id);
}

function refusedSymptom(kind: RefusedKind, decision: Refusal, atMs: number, wait: PodWait): Symptom {
  const facts = { subject: wait.owner, atMs, lastedMs: wait.waitMs, ...wait };
  const refused = refusedGroups(decision);
  if (kind === "PinnedAtClusterLimit") return { kind, ...facts, decision };
  if (kind === "PodsFitNoGroup") return { kind, ...facts, variant: misfitFix(misjudgedGroup(refused)), refused };
  const full = refused.filter(({ cause }) => cause === "max-size");
  return { kind, ...facts, subject: `nodeGroups.${full[0]?.group}`, refused: full };
}

/** Pods that get no node. */
export function detectPendingPods(scenario: Scenario): Detector {
  const measured = measuredSpan(scenario);
  const owners = new Map<string, Owner>();
  const ownerOf = (subject: string): Owner => {
    const owner = owners.get(subject) ?? newOwner();
    owners.set(subject, owner);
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

  const noteScaleUp = (decision: DecisionFor<"ScaledUpGroup">): void => {
    for (const { subject } of decision.details.pods) ownerOf(subject).servedAtMs.push(decision.atMs);
    for (const subject of fullyServed(decision)) close(owners.get(subject), decision.atMs);
  };

  const refusedSymptoms = (subject: string, owner: Owner, run: Run): Symptom[] =>
    [...owner.byKind].flatMap(([kind, { first, spans }]) => {
      const track = pendingTrack(run, [subject]);
      const pieces = spans
        .flatMap((span) => spansWhere(track, span, isPositive).filter(({ fromMs }) => fromMs === span.fromMs))
        .map((span) => overlap(span, measured));
      const waits = joined(pieces).filter((span) => lengthMs(span) >= Math.min(REFUSED_MS, lengthMs(measured) / 2));
      return waits[0] ? refusedSymptom(kind, first, waits[0].fromMs, waitOf(subject, waits, track, scenario)) : [];
    });

  const unexplained = (
    subject: string,
    { unschedulable, lastRefusal, hasPreempted, servedAtMs }: Owner,
    run: Run,
  ): Symptom[] => {
    // Expendable pods are meant to wait.
    if (!isCountedExactly(subject) || lastRefusal?.reason === "PodsExpendable") return [];
    const track = pendingTrack(run, [subject]);
    const waits = spansWhere(track, measured, isPositive);
    const longest = highest(waits, (span) => lengthMs(span));
    if (!longest || lengthMs(longest) < REFUSED_MS) return [];
    const wait = waitOf(subject, [longest], track, scenario);
    const preempts = scenario.workloads.find(({ id }) => id === subjectName(subject))?.template.preempts ?? true;
    const isBehind =
      !servedAtMs.some((atMs) => atMs >= longest.fromMs && atMs <= longest.toMs) &&
      (preempts ? hasPreempted : lastRefusal === null);
    const expendable = isBehind ? expendableIn(scenario, run) : [];
    if (expendable.length > 0)
      return [
        {
          kind: "WaitsBehindExpendablePods",
          variant: String(preempts),
          subject,
          atMs: longest.fromMs,
          lastedMs: wait.waitMs,
          ...wait,
          expendable,
          preempts,
        },
      ];
    if (lengthMs(longest) < Math.min(UNEXPLAINED_MS, lengthMs(measured))) return [];
    const decisions = [unschedulable, lastRefusal].filter((decision) => decision !== null);
    return [{ kind: "PodsStayPending", subject, atMs: longest.fromMs, lastedMs: wait.waitMs, ...wait, decisions }];
  };

  return {
    records: (signal) => !hasUnlimitedCapacity(scenario) && isPendingSignal(signal),
    hears: ["scheduler", "cluster", "runners"],
    onDecision(decision) {
      const { subject, atMs } = decision;
      if (decision.reason === "Preempted") ownerOf(subject).hasPreempted = true;
      else if (decision.reason === "Unschedulable") ownerOf(subject).unschedulable = decision;
      else if (decision.action === "no-scale-up") ownerOf(subject).lastRefusal = decision;
      else if (decision.reason === "ScaledUpGroup") noteScaleUp(decision);
      else if (hasPoolState(decision) && decision.details.pool.pending === 0) close(owners.get(subject), atMs);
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

declare module "../../../../wording/symptom.js" {
  interface Facts {
    PodsFitNoGroup: PodWait & { refused: GroupRefusal[] };
    PinnedAtMaxSize: PodWait & { refused: GroupRefusal[] };
    PinnedAtClusterLimit: PodWait & {
      decision: DecisionFor<"ScaleUpLimitedByMaxNodesTotal" | "ScaleUpNoOptionsAvailable">;
    };
    WaitsBehindExpendablePods: PodWait & { expendable: string[]; preempts: boolean };
    PodsStayPending: PodWait & { decisions: Decision[] };
  }
}

export const PENDING_FINDINGS: FindingKinds<RefusedKind | "PodsStayPending" | "WaitsBehindExpendablePods"> = {
  PodsFitNoGroup: {
    rank: 20,
    meaning: "Pending pods fit a new node of no group",
    explainsWaits: "own",
    words(symptom, { run }) {
      const wrong = misjudgedGroup(symptom.refused);
      return {
        title: `Pods of ${subjectName(symptom.owner)} fit no node group${wrong ? ", as the autoscaler sees them" : ""}`,
        evidence: wrong
          ? `A new node of ${wrong.group} could take them, but to the autoscaler ${describeGroupRefusals([wrong])}.`
          : `A new node would not help: ${describeGroupRefusals(symptom.refused, 4)}.`,
        cost: podWait(symptom, run),
        suggestion: misfitFix(wrong),
      };
    },
  },
  WaitsBehindExpendablePods: {
    rank: 128,
    meaning: "Pods wait for room that expendable pods hold, and no node is added",
    explainsWaits: "own",
    words: (symptom, { run }) => ({
      title: `Pods of ${subjectName(symptom.owner)} waited ${lasting(symptom.lastedMs)} behind expendable pods of ${listed(symptom.expendable)}`,
      evidence: `The autoscaler counts the room of pods below expendable-pods-priority-cutoff as free, so it adds no node. But ${symptom.preempts ? "the pods that were preempted keep their room until they have shut down" : "these pods have preemptionPolicy Never, so the scheduler removes none for them"}.`,
      cost: podWait(symptom, run),
      suggestion: symptom.preempts
        ? "Shorten the expendable pods' shutdown, or raise their priority to the cutoff."
        : "Let the waiting pods preempt, or raise the other pods' priority to the cutoff.",
    }),
  },
  PinnedAtMaxSize: {
    rank: 110,
    meaning: "Pods wait because their group is at `maxSize`",
    explainsWaits: "own",
    words: (symptom, { run }) => ({
      title: `${listed(symptom.refused.map(({ group }) => group))} could not grow past maxSize for ${pendingFor([symptom.owner], symptom.lastedMs)}`,
      evidence: `From ${formatDuration(symptom.atMs)}, pods of ${subjectName(symptom.owner)} needed a node, but ${describeGroupRefusals(symptom.refused)}.`,
      cost: podWait(symptom, run),
      suggestion: `Raise ${symptom.subject}.maxSize, or lower the pods' requests.`,
    }),
  },
  PinnedAtClusterLimit: {
    rank: 120,
    meaning: "Pods wait because the cluster is at its limit of nodes, cores, memory or GPUs",
    explainsWaits: "own",
    words: (symptom, { run }) => ({
      title: `A limit on the whole cluster kept pods of ${subjectName(symptom.owner)} waiting for ${pendingFor([symptom.owner], symptom.lastedMs)}`,
      evidence: quoted(symptom.decision),
      cost: podWait(symptom, run),
      suggestion: "Raise the limit: max-nodes-total, cores-total, memory-total or gpu-total.",
    }),
  },
  PodsStayPending: {
    rank: 130,
    meaning: "Pods wait long for a node, and no other finding says why",
    words: (symptom, { run, scenario, describe }) => ({
      title: `Pods of ${subjectName(symptom.owner)} were pending for ${lasting(symptom.lastedMs)}`,
      evidence: sentences(...symptom.decisions.map(quoting(describe))),
      cost: podWait(symptom, run),
      suggestion:
        scenario.machinePools.length === (scenario.clusterAutoscaler === null ? scenario.nodeGroups.length : 0)
          ? "Nothing adds nodes here. Add nodes, or a node group and Cluster Autoscaler, or lower the pods' requests."
          : `Ask why no node is added: simulate explain FILE ${symptom.owner} --at ${formatDuration(symptom.atMs + Math.floor(symptom.lastedMs / 2000) * 1000)}`,
    }),
  },
};
