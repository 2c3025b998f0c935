import { ALL_INPUTS } from "../controllers/inputs.js";
import { instanceTypeOf } from "../input/build/machines.js";
import { findEntry } from "../input/catalogue/table.js";
import type { MachineChoice } from "../input/controller-input.js";
import { ARCH_LABEL, labelValue } from "../model/labels.js";
import type { Scenario } from "../model/scenario.js";

/** A change of machines whose price is only part of the story. */
export interface MachineMove {
  kind: "burstable" | "architecture" | "spot";
  /** The subject of the node group or the pool. */
  subject: string;
  /** The type or the architecture. */
  to: string;
}

function movesOf({ subject, types, hasSpot }: MachineChoice): MachineMove[] {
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
function traitsOf(scenario: Scenario): MachineMove[] {
  const ofGroups = scenario.nodeGroups.map(({ name, machine, capacityType }) => ({
    subject: `nodeGroups.${name}`,
    types: [machine.labels],
    hasSpot: capacityType === "spot",
  }));
  return [...ofGroups, ...ALL_INPUTS.flatMap((input) => input.machineChoices?.(scenario) ?? [])].flatMap(movesOf);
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
