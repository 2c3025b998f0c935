import { withLimitRangeDefaults } from "../../model/admission.js";
import type { Labels } from "../../model/labels.js";
import { DEFAULT_AGE_MS } from "../../model/nodes.js";
import type { Series } from "../../model/series.js";
import type { WorkloadSpec } from "../../model/workloads.js";
import type { Place } from "../place.js";
import type { ContainerInput, PodOwnerInput } from "../schema/pod.js";
import { given, refersTo, refuseKeys, type ClusterContext, type Entry, type Share } from "./context.js";
import { checkPodSpec, checkRequirements } from "./pod-checks.js";
import { buildPodTemplate } from "./pod-template.js";
import { checkClaims } from "./volume-checks.js";

type PodOwner = Pick<WorkloadSpec, "id" | "name" | "template" | "startupMs" | "shutdownMs" | "ageMs" | "placement">;

function containersOf(input: PodOwnerInput, place: Place): ContainerInput[] {
  const { name, containers = [], requests, limits } = input;
  checkRequirements(input, place);
  if (containers.length === 0) return [{ name, resources: { requests, limits } }];
  const names = containers.map((container) => container.name).join(", ");
  const why = `it is not clear which container (${names}) this is for. Write it under containers, in that one's resources.`;
  refuseKeys(given(input, "requests", "limits"), place, why);
  return containers;
}

/** What workloads and runner pools have in common. */
export function buildPodOwner(
  entry: Entry<PodOwnerInput>,
  labels: Labels | undefined,
  context: ClusterContext,
): PodOwner {
  const { id, input, place } = entry;
  const { priorityClasses, admission, storage } = context.imported;
  checkPodSpec(input, place, priorityClasses);
  checkClaims(input, place, storage);
  const spec = { ...input, labels: labels ?? { app: input.name }, containers: containersOf(input, place) };
  const placement = Object.entries(input.placement ?? {}).map(([node, count]) => ({ node, count }));
  for (const { node } of placement)
    refersTo("node at 0s named", node, context.nodeNames(), place.at("placement", node));
  return {
    id,
    name: input.name,
    template: withLimitRangeDefaults(buildPodTemplate(spec, input.namespace ?? "default", priorityClasses), admission),
    startupMs: input.startupTime,
    shutdownMs: input.shutdownTime,
    ageMs: input.age ?? DEFAULT_AGE_MS,
    placement,
  };
}

export function placedCount({ placement }: PodOwner): number {
  return placement.reduce((sum, { count }) => sum + count, 0);
}

export function checkPlacedCount(owner: PodOwner, replicas: unknown, place: Place): void {
  if (typeof replicas !== "number" || placedCount(owner) <= replicas) return;
  place.at("placement").error(`places ${placedCount(owner)} pods, but replicas is ${replicas}. Make them agree.`);
}

/** The pods that an owner's `replicas` is sure to want from 0s. */
export function replicasShare(replicas: Series | null, owner: Place): Share {
  return { amount: replicas?.source.kind === "constant" ? replicas.source.value : 0, place: owner.at("replicas") };
}
