import { ALL_EXPLAINERS, describeDecision, explainerOf } from "../../controllers/explainers.js";
import type { Track } from "../../engine/track.js";
import type { Decision } from "../../model/decision.js";
import { poolOfNode, type Scenario } from "../../model/scenario.js";
import { zonesNamed } from "../../model/storage.js";
import { type Subject, subjectName, subjectOf } from "../../model/subject.js";
import { blockersNow, startSimulation } from "../../simulation/simulate.js";
import {
  type DecisionHistory,
  LatestDecisions,
  type PendingExplanation,
  type Reading,
  type SubjectHistory,
} from "../../wording/history.js";
import type { World } from "../../world/world.js";

/** Simulated time between two prunings of the signals. */
const STEP_MS = 600_000;
const NODE_VERDICTS = new Set(["keep", "unneeded", "drain"]);
const MEMBER_FIELDS = /\.(status|unneeded|unremovable|blockingReason)$/;

function dedupeKey({ reason, details }: Decision): string {
  return "pod" in details ? `${reason} ${details.pod}` : reason;
}

function take(history: DecisionHistory, decision: Decision): void {
  const { subject, verdict, earlierVerdictsMs } = history;
  const explainer = explainerOf(decision);
  if (explainer.mentions?.(decision, subject)) history.mentioning.add(decision);
  if (decision.subject !== subject.name) {
    const key = decision.subject === "cluster" ? decision.reason : explainer.relatedKey?.(decision, history);
    if (key) history.related.add(decision, key);
    return;
  }
  history.about.add(decision);
  if (decision.from !== decision.to) history.lastResize = decision;
  if (!NODE_VERDICTS.has(decision.action)) return;
  const same = verdict && dedupeKey(verdict.decision) === dedupeKey(decision);
  if (verdict && !same) {
    const { reason } = verdict.decision;
    earlierVerdictsMs.set(reason, (earlierVerdictsMs.get(reason) ?? 0) + decision.atMs - verdict.sinceMs);
  }
  history.verdict = { decision, sinceMs: same ? verdict.sinceMs : decision.atMs };
}

/** What each autoscaler that could add a node says of the subject's pending pods. */
function explainPending(history: SubjectHistory): PendingExplanation | null {
  const pods = history.pendingPods.get(history.subject.name);
  const [first, ...others] = pods
    ? ALL_EXPLAINERS.flatMap((explainer) => explainer.explainPending?.(history, pods) ?? [])
    : [];
  const more = others.flatMap(({ clause, notes }) => [{ topic: "also", text: clause }, ...notes]);
  return first ? { ...first, notes: [...first.notes, ...more] } : null;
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

function pendingClaims({ cluster }: World, subject: Subject): SubjectHistory["pendingClaims"] {
  const claims = [...cluster.pendingPods].flatMap(({ owner, shape }) =>
    owner.subject === subject.name ? shape.claims : [],
  );
  return [...new Set(claims)]
    .map(({ name, rules }) => ({ name, zones: zonesNamed(rules) }))
    .filter(({ zones }) => zones.length > 0);
}

function isMember(scenario: Scenario, pool: Subject, name: string): boolean {
  return name.startsWith("nodes.") && poolOfNode(scenario, subjectName(name))?.subject === pool.name;
}

/**
 * Runs the scenario up to `atMs` with the subject traced; for a node that is yet to come, on until it is asked for.
 * `onProgress` hears of the time reached.
 */
export function compileHistory(
  scenario: Scenario,
  subject: Subject,
  atMs: number,
  onProgress: (timeMs: number) => void,
): SubjectHistory {
  const notes: DecisionHistory = {
    scenario,
    subject,
    about: new LatestDecisions(),
    mentioning: new LatestDecisions(),
    related: new LatestDecisions(),
    lastResize: null,
    verdict: null,
    earlierVerdictsMs: new Map(),
  };

  const { advanceTo, signals, world } = startSimulation(scenario, {
    records: (signal) =>
      subjectOf(signal) === subject.name ||
      (MEMBER_FIELDS.test(signal) && isMember(scenario, subject, subjectOf(signal))),
    traces: (name) => name === subject.name || name === "cluster",
    onDecision: (decision) => take(notes, decision),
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
  const state = {
    signals: readings.get(subject.name) ?? new Map(),
    members,
    pendingPods: countPending(world),
    pendingClaims: pendingClaims(world, subject),
    nodes,
  };
  const blockers = blockersNow(world, (name) => name === subject.name).get(subject.name) ?? [];
  const isKnown = (): boolean => subject.scope !== "nodes" || signals.size > 0 || notes.mentioning.all().length > 0;
  while (!isKnown() && nowMs < scenario.durationMs) stepToward(scenario.durationMs);
  const history: SubjectHistory = {
    atMs,
    ...state,
    blockers,
    ...notes,
    isInRun: isKnown(),
    describe: describeDecision,
    explainCount: () => ALL_EXPLAINERS.flatMap((explainer) => explainer.explainCount?.(history) ?? [])[0] ?? null,
    explainPending: () => explainPending(history),
  };
  return history;
}
