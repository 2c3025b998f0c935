import { groupedBy } from "../../../../engine/collections.js";
import { listed } from "../../../../model/names.js";
import { percent } from "../../../../model/numbers.js";
import type { Run } from "../../../../model/run.js";
import type { Scenario } from "../../../../model/scenario.js";
import { subjectName } from "../../../../model/subject.js";
import { lastingMs } from "../../../../wording/episodes.js";
import { figuresOf } from "../../../../wording/figures.js";
import { during, nodeWaste, sentences } from "../../../../wording/phrases.js";
import { totalMs } from "../../../../wording/spans.js";
import type { Detector, FindingKinds, Symptom } from "../../../../wording/symptom.js";
import type { Blocker } from "../../model/decisions.js";
import { blockerFix } from "../fixes.js";
import { describeBlocker } from "../wording-nodes.js";
import { hopelessBudgets } from "./budgets.js";
import { type Hold, Holds } from "./holds.js";
import { evidenceOf, isTargetSignal, type KeptNodes, wasteIn } from "./waste.js";

/** Runners that work for more of their time than this have a right to their nodes. */
const IDLE_SHARE = 0.5;

/** A pod with no other group to go to needs a node of this one, even where minSize is 0. */
function needsTheGroup({ nodeGroups, nodes, workloads, runners }: Scenario, { decision }: Hold): boolean {
  if (decision.reason !== "BlockedByPod") return false;
  if (nodeGroups.length === 1 && nodes.every((node) => node.group !== null)) return true;
  const { owner } = decision.details;
  const template = (owner.startsWith("runners.") ? runners : workloads).find(
    ({ id }) => id === subjectName(owner),
  )?.template;
  return (
    template !== undefined && Object.keys(template.nodeSelector).length + template.nodeAffinity.required.length > 0
  );
}

/** Holds that have one fix, the longest first, added up. Null if little could be saved. */
function sumUp(scenario: Scenario, run: Run, holds: readonly Hold[]): KeptNodes | null {
  const wastes = [...groupedBy(holds, ({ decision }) => decision.details.group ?? "")].map(([group, own]) =>
    wasteIn(scenario, run, {
      group,
      spans: own.flatMap(({ spans }) => spans),
      needed: own.some((hold) => needsTheGroup(scenario, hold)) ? 1 : 0,
    }),
  );
  const nodeMs = wastes.reduce((sumMs, waste) => sumMs + waste.nodeMs, 0);
  const [longest] = holds;
  if (!longest || nodeMs < lastingMs(scenario)) return null;
  const money = wastes.reduce<number | null>(
    (sum, waste) => (sum === null || waste.money === null ? null : sum + waste.money),
    0,
  );
  const { details } = longest.decision;
  const nodes = [...new Set(holds.map(({ decision }) => subjectName(decision.subject)))];
  return { nodeMs, money, nodes, group: details.group ?? "", spans: longest.spans, usage: details };
}

function isMostlyIdle(run: Run, pool: string): boolean {
  const { idleHours, runnerHours } = figuresOf(run, "runners", pool);
  return (idleHours ?? 0) >= IDLE_SHARE * (runnerHours ?? 0);
}

function symptomOf({ decision, spans }: Hold, kept: KeptNodes): Symptom {
  const facts = { atMs: spans[0]?.fromMs ?? decision.atMs, lastedMs: kept.nodeMs, ...kept, ...evidenceOf(kept) };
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
    records: (signal) => holds.records(signal) || isTargetSignal(signal),
    hears: ["cluster", "event"],
    onDecision: (decision) => holds.onDecision(decision),
    finish(run) {
      const budgets = new Map(hopelessBudgets(scenario, run).map((symptom) => [`budget ${symptom.id}`, symptom]));
      const fixOf = ({ decision }: Hold): string => {
        if (decision.reason !== "BlockedByPod") return "DaemonSets";
        const { budget, owner, blockingReason } = decision.details;
        if (budget && budgets.has(`budget ${budget.id}`)) return `budget ${budget.id}`;
        if (!owner.startsWith("runners.")) return blockingReason;
        return isMostlyIdle(run, owner) ? `runners ${blockingReason}` : "none";
      };
      const byFix = groupedBy(
        holds.finish(run).sort((a, b) => totalMs(b.spans) - totalMs(a.spans)),
        fixOf,
      );
      byFix.delete("none");
      const symptoms = [...byFix].flatMap(([fix, alike]) => {
        const kept = sumUp(scenario, run, alike);
        const budget = budgets.get(fix);
        if (budget) Object.assign(budget, { kept, lastedMs: kept?.nodeMs ?? 0 }, kept && evidenceOf(kept));
        return !budget && kept && alike[0] ? symptomOf(alike[0], kept) : [];
      });
      return [...budgets.values(), ...symptoms];
    },
  };
}

