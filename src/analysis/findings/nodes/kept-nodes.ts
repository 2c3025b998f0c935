import { groupedBy } from "../../../engine/collections.js";
import type { Run } from "../../../model/run.js";
import type { Scenario } from "../../../model/scenario.js";
import { subjectName } from "../../../model/subject.js";
import { totalMs } from "../../../wording/spans.js";
import { figuresOf } from "../figures.js";
import { lastingMs } from "../lasting.js";
import type { Detector, KeptNodes, Symptom } from "../symptom.js";
import { hopelessBudgets } from "./budgets.js";
import { Holds, type Hold } from "./holds.js";
import { isTargetSignal, wasteIn } from "./waste.js";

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

/** Holds that have one mend, the longest first, added up. Null if little could be saved. */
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
    records: (signal) => holds.records(signal) || isTargetSignal(signal),
    hears: ["cluster", "event"],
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
