import type { SignalValue, Track } from "../../engine/track.js";
import type { Decision } from "../../model/decision.js";
import type { Scenario } from "../../model/scenario.js";
import { subjectName } from "../../model/subject.js";
import { startSimulation } from "../../simulation/simulate.js";
import type { World } from "../../simulation/world.js";
import { subjectOf } from "../../wording/tracks.js";
import { LastWords } from "./last-words.js";
import { groupOfNode, type Subject } from "./subject.js";

/** Simulated time between two prunings of the signals. */
const STEP_MS = 600_000;
const NODE_VERDICTS = new Set(["keep", "unneeded", "drain"]);
const MEMBER_FIELDS = /\.(status|unneeded|unremovable|blockingReason)$/;

export interface Reading {
  value: SignalValue;
  sinceMs: number;
}

/** What the controllers had last said of one subject at one time. */
export interface Dossier {
  scenario: Scenario;
  subject: Subject;
  atMs: number;
  /** Its signals, by field. */
  signals: ReadonlyMap<string, Reading>;
  /** Decisions about it, decisions about others that name it, and all the rest that bear on it. */
  own: LastWords;
  naming: LastWords;
  around: LastWords;
  /** When it last grew or shrank, and why. */
  lastResize: Decision | null;
  /** For a node: Cluster Autoscaler's verdict, and since when it has been the same. */
  verdict: { decision: Decision; sinceMs: number } | null;
  /** For a group: the signals of each of its nodes. */
  members: ReadonlyMap<string, Reading>[];
  /** Pods without a node, by their owner's subject. */
  pendingPods: ReadonlyMap<string, number>;
  /** The names of the nodes that exist. */
  nodes: string[];
  /** False for a name that a group could give a node, but never does. */
  isInRun: boolean;
}

function names(decision: Decision, { scope, id, name }: Subject): boolean {
  const owns = (pods: readonly { subject: string }[]): boolean => pods.some(({ subject }) => subject === name);
  switch (decision.reason) {
    case "ScaledUpGroup":
      return scope === "nodes" ? decision.details.nodes.includes(id) : owns(decision.details.pods);
    case "MinSizeEnforced":
    case "NodeDeleted":
      return scope === "nodes" && decision.details.nodes.includes(id);
    case "NodeReady":
      return scope === "nodes" && decision.details.replaces === id;
    case "PodsEvicted":
    case "TolerationExpired":
      return owns(decision.details.pods);
    case "Preempted":
      return owns(decision.details.victims);
    default:
      return false;
  }
}

function gistOf({ reason, details }: Decision): string {
  return "pod" in details ? `${reason} ${details.pod}` : reason;
}

type Notes = Pick<Dossier, "own" | "naming" | "around" | "lastResize" | "verdict">;

/** Of all that befalls a node's group: the fault under way when the node is asked for, and the first failures after that. */
function bearsOnRequest({ naming, around }: Notes, { reason, action }: Decision): boolean {
  if (naming.all().length === 0) return reason === "ProvisioningFailure";
  return (action === "backoff" || action === "repair") && !around.latest(reason);
}

function take(notes: Notes, subject: Subject, group: string | null, decision: Decision): void {
  if (names(decision, subject)) notes.naming.add(decision);
  if (decision.subject === subject.name) {
    notes.own.add(decision);
    if (decision.from !== decision.to) notes.lastResize = decision;
    if (!NODE_VERDICTS.has(decision.action)) return;
    const { verdict } = notes;
    const same = verdict && gistOf(verdict.decision) === gistOf(decision);
    notes.verdict = { decision, sinceMs: same ? verdict.sinceMs : decision.atMs };
  } else if (decision.action === "no-scale-up") {
    if (subject.scope === "nodeGroups") notes.around.add(decision, decision.subject);
  } else if (decision.reason === "ScaledUpGroup" || decision.subject === "cluster") notes.around.add(decision);
  else if (decision.subject === group && bearsOnRequest(notes, decision)) notes.around.add(decision);
}

/** Forgets all but each signal's last change. Only this module asked for them, so nobody else misses the rest. */
function prune(tracks: ReadonlyMap<string, Track>): void {
  for (const { timesMs, values } of tracks.values()) {
    timesMs.splice(0, timesMs.length - 1);
    values.splice(0, values.length - 1);
  }
}

function readingsBySubject(tracks: ReadonlyMap<string, Track>): Map<string, Map<string, Reading>> {
  const bySubject = new Map<string, Map<string, Reading>>();
  for (const [signal, { timesMs, values }] of tracks) {
    const subject = subjectOf(signal);
    const reading = { value: values.at(-1) ?? null, sinceMs: timesMs.at(-1) ?? 0 };
    bySubject.set(subject, (bySubject.get(subject) ?? new Map()).set(signal.slice(subject.length + 1), reading));
  }
  return bySubject;
}

function countPending({ cluster }: World): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { owner } of cluster.pendingPods) counts.set(owner.subject, (counts.get(owner.subject) ?? 0) + 1);
  return counts;
}

function isMember(scenario: Scenario, { scope, id }: Subject, name: string): boolean {
  return scope === "nodeGroups" && name.startsWith("nodes.") && groupOfNode(scenario, subjectName(name)) === id;
}

/**
 * Runs the scenario up to `atMs` with the subject traced; for a node that is yet to come, on until it is asked for.
 * `onProgress` hears of the time reached.
 */
export function compileDossier(
  scenario: Scenario,
  subject: Subject,
  atMs: number,
  onProgress: (timeMs: number) => void,
): Dossier {
  const notes: Notes = {
    own: new LastWords(),
    naming: new LastWords(),
    around: new LastWords(),
    lastResize: null,
    verdict: null,
  };
  const group = subject.scope === "nodes" ? `nodeGroups.${groupOfNode(scenario, subject.id)}` : null;
  const { advanceTo, signals, world } = startSimulation(scenario, {
    records: (signal) =>
      subjectOf(signal) === subject.name ||
      (MEMBER_FIELDS.test(signal) && isMember(scenario, subject, subjectOf(signal))),
    traces: (name) => name === subject.name || name === "cluster",
    onDecision: (decision) => take(notes, subject, group, decision),
  });
  let nowMs = 0;
  const stepToward = (endMs: number): void => {
    advanceTo((nowMs = Math.min(nowMs + STEP_MS, endMs)));
    prune(signals);
    onProgress(nowMs);
  };
  do stepToward(atMs);
  while (nowMs < atMs);

  const readings = readingsBySubject(signals);
  const nodes = world.cluster.nodes.map(({ name }) => name);
  const members = nodes.flatMap(
    (node) => (isMember(scenario, subject, `nodes.${node}`) && readings.get(`nodes.${node}`)) || [],
  );
  const state = { signals: readings.get(subject.name) ?? new Map(), members, pendingPods: countPending(world), nodes };
  const isKnown = (): boolean => subject.scope !== "nodes" || signals.size > 0 || notes.naming.all().length > 0;
  while (!isKnown() && nowMs < scenario.durationMs) stepToward(scenario.durationMs);
  return { scenario, subject, atMs, ...state, ...notes, isInRun: isKnown() };
}
