import { instanceTypeOf } from "../../input/build/machines.js";
import { findInstanceType, type InstanceType, instanceTypesOf } from "../../input/catalogue/instance-types.js";
import { type Basis, type Change, edit } from "../../wording/changes.js";
import { figuresOf } from "../../wording/figures.js";

type Priced = InstanceType & { pricePerHour: number };

function isPlain({ extendedResources }: InstanceType): boolean {
  return Object.keys(extendedResources).every((name) => name.startsWith("vpc."));
}

/** For each way to differ from a type, the cheapest type of no earlier generation that does. */
function cheaperTypes(own: InstanceType): [lever: string, Priced][] {
  const generation = ({ traits }: InstanceType): number => Number(traits.generation ?? 0);
  const cheaper = instanceTypesOf(own.provider).filter(
    (type) => isPlain(type) && type.pricePerHour < (own.pricePerHour ?? 0),
  );
  const holds = (type: Priced, cpu: number, memory: number): boolean =>
    type.vCpus >= own.vCpus * cpu && type.memoryMiB >= own.memoryMiB * memory;
  const steady = cheaper.filter((type) => type.baselineCpu === null && generation(type) >= generation(own));
  const alike = steady.filter(({ architecture }) => architecture === own.architecture);
  const found: [string, Priced | undefined][] = [
    ...[
      [1, 1],
      [1, 0.5],
      [0.5, 1],
      [0.5, 0.5],
    ].map(([cpu = 1, memory = 1]): [string, Priced | undefined] => [
      "Change the type",
      alike.find((type) => holds(type, cpu, memory)),
    ]),
    ["Change the architecture", steady.find((type) => type.architecture !== own.architecture && holds(type, 1, 1))],
    [
      "Use a burstable type",
      cheaper.find((type) => type.baselineCpu !== null && type.architecture === own.architecture && holds(type, 1, 1)),
    ],
  ];
  return found.flatMap(([lever, type]) => (type ? [[lever, type]] : []));
}

/** Listed nodes keep their own size and price, so only a group without any can be swapped whole. */
export function machineChanges({ scenario: { nodeGroups, nodes }, run }: Basis): Change[] {
  const withListed = new Set(nodes.map(({ group }) => group));
  return nodeGroups.flatMap(({ name, machine, capacityType }): Change[] => {
    const own = findInstanceType(instanceTypeOf(machine.labels) ?? "");
    const subject = `nodeGroups.${name}`;
    const weight = figuresOf(run, "nodeGroups", subject).cost ?? 0;
    // A size that the scenario states would stay, at the new type's price.
    const isAsListed = ["cpu", "memory"].every(
      (resource) => own?.allocatable[resource] === machine.allocatable[resource],
    );
    if (!own || !isAsListed || weight === 0 || withListed.has(name)) return [];
    const move = (lever: string, key: string, from: string, to: string): Change => ({
      lever,
      subject,
      title: `Move ${name} from ${from} to ${to}`,
      edits: [edit(`${subject}.${key}`, to, `${key} of node group ${name}`, from)],
      aim: "save",
      weight,
    });
    return [
      ...(isPlain(own) ? cheaperTypes(own) : []).map(([lever, type]) =>
        move(lever, "instanceType", own.name, type.name),
      ),
      ...(capacityType === "spot" ? [] : [move("Use spot", "capacityType", capacityType, "spot")]),
    ];
  });
}
