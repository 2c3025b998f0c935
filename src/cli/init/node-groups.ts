import { groupedBy } from "../../engine/collections.js";
import type { InstanceType } from "../../input/catalogue/instance-types.js";
import { isLabelledSpot } from "../../input/catalogue/prices.js";
import type { Provider } from "../../input/catalogue/table.js";
import {
  ARCH_LABEL,
  labelValue,
  OS_LABEL,
  selects,
  ZONE_LABEL,
  type Labels,
  type Selector,
} from "../../model/labels.js";
import { naturalOrder } from "../../model/names.js";
import { bytes } from "../../model/numbers.js";
import type { PodTemplate } from "../../model/pod-template.js";
import type { Resources } from "../../model/resources.js";
import { hasUnlimitedCapacity, type Scenario } from "../../model/scenario.js";
import { readSeries } from "../../model/series-reader.js";
import type { WorkloadSpec } from "../../model/workloads.js";
import { effectiveRequest } from "../../state/placement/pod-requests.js";
import { printWarnings } from "../streams.js";
import {
  chooseType,
  extraResources,
  isAboutType,
  providerOf,
  requirementsOf,
  shareOfNode,
  typeLabel,
} from "./machine-choice.js";
import { comment, flow } from "../yaml-lines.js";

const ZONES = ["zone-a", "zone-b", "zone-c"];

const ROOM_TO_GROW = 5;
const LEAST_MAX_SIZE = 20;

type PodOwnerSpec = Pick<WorkloadSpec, "id" | "replicas" | "template">;

/** Made-up groups for manifests that name no machines, or the place to correct the groups inferred from a dump. */
export function nodeGroupLines(scenario: Scenario): string[] {
  if (hasUnlimitedCapacity(scenario)) return madeUpGroups(scenario);
  const withNodes = new Set(scenario.nodes.map(({ group }) => group));
  const inferred = scenario.nodeGroups.filter(({ name }) => withNodes.has(name));
  if (inferred.length === 0) return [];
  return [
    ...comment("EDIT: a dump does not hold the groups' size limits, so these are guesses. Correct and uncomment them."),
    "# nodeGroups:",
    ...inferred.map(({ name, minSize, maxSize }) => `#   - ${flow({ name, minSize, maxSize })}`),
  ];
}

/** Leaves out what any made-up node meets. */
function specialNeeds(template: PodTemplate): Selector {
  const usual = { [OS_LABEL]: "linux", [ARCH_LABEL]: "amd64" };
  return requirementsOf(template)
    .filter((each) => !selects([each], usual) || (isAboutType(each) && !each.key.endsWith("/arch")))
    .sort((a, b) => naturalOrder(a.key, b.key));
}

function groupName(needs: Selector, hasGpu: boolean, taken: Set<string>): string {
  const words = needs.map(({ key, values: [value = "true"] }) =>
    value === "true" ? (key.split("/").at(-1) ?? key) : value,
  );
  const stem =
    words
      .join("-")
      .toLowerCase()
      .replace(/[^a-z\d]+/g, "-")
      .slice(0, 40)
      .replace(/^-|-$/g, "") || (hasGpu ? "gpu" : "general");
  let name = stem;
  for (let number = 2; taken.has(name); number++) name = `${stem}${number}`;
  taken.add(name);
  return name;
}

function usesGpu({ template }: PodOwnerSpec): boolean {
  return effectiveRequest(template, "nvidia.com/gpu") > 0;
}

/** A group for each set of node selectors, and one more for GPUs. */
function madeUpGroups(scenario: Scenario): string[] {
  const owners: PodOwnerSpec[] = [
    ...scenario.workloads.filter(({ kind }) => kind !== "DaemonSet"),
    ...scenario.runners,
  ];
  const provider = providerOf(
    [...scenario.workloads, ...scenario.runners].flatMap(({ template }) => requirementsOf(template)),
  );
  const sets = [
    ...groupedBy(owners, (owner) => JSON.stringify([specialNeeds(owner.template), usesGpu(owner)])).values(),
  ];
  const taken = new Set<string>();
  const groups = (sets.length > 0 ? sets : [[]]).map((members) => groupLines(members, provider, taken, scenario));
  if (groups.includes(null)) {
    const message =
      "no built-in machine both fits some of these pods and has the labels that they select, so room is unlimited.";
    printWarnings([{ position: null, message }]);
    return comment(`EDIT: add nodeGroups: ${message}`);
  }
  const edit =
    "EDIT: your machines and size limits. For a type that is not built in, give allocatable and pricePerHour.";
  return [...comment(edit), "nodeGroups:", ...groups.flatMap((lines) => lines ?? [])];
}

