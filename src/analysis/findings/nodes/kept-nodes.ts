import { extendTrack, type Track, trackValueAt } from "../../../engine/track.js";
import type { Run } from "../../../model/run.js";
import type { Scenario } from "../../../model/scenario.js";
import { idOf, instantsOf, trackOf } from "../../tracks.js";
import { figuresOf, wasteIn } from "../figures.js";
import { lastingMs, type Span, totalMs } from "../spans.js";
import type { Detector, KeptNodes, Symptom } from "../symptom.js";
import { hopelessBudgets } from "./budgets.js";
import { type Hold, Holds } from "./holds.js";

/** Runners that work for more of their time than this have a right to their nodes. */
const IDLE_SHARE = 0.5;

function groupedBy<Item>(items: readonly Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}

/** How many of the spans are under way at each time. */
function depthOf(spans: readonly Span[]): Track {
  const edges = spans.flatMap(({ fromMs, toMs }) => [
    { atMs: fromMs, step: 1 },
    { atMs: toMs, step: -1 },
  ]);
  const track: Track = { timesMs: [0], values: [0] };
  let depth = 0;
  for (const { atMs, step } of edges.sort((a, b) => a.atMs - b.atMs)) extendTrack(track, atMs, (depth += step));
  return track;
}

/** The nodes that the group would keep anyway: its minimum, and one for pods that have nowhere else to go. */
function floorOf(scenario: Scenario, group: string, [first]: readonly Hold[]): number {
  const { nodeGroups, nodes, workloads, runners } = scenario;
  const minSize = nodeGroups.find(({ name }) => name === group)?.minSize ?? 0;
  if (first?.decision.reason !== "BlockedByPod") return minSize;
  const { owner } = first.decision.details;
  const template = (owner.startsWith("runners.") ? runners : workloads).find(({ id }) => id === idOf(owner))?.template;
  const isChoosy = template && Object.keys(template.nodeSelector).length + template.nodeAffinity.required.length > 0;
  const isAlone = nodeGroups.length === 1 && nodes.every((node) => node.group !== null);
  return isChoosy || isAlone ? Math.max(1, minSize) : minSize;
}

function savableMs(scenario: Scenario, run: Run, group: string, holds: readonly Hold[]): number {
  const held = depthOf(holds.flatMap(({ spans }) => spans));
  const target = trackOf(run.signals, `nodeGroups.${group}.target`);
  const floor = floorOf(scenario, group, holds);
  const instantsMs = instantsOf([held.timesMs, target.timesMs], 0, scenario.durationMs);
  return instantsMs.reduce((sumMs, atMs, index) => {
    const nodes = Math.min(Number(trackValueAt(held, atMs)), Number(trackValueAt(target, atMs)) - floor);
    return sumMs + Math.max(0, nodes) * ((instantsMs[index + 1] ?? atMs) - atMs);
  }, 0);
}

/** Holds that have one mend, the longest first, added up. Null if little could be saved. */
function sumUp(scenario: Scenario, run: Run, holds: readonly Hold[]): KeptNodes | null {
  const wastes = [...groupedBy(holds, ({ decision }) => decision.details.group ?? "")].map(([group, own]) =>
    wasteIn(run, group, savableMs(scenario, run, group, own)),
  );
  const nodeMs = wastes.reduce((sumMs, waste) => sumMs + waste.nodeMs, 0);
  const [longest] = holds;
  if (!longest || nodeMs < lastingMs(scenario)) return null;
  const money = wastes.reduce<number | null>(
    (sum, waste) => (sum === null || waste.money === null ? null : sum + waste.money),
    0,
  );
  const { details } = longest.decision;
  const nodes = [...new Set(holds.map(({ decision }) => idOf(decision.subject)))];
  return { nodeMs, money, nodes, group: details.group ?? "", keptMs: totalMs(longest.spans), usage: details };
}

function isMostlyIdle(run: Run, pool: string): boolean {
  const { idleHours, runnerHours } = figuresOf(run, "runners", pool);
  return (idleHours ?? 0) >= IDLE_SHARE * (runnerHours ?? 0);
}

function symptomOf({ decision, spans }: Hold, kept: KeptNodes): Symptom {
  const facts = { atMs: spans[0]?.fromMs ?? decision.atMs, lastedMs: kept.nodeMs, ...kept };
  if (decision.reason !== "BlockedByPod")
    return { kind: "DaemonSetsKeepNodes", subject: `nodeGroups.${kept.group}`, ...facts };
  const blocker = decision.details;
  const variant = blocker.blockingReason;
  return blocker.owner.startsWith("runners.")
    ? { kind: "IdleRunnersKeepNodes", variant, subject: blocker.owner, ...facts, blocker }
    : { kind: "NodeKeptByPod", variant, subject: decision.subject, ...facts, blocker };
}

/** Underused nodes that stay for long, and the budgets that would keep any node for ever. */
export function detectKeptNodes(scenario: Scenario): Detector {
  const holds = new Holds(scenario);
  return {
    records: (signal) => holds.records(signal) || (signal.startsWith("nodeGroups.") && signal.endsWith(".target")),
    onDecision: (decision) => holds.onDecision(decision),
    finish(run) {
      const budgets = new Map(hopelessBudgets(scenario, run).map((symptom) => [`budget ${symptom.id}`, symptom]));
      const mendOf = ({ decision }: Hold): string => {
        if (decision.reason !== "BlockedByPod") return "DaemonSets";
        const { budget, owner, blockingReason } = decision.details;
        if (budget && budgets.has(`budget ${budget.id}`)) return `budget ${budget.id}`;
        if (!owner.startsWith("runners.")) return blockingReason;
        return isMostlyIdle(run, owner) ? `runners ${blockingReason}` : "none";
      };
      const byMend = groupedBy(
        holds.finish(run).sort((a, b) => totalMs(b.spans) - totalMs(a.spans)),
        mendOf,
      );
      byMend.delete("none");
      const symptoms = [...byMend].flatMap(([mend, alike]) => {
        const kept = sumUp(scenario, run, alike);
        const budget = budgets.get(mend);
        if (budget) Object.assign(budget, { kept, lastedMs: kept?.nodeMs ?? 0 });
        return !budget && kept && alike[0] ? symptomOf(alike[0], kept) : [];
      });
      return [...budgets.values(), ...symptoms];
    },
  };
}
