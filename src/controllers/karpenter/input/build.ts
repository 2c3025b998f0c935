import { checkTotal, entriesOf, type Entry, refersTo } from "../../../input/build/context.js";
import type { BuildContext } from "../../../input/controller-input.js";
import type { Place } from "../../../input/place.js";
import type { Parsed } from "../../../input/schema/values.js";
import type { ControllerSpec } from "../../../model/controllers.js";
import { HOUR_MS } from "../../../model/duration.js";
import { LIMITS } from "../../../model/limits.js";
import type {
  ClaimTemplate,
  DisruptionSpec,
  InstanceTypeSpec,
  KarpenterSettings,
  NodePoolSpec,
} from "../model/spec.js";
import { PoolCatalogue } from "./catalogue/pool-catalogue.js";
import { checkNodePool, checkOffer } from "./checks.js";
import { buildInstanceTypes, offeredIn } from "./instance-types.js";
import { nodePool, type NodePoolInput, settings } from "./schema.js";

const OPEN_SOURCE_LIFE = { expireAfterMs: 720 * HOUR_MS, terminationGraceMs: null };
const AUTO_MODE_LIFE = { expireAfterMs: 336 * HOUR_MS, terminationGraceMs: 24 * HOUR_MS };

const UNSIMULATED_GATES = {
  NodeRepair: "node repair is not simulated, so an unready node leaves only by consolidation, drift or expiry.",
  NodeOverlay: "overlays are not simulated, so prices and capacities are the catalogue's.",
};

function buildTemplate({ template: { metadata = {}, spec = {} } = {} }: NodePoolInput): ClaimTemplate {
  const defaults = spec.nodeClassRef?.kind === "NodeClass" ? AUTO_MODE_LIFE : OPEN_SOURCE_LIFE;
  const { requirements = [], taints = [], startupTaints = [], expireAfter = defaults.expireAfterMs } = spec;
  return {
    labels: metadata.labels ?? {},
    annotations: metadata.annotations ?? {},
    requirements: requirements.map(({ values = [], minValues = null, ...rest }) => ({ ...rest, values, minValues })),
    taints,
    startupTaints,
    expireAfterMs: expireAfter === "Never" ? null : expireAfter,
    terminationGraceMs: spec.terminationGracePeriod ?? defaults.terminationGraceMs,
    nodeClassRef: spec.nodeClassRef ?? null,
  };
}

function buildDisruption({ disruption = {} }: NodePoolInput): DisruptionSpec {
  const { consolidationPolicy = "WhenEmptyOrUnderutilized", consolidateAfter = 0, budgets } = disruption;
  return {
    consolidationPolicy,
    consolidateAfterMs: consolidateAfter === "Never" ? null : consolidateAfter,
    budgets: budgets?.map(({ nodes, reasons = null, schedule, duration = 0 }) => ({
      nodes,
      reasons,
      window: schedule === undefined ? null : { schedule, durationMs: duration },
    })) ?? [{ nodes: { percent: 10 }, reasons: null, window: null }],
  };
}

export function buildNodePool(entry: Entry<NodePoolInput>, instanceTypes: readonly InstanceTypeSpec[]): NodePoolSpec {
  const { id, input } = entry;
  const pool = {
    name: id,
    template: buildTemplate(input),
    disruption: buildDisruption(input),
    limits: input.limits ?? {},
    weight: input.weight ?? 0,
    replicas: input.replicas ?? null,
    instanceTypes,
    provisionMs: input.provisionTime,
    startupMs: input.startupTime,
    deletionMs: input.deletionTime,
  };
  checkNodePool(entry, pool);
  return pool;
}

function buildSettings(place: Place): KarpenterSettings {
  const input = (place.tree && place.parse(settings())) ?? settings().parse({});
  const { batchIdleDuration, batchMaxDuration, preferencePolicy, minValuesPolicy, featureGates = {} } = input;
  for (const gate of ["NodeRepair", "NodeOverlay"] as const) {
    if (featureGates[gate]) place.at("featureGates", gate).warn(UNSIMULATED_GATES[gate]);
  }
  return {
    batchIdleMs: batchIdleDuration,
    batchMaxMs: batchMaxDuration,
    preferencePolicy,
    minValuesPolicy,
    spotToSpotConsolidation: featureGates.SpotToSpotConsolidation ?? false,
    staticCapacity: featureGates.StaticCapacity ?? false,
  };
}

function listedTypesOf({ input, place }: Entry<NodePoolInput>, listed: InstanceTypeSpec[]): InstanceTypeSpec[] {
  if (!input.zones) return listed;
  const known = new Set(listed.flatMap(({ offerings }) => offerings.map(({ zone }) => zone)));
  input.zones.forEach((zone, index) => refersTo("offering in the zone", zone, known, place.at("zones", index)));
  return offeredIn(listed, input.zones);
}

/** Each pool has a catalogue of its own, with an offering for each zone, so this comes before any is built. */
function isWithinLimits(entries: readonly Entry<Parsed<typeof nodePool>>[], list: Place): boolean {
  const before = list.diagnostics.errors.length;
  checkTotal([{ amount: entries.length, place: list }], LIMITS.nodePools, "node pools", "Use fewer.");
  for (const { input, place } of entries)
    checkTotal([{ amount: input.zones?.length ?? 0, place: place.at("zones") }], LIMITS.zones, "zones", "List fewer.");
  checkTotal(
    entries.map(({ input, place }) => ({ amount: input.replicas ?? 0, place: place.at("replicas") })),
    LIMITS.nodes,
    "nodes in static pools",
    "Ask for fewer.",
  );
  return list.diagnostics.errors.length === before;
}

export function buildKarpenter(context: BuildContext): ControllerSpec<"karpenter"> {
  const { root, ids } = context;
  const karpenter = buildSettings(root.at("karpenter"));
  const listed = buildInstanceTypes(context);
  const catalogue = new PoolCatalogue(context);
  const entries = entriesOf(root.at("nodePools"), nodePool);
  const nodePools = (isWithinLimits(entries, root.at("nodePools")) ? entries : []).map((entry) => {
    const { id, input, place } = entry;
    if (ids("nodeGroups").has(id))
      place.at("name").error("a node group has this name too, and their nodes' names would clash. Rename one.");
    if (input.replicas !== undefined && !karpenter.staticCapacity) {
      const fix = "Set karpenter.featureGates.StaticCapacity to true.";
      place.at("replicas").warn(`the feature gate for static pools is off, so this pool makes no nodes. ${fix}`);
    }
    const pool = buildNodePool(entry, listed ? listedTypesOf(entry, listed) : catalogue.typesFor(entry));
    checkOffer(pool, place);
    return pool;
  });
  return { nodePools, karpenter };
}