function groupLines(
  owners: readonly PodOwnerSpec[],
  provider: Provider,
  taken: Set<string>,
  scenario: Scenario,
): string[] | null {
  const templates = owners.map(({ template }) => template);
  const needs = templates[0] ? specialNeeds(templates[0]) : [];
  const daemons = scenario.workloads.flatMap(({ kind, template }) => (kind === "DaemonSet" ? template : []));
  const type = chooseType(provider, needs, templates, daemons);
  if (!type) return null;
  const leastReplicas = new Map(
    [...scenario.hpas, ...scenario.scalers].map(({ target, minReplicas }) => [target, minReplicas]),
  );
  const nodesNeeded = owners.reduce((sum, { id, replicas, template }) => {
    const pods = Math.max(replicas ? readSeries(replicas, 0).valueAt(0) : 0, leastReplicas.get(id) ?? 0);
    return sum + pods / Math.max(1, Math.floor(1 / shareOfNode(template, type, daemons)));
  }, 0);
  const name = groupName(needs, owners.some(usesGpu), taken);
  const minSize = Number(name === "general");
  const size = Math.max(minSize, Math.ceil(nodesNeeded));
  const [extras, labels] = [extraResources([...templates, ...daemons]), labelsWanted(needs, type)];
  const named = needs.find(({ key, operator }) => key === ZONE_LABEL && operator === "In")?.values;
  const zones =
    named ?? (templates.some(spreadsOverZones) || needs.some(({ key }) => key === ZONE_LABEL) ? ZONES : undefined);
  return [
    `  - name: ${flow(name)}`,
    `    instanceType: ${type.name}`,
    ...(isLabelledSpot(labels) ? ["    capacityType: spot"] : []),
    `    minSize: ${minSize}`,
    `    maxSize: ${Math.max(LEAST_MAX_SIZE, size * ROOM_TO_GROW)}`,
    `    size: ${size} # at the start`,
    "    provisionTime: 60s # from asking for a node until it registers",
    ...(Object.keys(extras).length > 0 ? [`    allocatable: ${flow(spelled(extras))}`] : []),
    ...(Object.keys(labels).length > 0 ? [`    labels: ${flow(labels)}`] : []),
    ...(zones ? [`    zones: ${flow(zones)}`] : []),
  ];
}

function spelled(resources: Resources): Record<string, string | number> {
  const entries = Object.entries(resources);
  return Object.fromEntries(entries.map(([name, amount]) => [name, amount >= 2 ** 20 ? bytes(amount) : amount]));
}

/** The labels that the pods select nodes by, where the type does not have them. */
function labelsWanted(needs: Selector, type: InstanceType): Labels {
  const wanted = needs.flatMap((need) => {
    const {
      key,
      operator,
      values: [value = "true"],
    } = need;
    if (operator === "NotIn" || operator === "DoesNotExist" || key === ZONE_LABEL) return [];
    const bounded =
      operator === "Gt" ? String(Number(value) + 1) : operator === "Lt" ? String(Number(value) - 1) : value;
    return [[key, (isAboutType(need) ? typeLabel(type, key) : undefined) ?? bounded] as const];
  });
  return Object.fromEntries(wanted.filter(([key, value]) => labelValue(type.labels, key) !== value));
}

function spreadsOverZones({ spread, podAffinity, podAntiAffinity }: PodTemplate): boolean {
  return [...spread, ...podAffinity.required, ...podAntiAffinity.required].some(
    ({ topologyKey }) => topologyKey === ZONE_LABEL,
  );
}
