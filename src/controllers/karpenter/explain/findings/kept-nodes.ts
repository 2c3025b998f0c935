import { highest, remembered } from "../../../../engine/collections.js";
import type { Decision, DecisionFor } from "../../../../model/decision.js";
import { formatDuration, HOUR_MS } from "../../../../model/duration.js";
import { counted } from "../../../../model/numbers.js";
import type { Scenario } from "../../../../model/scenario.js";
import { subjectName } from "../../../../model/subject.js";
import { Episodes, headingOf, lastingMs, type Tally } from "../../../../wording/episodes.js";
import { inMoney, lasting, type NodeWaste, nodeWaste, usedTime } from "../../../../wording/phrases.js";
import type { Detector, FindingKinds, Setting, Symptom, Words } from "../../../../wording/symptom.js";
import type { KeptReason } from "../../model/decisions.js";
import { poolSubject } from "../../model/index.js";
import { gateFix, IGNORE_PREFERENCES } from "../fixes.js";
import { gateOf } from "../gates.js";

/** A node that is fuller than this would probably stay anyway. */
const UNDERUSED = 0.5;

/** These gates come before any simulation, so they do not say whether a preference still holds the node. */
const UNTRIED: readonly KeptReason[] = [
  "NotInitialized",
  "NominatedForPod",
  "NotConsolidatable",
  "NotEmpty",
  "ConsolidationDisabled",
  "AwaitingConsolidation",
];

type Kept = DecisionFor<KeptReason | "FailedDraining" | "Launched">;
type KeptKind =
  "DrainNeverEnds" | "PoolBudgetNeverAllows" | "DisruptionBlockedByPod" | "NodesForPreference" | "SpotNeverShrinks";

export interface KeptNodes extends NodeWaste {
  decision: Kept;
  nodes: number;
}

declare module "../../../../wording/symptom.js" {
  interface Facts {
    DrainNeverEnds: KeptNodes;
    PoolBudgetNeverAllows: KeptNodes;
    DisruptionBlockedByPod: KeptNodes;
    NodesForPreference: KeptNodes;
    SpotNeverShrinks: KeptNodes;
  }
}

/** The kind of waste that a decision starts, whose it is, and what an hour of it costs. */
function wasteOf(decision: DecisionFor<KeptReason>): [KeptKind, string, number] | null {
  const { reason, details } = decision;
  const [pool, price] = [poolSubject(details.pool), details.pricePerHour ?? NaN];
  const isWanted = details.utilization < UNDERUSED || details.drifted;
  switch (reason) {
    case "NodePoolBudgetExhausted":
      return isWanted ? ["PoolBudgetNeverAllows", pool, price] : null;
    case "PodDoNotDisrupt":
    case "PdbBlocksEviction":
      return isWanted ? ["DisruptionBlockedByPod", details.owner, price] : null;
    case "NoCheaperNode":
    case "NeedsSeveralNodes":
      return details.preference && ["NodesForPreference", details.preference.subject, price];
    case "SpotToSpotDisabled":
    case "TooFewSpotTypes":
      return ["SpotNeverShrinks", pool, details.priceToBeat - details.cheapest.pricePerHour];
    default:
      return null;
  }
}

function symptomOf(kind: KeptKind, subject: string, tallies: Tally<Kept>[]): Symptom | undefined {
  const worst = highest(tallies, ({ lastedMs }) => lastedMs);
  if (!worst) return undefined;
  const nodeMs = tallies.reduce((sumMs, { lastedMs }) => sumMs + lastedMs, 0);
  const money = tallies.reduce((sum, { weightedMs }) => sum + weightedMs / HOUR_MS, 0);
  const shownOn = tallies.map((tally) => tally.subject);
  return {
    kind,
    ...headingOf(worst),
    subject,
    shownOn,
    decision: worst.cause,
    nodes: tallies.length,
    nodeMs,
    money: Number.isNaN(money) ? null : money,
  };
}

