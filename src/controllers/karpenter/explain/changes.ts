import { addTo } from "../../../engine/collections.js";
import { formatDuration, MINUTE_MS } from "../../../model/duration.js";
import { ARCH_LABEL, labelValue } from "../../../model/labels.js";
import { listed } from "../../../model/names.js";
import { inUnits } from "../../../model/resources.js";
import { poolOfNode, type Scenario } from "../../../model/scenario.js";
import { subjectName } from "../../../model/subject.js";
import { ANNOTATIONS } from "../../../model/well-known.js";
import { type Basis, type Change, type Edit, edit, shorter, steps } from "../../../wording/changes.js";
import { figuresOf } from "../../../wording/figures.js";
import { annotation, type Lift, liftingChanges, looserBudget } from "../../../wording/lifts.js";
import type { Gate } from "../model/decisions.js";
import { poolSubject } from "../model/index.js";
import { CAPACITY_TYPE_LABEL } from "../model/labels.js";
import type { NodePoolSpec, PoolRequirement } from "../model/spec.js";

/** Requirements that name types, rather than say what the pods need. */
const TYPE_CHOICE = /^node\.kubernetes\.io\/instance-type$|\/(instance|sku)-(family|size|name)$/;

function poolEdit({ name }: NodePoolSpec, key: string, value: unknown, from: unknown): Edit {
  return edit(`${poolSubject(name)}.${key}`, value, `NodePool ${name}, spec.${key}`, from);
}

function settingLift(key: string, value: unknown, from: unknown): Lift {
  return { owner: null, edits: [edit(`karpenter.${key}`, value, `Karpenter's setting ${key}`, from)] };
}

/** Null for a gate that no setting opens, and none for one that opens by itself. */
function liftsOf(scenario: Scenario, node: string, pool: NodePoolSpec, gate: Gate): (Lift | null)[] {
  const owner = poolSubject(pool.name);
  switch (gate.reason) {
    case "NotInitialized":
    case "AwaitingConsolidation":
    case "NominatedForPod":
    case "NotConsolidatable":
      return [];
    case "NodeDoNotDisrupt": {
      const isOfPool = labelValue(pool.template.annotations, ANNOTATIONS.doNotDisrupt) !== undefined;
      const [path, object] = isOfPool
        ? [`${owner}.template.metadata`, `NodePool ${pool.name}, template`]
        : [node, `Node ${subjectName(node)}`];
      return [
        {
          owner: isOfPool ? owner : node,
          edits: [
            {
              path: `${path}.annotations.${ANNOTATIONS.doNotDisrupt}`,
              value: null,
              what: `${object}: remove the annotation ${ANNOTATIONS.doNotDisrupt}`,
            },
          ],
        },
      ];
    }
    case "PodDoNotDisrupt":
      return [annotation(scenario, gate.owner, ANNOTATIONS.doNotDisrupt, null)];
    case "PdbBlocksEviction":
      return [gate.budgets.length === 1 ? looserBudget(scenario, gate.owner, gate.budgets[0] ?? null) : null];
    case "ConsolidationDisabled":
      return [{ owner, edits: [poolEdit(pool, "disruption.consolidateAfter", "5m", "Never")] }];
    case "NotEmpty":
      return [
        { owner, edits: [poolEdit(pool, "disruption.consolidationPolicy", "WhenEmptyOrUnderutilized", "WhenEmpty")] },
      ];
    case "NodePoolBudgetExhausted":
      return [
        {
          owner,
          edits: [
            {
              path: `${owner}.disruption.budgets.${gate.budget}.nodes`,
              value: "20%",
              what: `NodePool ${pool.name}, spec.disruption.budgets.${gate.budget}.nodes: 20%`,
            },
          ],
        },
      ];
    case "SpotToSpotDisabled":
      return [settingLift("featureGates.SpotToSpotConsolidation", true, false)];
    case "NeedsSeveralNodes":
    case "NoCheaperNode":
      return [gate.preference && settingLift("preferencePolicy", "Ignore", "Respect")];
    default:
      return [null];
  }
}

/** What keeps each node at the end, and what kept those that are gone. */
function lifts({ scenario, run, decisions }: Basis): Change[] {
  const gatesByNode = new Map(
    [...run.blockers].map(([node, blockers]): [string, Gate[]] => [
      node,
      blockers.filter((blocker) => blocker.controller === "karpenter"),
    ]),
  );
  for (const { subject, reason, details } of decisions) {
    if (run.blockers.has(subject)) continue;
    if (reason === "PodDoNotDisrupt") addTo(gatesByNode, subject, { reason, ...details });
    else if (reason === "PdbBlocksEviction") addTo(gatesByNode, subject, { reason, ...details });
  }
  const byNode = [...gatesByNode].flatMap(([node, gates]) => {
    const name = gates.length > 0 && poolOfNode(scenario, subjectName(node))?.name;
    const pool = scenario.nodePools.find((each) => each.name === name);
    return pool ? [[node, gates.flatMap((gate) => liftsOf(scenario, node, pool, gate))] as const] : [];
  });
  return liftingChanges(new Map(byNode));
}

