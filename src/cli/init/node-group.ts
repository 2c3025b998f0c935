import { findInstanceType, type InstanceType } from "../../input/catalogue/instance-types.js";
import { HOSTNAME_LABEL, labelValue, ZONE_LABEL, type Labels } from "../../model/labels.js";
import type { PodTemplate } from "../../model/pod-template.js";
import { amountOf, type Resources } from "../../model/resources.js";
import { hasUnlimitedCapacity, type Scenario } from "../../model/scenario.js";
import { readSeries } from "../../model/series-reader.js";
import { bytes } from "../../wording/numbers.js";
import { effectiveRequest, requestedResourceNames } from "../../state/placement/pod-requests.js";
import { comment, flow } from "./yaml-lines.js";

const CANDIDATES = ["m5.xlarge", "m5.2xlarge", "m5.4xlarge", "m5.8xlarge", "m5.24xlarge", "g5.2xlarge", "g5.48xlarge"];
const ZONES = ["zone-a", "zone-b", "zone-c"];
const SIZED_BY_TYPE = ["cpu", "memory", "nvidia.com/gpu"];
const USUAL_DISK_BYTES = 80 * 2 ** 30;
const ROOM_TO_GROW = 5;
const LEAST_MAX_SIZE = 20;

/** A made-up group for manifests that name no machines, or the place to correct the groups inferred from a dump. */
export function nodeGroupLines(scenario: Scenario): string[] {
  if (hasUnlimitedCapacity(scenario)) return madeUpGroup(scenario);
  const withNodes = new Set(scenario.nodes.map(({ group }) => group));
  const inferred = scenario.nodeGroups.filter(({ name }) => withNodes.has(name));
  if (inferred.length === 0) return [];
  return [
    ...comment("EDIT: a dump does not hold the groups' size limits, so these are guesses. Correct and uncomment them."),
    "# nodeGroups:",
    ...inferred.map(({ name, minSize, maxSize }) => `#   - ${flow({ name, minSize, maxSize })}`),
  ];
}

function madeUpGroup(scenario: Scenario): string[] {
  const leastReplicas = new Map(scenario.hpas.map(({ target, minReplicas }) => [target, minReplicas]));
  const daemons = scenario.workloads.filter(({ kind }) => kind === "DaemonSet").map(({ template }) => template);
  const owners = [...scenario.workloads.filter(({ kind }) => kind !== "DaemonSet"), ...scenario.runners];
  const templates = owners.map(({ template }) => template);
  const extras = extraResources([...templates, ...daemons]);
  const types = CANDIDATES.flatMap((name) => findInstanceType(name) ?? []).map((candidate) => ({
    ...candidate,
    allocatable: { ...candidate.allocatable, ...extras },
  }));
  const type = types.find((candidate) => templates.every((template) => shareOfNode(template, candidate, daemons) <= 1));
  if (!type) return comment("EDIT: add nodeGroups with machines that fit these pods. Without any, room is unlimited.");
  const nodesNeeded = owners.reduce((sum, { id, replicas, template }) => {
    const pods = Math.max(replicas ? readSeries(replicas, 0).valueAt(0) : 0, leastReplicas.get(id) ?? 0);
    return sum + pods / Math.floor(1 / shareOfNode(template, type, daemons));
  }, 0);
  const { [ZONE_LABEL]: zone, ...labels } = labelsWanted(templates, type);
  const zones = templates.some(spreadsOverZones) ? ZONES : undefined;
  const size = Math.max(1, Math.ceil(nodesNeeded));
  return [
    ...comment(
      "EDIT: your machines and size limits. For a type that is not built in, give allocatable and pricePerHour.",
    ),
    "nodeGroups:",
    "  - name: general",
    `    instanceType: ${type.name}`,
    "    minSize: 1",
    `    maxSize: ${Math.max(LEAST_MAX_SIZE, size * ROOM_TO_GROW)}`,
    `    size: ${size} # at the start`,
    "    provisionTime: 60s # from asking for a node until it registers",
    ...(Object.keys(extras).length > 0 ? [`    allocatable: ${flow(spelled(extras))}`] : []),
    ...(Object.keys(labels).length > 0 ? [`    labels: ${flow(labels)}`] : []),
    ...(zone || zones ? [`    zones: ${flow(zone ? [zone] : zones)}`] : []),
  ];
}

/** Disk and devices do not follow from the type, so the group gets enough for several of the pod that asks most. */
function extraResources(templates: readonly PodTemplate[]): Resources {
  const amounts = new Map<string, number>();
  for (const template of templates) {
    for (const name of requestedResourceNames(template).filter((requested) => !SIZED_BY_TYPE.includes(requested))) {
      const least = name === "ephemeral-storage" ? USUAL_DISK_BYTES : 0;
      amounts.set(name, Math.max(amounts.get(name) ?? least, ROOM_TO_GROW * effectiveRequest(template, name)));
    }
  }
  return Object.fromEntries(amounts);
}

function spelled(resources: Resources): Record<string, string | number> {
  const entries = Object.entries(resources);
  return Object.fromEntries(entries.map(([name, amount]) => [name, amount >= 2 ** 20 ? bytes(amount) : amount]));
}

/** How much of what the DaemonSets leave of a node one pod takes, by its scarcest resource. */
function shareOfNode(template: PodTemplate, { allocatable }: InstanceType, daemons: readonly PodTemplate[]): number {
  const shares = requestedResourceNames(template).map((name) => {
    const free = daemons.reduce((left, daemon) => left - effectiveRequest(daemon, name), amountOf(allocatable, name));
    return effectiveRequest(template, name) / Math.max(0, free) || 0;
  });
  return Math.max(1 / Math.max(0, amountOf(allocatable, "pods") - daemons.length), ...shares);
}

/** The labels that the pods select nodes by, where the type does not have them. DaemonSets go wherever they match. */
function labelsWanted(templates: readonly PodTemplate[], type: InstanceType): Labels {
  const wanted = templates.flatMap(({ nodeSelector, nodeAffinity }) => [
    ...(nodeAffinity.required[0]?.labels ?? [])
      .filter(({ operator }) => operator === "In" || operator === "Exists")
      .map(({ key, values }) => [key, values[0] ?? "true"] as const),
    ...Object.entries(nodeSelector),
  ]);
  return Object.fromEntries(
    wanted.filter(([key, value]) => key !== HOSTNAME_LABEL && labelValue(type.labels, key) !== value),
  );
}

function spreadsOverZones({ spread, podAffinity, podAntiAffinity }: PodTemplate): boolean {
  return [...spread, ...podAffinity.required, ...podAntiAffinity.required].some(
    ({ topologyKey }) => topologyKey === ZONE_LABEL,
  );
}
