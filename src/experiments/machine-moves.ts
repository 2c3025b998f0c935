import { ARCH_LABEL, CAPACITY_TYPE_LABEL } from "../controllers/karpenter/model/labels.js";
import { instanceTypeOf } from "../input/build/machines.js";
import { findEntry } from "../input/catalogue/table.js";
import { type Labels, labelValue, type Requirement, selects } from "../model/labels.js";
import type { Scenario } from "../model/scenario.js";

/** A change of machines whose price is only part of the story. */
export interface MachineMove {
  kind: "burstable" | "architecture" | "spot";
  /** The subject of the node group or the pool. */
  subject: string;
  /** The type or the architecture. */
  to: string;
}

function movesOf(subject: string, types: readonly Labels[], hasSpot: boolean): MachineMove[] {
  const burstable = types
    .map((labels) => instanceTypeOf(labels) ?? "")
    .find((name) => (findEntry(name)?.baselineCpu ?? null) !== null);
  const architectures = new Set(types.flatMap((labels) => labelValue(labels, ARCH_LABEL) ?? []));
  return [
    ...(burstable === undefined ? [] : [{ kind: "burstable", subject, to: burstable } as const]),
    ...[...architectures].map((to) => ({ kind: "architecture", subject, to }) as const),
    ...(hasSpot ? [{ kind: "spot", subject, to: "spot" } as const] : []),
  ];
}

/** What each group has, and each pool allows. */
function traitsOf({ nodeGroups, nodePools }: Scenario): MachineMove[] {
  return [
    ...nodeGroups.flatMap(({ name, machine, capacityType }) =>
      movesOf(`nodeGroups.${name}`, [machine.labels], capacityType === "spot"),
    ),
    ...nodePools.flatMap(({ name, template, instanceTypes }) => {
      const selector = template.requirements.flatMap(({ key, operator, values }): Requirement | [] =>
        operator === "Gte" || operator === "Lte" ? [] : { key, operator, values },
      );
      const allows = (labels: Labels): boolean =>
        selects(
          selector.filter(({ key }) => Object.hasOwn(labels, key)),
          labels,
        );
      return movesOf(
        `nodePools.${name}`,
        instanceTypes.map(({ labels }) => labels).filter(allows),
        allows({ [CAPACITY_TYPE_LABEL]: "spot" }),
      );
    }),
  ];
}

export function machineMoves(before: Scenario, after: Scenario): MachineMove[] {
  const keyOf = ({ kind, subject, to }: MachineMove): string =>
    `${kind} ${subject} ${kind === "architecture" ? to : ""}`;
  const known = new Set(traitsOf(before).map(keyOf));
  // A machine whose architecture is not stated is taken for the usual one.
  return traitsOf(after).filter(
    (trait) => !known.has(keyOf(trait)) && (trait.to !== "amd64" || known.has(keyOf({ ...trait, to: "arm64" }))),
  );
}