function widenings(pool: NodePoolSpec, weight: number): Change[] {
  const { requirements } = pool.template;
  const subject = poolSubject(pool.name);
  const change = (lever: string, what: string, after: readonly PoolRequirement[]): Change[] => {
    if (JSON.stringify(after) === JSON.stringify(requirements)) return [];
    const value = after.map(({ key, operator, values, minValues }) => ({
      key,
      operator,
      ...(values.length > 0 && { values }),
      ...(minValues !== null && { minValues }),
    }));
    const edits = [
      {
        path: `${subject}.template.spec.requirements`,
        value,
        what: `NodePool ${pool.name}, spec.template.spec.requirements: ${what}`,
      },
    ];
    return [{ lever, subject, title: `${lever} in ${pool.name}`, edits, aim: "save", weight }];
  };
  const allowing = (label: string, value: string): Change[] =>
    change(
      `Allow ${value}`,
      `add ${value} to ${label}`,
      requirements.map((each) =>
        each.key === label && each.operator === "In" && !each.values.includes(value)
          ? { ...each, values: [...each.values, value] }
          : each,
      ),
    );
  const named = requirements.filter(({ key }) => TYPE_CHOICE.test(key));
  return [
    ...allowing(CAPACITY_TYPE_LABEL, "spot"),
    ...allowing(ARCH_LABEL, "arm64"),
    ...change(
      "Let Karpenter choose the type",
      `remove ${listed(named.map(({ key }) => key))}`,
      requirements.filter((each) => !named.includes(each)),
    ),
  ];
}

function poolChanges({ run, decisions }: Basis, pool: NodePoolSpec): Change[] {
  const subject = poolSubject(pool.name);
  const { nodeHours, nodesAdded } = figuresOf(run, "nodePools", subject);
  const { consolidateAfterMs: afterMs, consolidationPolicy } = pool.disruption;
  const weight = nodeHours ?? 0;
  const tune = (aim: Change["aim"], lever: string, key: string, now: unknown, values: unknown[]): Change[] =>
    steps(
      { lever, subject, aim, weight },
      { path: `${subject}.${key}`, field: `NodePool ${pool.name}, spec.${key}`, now },
      values,
    );
  const after = afterMs === null ? "Never" : formatDuration(afterMs);
  const isRefused = decisions.some(
    ({ reason, details }) =>
      (reason === "NoPoolFits" || reason === "PodsWouldNotSchedule") &&
      details.pools.some((refusal) => refusal.pool === pool.name && refusal.cause === "limit"),
  );
  const limits = Object.entries(pool.limits).map(([name, amount]) => [name, inUnits(name, amount)] as const);
  const liftLimits = (times: number): Change => ({
    lever: "Raise the limits",
    subject,
    aim: isRefused ? "limit" : "spare",
    weight,
    title: `Raise the limits of ${pool.name} to ${times} times as much`,
    edits: limits.map(([name, amount]) => poolEdit(pool, `limits.${name}`, amount * times, amount)),
  });
  if (pool.replicas !== null || weight === 0) return [];
  return [
    ...widenings(pool, weight),
    // Nodes that only leave do so once, and a month of that is no saving.
    ...tune(
      "save",
      "Lower the consolidateAfter",
      "disruption.consolidateAfter",
      after,
      afterMs === null || nodesAdded ? shorter(afterMs ?? Infinity, 5, 1) : [],
    ),
    ...tune("save", "Set the consolidationPolicy", "disruption.consolidationPolicy", consolidationPolicy, [
      "WhenEmptyOrUnderutilized",
    ]),
    ...tune(
      "serve",
      "Raise the consolidateAfter",
      "disruption.consolidateAfter",
      after,
      [15, 60]
        .map((minutes) => minutes * MINUTE_MS)
        .filter((ms) => ms > (afterMs ?? Infinity))
        .map(formatDuration),
    ),
    ...(limits.length > 0 ? [2, 4].map(liftLimits) : []),
  ];
}

export function karpenterChanges(basis: Basis): Change[] {
  return [...lifts(basis), ...basis.scenario.nodePools.flatMap((pool) => poolChanges(basis, pool))];
}