/** Nodes that are paid for, and that Karpenter would remove or shrink but for one setting. */
export function detectKeptClaims(scenario: Scenario): Detector {
  const books = new Map<string, { kind: KeptKind; subject: string; episodes: Episodes<Kept> }>();
  const open = new Map<string, Episodes<Kept>>();
  const boughtForPreference = new Set<string>();
  const drainingPrices = new Map<string, number>();
  const note = (node: string, decision: Decision, waste: [KeptKind, string, number] | null): void => {
    open.get(node)?.end(node, decision.atMs);
    open.delete(node);
    if (!waste) return;
    const [kind, subject, price] = waste;
    const { episodes } = remembered(books, [kind, subject], () => ({
      kind,
      subject,
      episodes: new Episodes<Kept>(scenario),
    }));
    episodes.begin(node, decision.atMs, decision as Kept, price);
    open.set(node, episodes);
  };
  return {
    hears: ["karpenter"],
    onDecision(decision) {
      if (decision.controller !== "karpenter") return;
      const { subject } = decision;
      if (decision.action === "keep") {
        if (boughtForPreference.has(subject) && UNTRIED.includes(decision.reason)) return;
        boughtForPreference.delete(subject);
        note(subject, decision, wasteOf(decision));
      } else if (decision.reason === "Launched" && decision.details.onlyForPreference) {
        const { node, onlyForPreference, pricePerHour } = decision.details;
        note(`nodes.${node}`, decision, ["NodesForPreference", onlyForPreference.subject, pricePerHour ?? NaN]);
        boughtForPreference.add(`nodes.${node}`);
      } else if (decision.reason === "FailedDraining") {
        note(subject, decision, ["DrainNeverEnds", decision.details.owner, drainingPrices.get(subject) ?? NaN]);
      } else if (decision.action === "drain" || decision.action === "delete") {
        note(subject, decision, null);
        if (decision.action === "drain") drainingPrices.set(subject, decision.details.pricePerHour ?? NaN);
        else drainingPrices.delete(subject);
      }
    },
    finish: () =>
      [...books.values()].flatMap(({ kind, subject, episodes }) => {
        const tallies = episodes.finish().filter(({ lastedMs }) => lastedMs >= lastingMs(scenario));
        return symptomOf(kind, subject, tallies) ?? [];
      }),
  };
}

function words(
  title: string,
  { decision, ...waste }: Symptom<KeptKind>,
  { describe, scenario }: Setting,
  fix?: string,
): Words {
  const node =
    decision.reason === "Launched" ? "" : `${subjectName(decision.subject)}${decision.action === "keep" ? "" : ":"} `;
  return {
    title,
    evidence: `At ${formatDuration(decision.atMs)}, ${node}${describe(decision)}.`,
    cost: nodeWaste(waste, scenario),
    suggestion:
      fix ??
      (decision.action === "keep" ? gateFix(gateOf(decision), decision.details.pool) : null) ??
      IGNORE_PREFERENCES,
  };
}

export const KEPT_CLAIM_FINDINGS: FindingKinds<KeptKind> = {
  PoolBudgetNeverAllows: {
    rank: 212,
    meaning: "A pool's disruption budget keeps underused or drifted nodes",
    words: (symptom, setting) =>
      words(
        `The budgets of ${subjectName(symptom.subject)} held ${counted(symptom.nodes, "node")} for up to ${lasting(symptom.lastedMs)}`,
        symptom,
        setting,
      ),
  },
  DrainNeverEnds: {
    rank: 222,
    meaning: "Karpenter has begun to drain a node, and waits for a pod that may not be evicted",
    words: (symptom, setting) =>
      words(
        `Pods of ${subjectName(symptom.subject)} held up the drain of ${counted(symptom.nodes, "node")} for up to ${lasting(symptom.lastedMs)}`,
        symptom,
        setting,
        "Let the pods be evicted, or give the pool's template a terminationGracePeriod, after which they are deleted.",
      ),
  },
  DisruptionBlockedByPod: {
    rank: 232,
    meaning: "`do-not-disrupt` or a PodDisruptionBudget keeps a pool's underused or drifted node",
    words: (symptom, setting) =>
      words(
        `Pods of ${subjectName(symptom.subject)} kept ${counted(symptom.nodes, "node")} from disruption for up to ${lasting(symptom.lastedMs)}`,
        symptom,
        setting,
      ),
  },
  NodesForPreference: {
    rank: 252,
    meaning: "Karpenter bought or kept nodes only to meet a preference",
    words: (symptom, setting) =>
      words(
        `${counted(symptom.nodes, "node")} ran only for a preference of ${subjectName(symptom.subject)}`,
        symptom,
        setting,
      ),
  },
  SpotNeverShrinks: {
    rank: 254,
    meaning: "A cheaper spot node would do, and Karpenter may not swap spot for spot",
    words: (symptom, setting) => ({
      ...words(
        `${counted(symptom.nodes, "spot node")} of ${subjectName(symptom.subject)} stayed larger than needed for up to ${lasting(symptom.lastedMs)}`,
        symptom,
        setting,
      ),
      cost: `Up to ${inMoney(symptom.money, setting.scenario)} more than the cheaper types, over ${usedTime(symptom.nodeMs, "node")}.`,
    }),
  },
};