function keptNames({ nodes }: KeptNodes): string {
  return nodes.length === 1 ? `node ${nodes[0]}` : `${nodes.length} nodes`;
}

function keptBy({ nodes, spans, usage }: KeptNodes, blocker: Blocker): string {
  const [node, ...others] = nodes;
  return sentences(
    `${node} stayed ${during(spans)} with ${percent(usage.utilization ?? 0, 1)} of its ${usage.resource} requested, because ${describeBlocker(blocker)}.`,
    others.length > 0 && `The same rule kept ${listed(others)}.`,
  );
}

declare module "../../../../wording/symptom.js" {
  interface Facts {
    NodeKeptByPod: KeptNodes & { blocker: Blocker };
    IdleRunnersKeepNodes: KeptNodes & { blocker: Blocker };
    DaemonSetsKeepNodes: KeptNodes;
  }
}

export const KEPT_NODE_FINDINGS: FindingKinds<"NodeKeptByPod" | "IdleRunnersKeepNodes" | "DaemonSetsKeepNodes"> = {
  NodeKeptByPod: {
    rank: 230,
    meaning: "A pod that may not be evicted keeps an underused node",
    words: (symptom, { scenario }) => ({
      title:
        symptom.nodes.length === 1
          ? `A pod of ${subjectName(symptom.blocker.owner)} kept underused ${keptNames(symptom)}`
          : `Pods that may not be evicted kept ${symptom.nodes.length} underused nodes`,
      evidence: keptBy(symptom, symptom.blocker),
      cost: nodeWaste(symptom, scenario),
      suggestion: blockerFix(symptom.blocker),
    }),
  },
  IdleRunnersKeepNodes: {
    rank: 240,
    meaning: "Runners that are mostly idle keep underused nodes",
    words: (symptom, { run, scenario }) => {
      const { idleHours, runnerHours } = figuresOf(run, "runners", symptom.subject);
      return {
        title: `Idle runners of ${subjectName(symptom.subject)} kept ${keptNames(symptom)} from being removed`,
        evidence: `${keptBy(symptom, symptom.blocker)} The runners were idle ${percent(runnerHours ? (idleHours ?? 0) / runnerHours : 1)} of the time.`,
        cost: nodeWaste(symptom, scenario),
        suggestion:
          'Keep fewer idle runners, or pack them with the scheduler\'s MostAllocated strategy. Annotating them safe-to-evict: "true" frees the nodes too, but lets a drain end running jobs.',
      };
    },
  },
  DaemonSetsKeepNodes: {
    rank: 250,
    meaning: "DaemonSets alone hold nodes above the utilization threshold",
    words: (symptom, { scenario }) => ({
      title: `DaemonSets alone kept ${keptNames(symptom)} from being removed`,
      evidence: `${symptom.nodes[0]} ran nothing else ${during(symptom.spans)}, yet DaemonSets request ${percent(symptom.usage.utilization ?? 0, 1)} of the ${symptom.usage.resource}, above the ${percent(symptom.usage.threshold, 1)} threshold for a scale-down.${symptom.nodes.length > 1 ? ` The same kept ${listed(symptom.nodes.slice(1))}.` : ""}`,
      cost: nodeWaste(symptom, scenario),
      suggestion: `Set ignore-daemonsets-utilization, or options.ignoreDaemonSetsUtilization on group ${symptom.group}.`,
    }),
  },
};
