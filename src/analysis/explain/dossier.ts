import type { SignalValue, Track } from "../../engine/track.js";
import type { Decision } from "../../model/decision.js";
import type { Scenario } from "../../model/scenario.js";
import { subjectName } from "../../model/subject.js";
import { startSimulation } from "../../simulation/simulate.js";
import { subjectOf } from "../tracks.js";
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
  } else if (decision.reason === "ScaledUpGroup" || decision.subject === "cluster" || decision.subject === group) {
    notes.around.add(decision);
  }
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

/** Runs the scenario up to `atMs` with the subject traced. `onProgress` hears of the time reached. */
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
  const isMember = (name: string): boolean =>
    subject.scope === "nodeGroups" &&
    name.startsWith("nodes.") &&
    groupOfNode(scenario, subjectName(name)) === subject.id;
  const { advanceTo, signals, world } = startSimulation(scenario, {
    records: (signal) =>
      subjectOf(signal) === subject.name || (MEMBER_FIELDS.test(signal) && isMember(subjectOf(signal))),
    traces: (name) => name === subject.name || name === "cluster",
    onDecision: (decision) => take(notes, subject, group, decision),
  });
  for (let timeMs = 0; timeMs < atMs + STEP_MS; timeMs += STEP_MS) {
    advanceTo(Math.min(timeMs, atMs));
    prune(signals);
    onProgress(timeMs);
  }
  const readings = readingsBySubject(signals);
  const pendingPods = new Map<string, number>();
  for (const { owner } of world.cluster.pendingPods)
    pendingPods.set(owner.subject, (pendingPods.get(owner.subject) ?? 0) + 1);
  const nodes = world.cluster.nodes.map(({ name }) => name);
  const members = nodes.flatMap((node) => (isMember(`nodes.${node}`) && readings.get(`nodes.${node}`)) || []);
  return {
    scenario,
    subject,
    atMs,
    signals: readings.get(subject.name) ?? new Map(),
    ...notes,
    members,
    pendingPods,
    nodes,
  };
}

/** False for a name that a group could give, but has not given by the dossier's time. */
export function hasBegun({ signals, naming, subject }: Dossier): boolean {
  return subject.scope !== "nodes" || signals.size > 0 || naming.all().length > 0;
}
