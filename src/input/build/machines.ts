import { INSTANCE_TYPE_LABEL, type Labels, labelValue } from "../../model/labels.js";
import { nearestName } from "../../model/names.js";
import type { Machine } from "../../model/nodes.js";
import { amountOf } from "../../model/resources.js";
import { isStateTaint, PER_MACHINE_LABELS } from "../../model/well-known.js";
import { findInstanceType } from "../catalogue/instance-types.js";
import { entriesOfProvider, providerOfName } from "../catalogue/table.js";
import type { Place } from "../place.js";

type MachineInput = Partial<Machine> & { instanceType?: string };

/** Labels that a provider knows of a machine without being told. */
const PROVIDER_LABEL = /^(beta\.|node\.)?kubernetes\.io\/(os|arch|instance-type)$/;

export const NO_MACHINE: Machine = { allocatable: { pods: 110 }, capacity: {}, labels: {}, taints: [] };

function reportUnknownType(name: string, isSized: boolean, place: Place): void {
  const nearest = nearestName(
    name,
    entriesOfProvider(providerOfName(name)).map((entry) => entry.name),
  );
  // A type of another family and size is another machine, not a slip of the finger.
  const isSlip = nearest?.length === name.length || nearest?.split(".")[0] === name.split(".")[0];
  const problem = `"${name}" is not in the built-in catalogue.${isSlip ? ` Did you mean "${nearest}"?` : ""}`;
  if (isSized) place.warn(`${problem} It gives no price or capacity.`);
  else place.error(`${problem} For another machine, give allocatable and pricePerHour.`);
}

/** `base` with the overrides that the input states. */
export function overMachine(base: Machine, input: MachineInput, place: Place): Machine {
  const { instanceType } = input;
  const type = instanceType === undefined ? null : findInstanceType(instanceType);
  if (instanceType !== undefined && !type)
    reportUnknownType(instanceType, input.allocatable?.cpu !== undefined, place.at("instanceType"));
  const allocatable = { ...(type?.allocatable ?? base.allocatable), ...input.allocatable };
  // Where allocatable is restated, only the catalogue's capacity still stands, and only if it holds that much.
  const standing = Object.entries(type?.capacity ?? base.capacity).filter(
    ([name, amount]) => input.allocatable?.[name] === undefined || (type && amount >= (allocatable[name] ?? 0)),
  );
  return {
    allocatable,
    capacity: { ...allocatable, ...Object.fromEntries(standing), ...input.capacity },
    labels: { ...base.labels, ...type?.labels, ...input.labels },
    taints: input.taints ?? base.taints,
  };
}

/** What the template states is all that the autoscaler believes: a label or a GPU that it leaves out is the usual trap. */
export function believedMachine(truth: Machine, template: MachineInput, place: Place): Machine {
  const isWhole = template.allocatable?.cpu !== undefined && template.allocatable.memory !== undefined;
  const sizes = isWhole ? { allocatable: { pods: amountOf(truth.allocatable, "pods") }, capacity: {} } : {};
  const known = Object.entries(truth.labels).filter(([key]) => !template.labels || PROVIDER_LABEL.test(key));
  return overMachine({ ...truth, ...sizes, labels: Object.fromEntries(known) }, template, place);
}

export function instanceTypeOf(labels: Labels = {}): string | undefined {
  return labelValue(labels, INSTANCE_TYPE_LABEL) ?? labelValue(labels, "beta.kubernetes.io/instance-type");
}

/** What a new node of a group would be, judging by the nodes that it has: like the first, with the labels all share. */
export function machineLike(members: readonly Machine[]): Machine {
  const [first = NO_MACHINE] = members;
  const peers = members.filter(({ labels }) => instanceTypeOf(labels) === instanceTypeOf(first.labels));
  const shared = Object.entries(first.labels).filter(
    ([key, value]) =>
      !PER_MACHINE_LABELS.includes(key) && peers.every(({ labels }) => labelValue(labels, key) === value),
  );
  const taints = first.taints.filter(
    ({ key }) => !isStateTaint(key) && members.every((member) => member.taints.some((taint) => taint.key === key)),
  );
  return { ...first, labels: Object.fromEntries(shared), taints };
}
