import { entriesOf, type Entry } from "../../../../input/build/context.js";
import { findEntry } from "../../../../input/catalogue/table.js";
import type { BuildContext } from "../../../../input/controller-input.js";
import { once } from "../../../../input/schema/values.js";
import { itemsAt, textAt } from "../../../../input/tree/tree.js";
import { INSTANCE_TYPE_LABEL } from "../../../../model/labels.js";
import { listed } from "../../../../model/names.js";
import { REGION_LABEL } from "../../model/labels.js";
import { allowsSpot, requirementsOf } from "../../model/requirements.js";
import type { InstanceTypeSpec, PoolRequirement } from "../../model/spec.js";
import { nodeClass, type NodeClassInput } from "../node-class-schema.js";
import type { NodePoolInput } from "../schema.js";
import { checkProviderLabels, labelKeysOf } from "./label-checks.js";
import { CLOUD_PROVIDERS, type CloudProvider, findProvider, providerOfLabel } from "./providers.js";
import { type Market, typesOnMarket } from "./types.js";
import { askedByPools, namedZones } from "./zones.js";

type Pool = Entry<NodePoolInput>;

function statedRequirements({ input }: Pool): Omit<PoolRequirement, "minValues">[] {
  return input.template?.spec?.requirements?.map(({ key, operator, values = [] }) => ({ key, operator, values })) ?? [];
}

/** The built-in catalogue as each pool sees it. Pools that see the same share one list. */
export class PoolCatalogue {
  private readonly classes: NodeClassInput[];
  private readonly zones = once(() => namedZones(this.context));
  private readonly lists = new Map<string, { types: InstanceTypeSpec[]; labelKeys: Set<string> }>();

  constructor(private readonly context: BuildContext) {
    this.classes = entriesOf(context.root.at("nodeClasses"), nodeClass).map(({ input }) => input);
  }

  typesFor(pool: Pool): readonly InstanceTypeSpec[] {
    const ownClass = this.classOf(pool);
    const provider = this.providerOf(pool, ownClass);
    const market = this.marketOf(pool, provider, ownClass);
    const key = JSON.stringify(market);
    const types = this.lists.get(key)?.types ?? typesOnMarket(market, this.context.prices);
    const labelKeys = this.lists.get(key)?.labelKeys ?? labelKeysOf(types);
    this.lists.set(key, { types, labelKeys });
    checkProviderLabels(pool, provider, labelKeys);
    if (allowsSpot(requirementsOf(statedRequirements(pool))))
      this.context.prices.noteSpotUse(provider.catalogue, pool.place);
    if (provider.kind === "NodeClass") {
      const message = "EKS Auto Mode offers fewer types than the catalogue has, and its fee is not in the cost.";
      pool.place.warn(message, "pools of EKS Auto Mode");
    }
    return types;
  }

  private classOf({ input, place }: Pool): NodeClassInput | undefined {
    const reference = input.template?.spec?.nodeClassRef;
    if (!reference) return undefined;
    const found = this.classes.find(
      ({ name, kind }) => name === reference.name && (kind ?? reference.kind) === (reference.kind ?? kind),
    );
    // Auto Mode brings a class of its own.
    if (found || (reference.kind === "NodeClass" && reference.name === "default")) return found;
    const others = this.classes.map(({ name }) => name);
    const have = others.length > 0 ? ` The scenario has only ${listed(others)}.` : " Add it to manifests.";
    place
      .at("template", "spec", "nodeClassRef")
      .warn(
        `there is no ${reference.kind ?? "node class"} "${reference.name}", so its nodes have the default pod limit, reservations and disk.${have}`,
        "pools whose node class is missing",
      );
    return undefined;
  }

  private providerOf(pool: Pool, ownClass: NodeClassInput | undefined): CloudProvider {
    const { kind = ownClass?.kind, group } = pool.input.template?.spec?.nodeClassRef ?? {};
    const stated = findProvider((each) => (kind === undefined ? each.group === group : each.kind === kind));
    if (kind !== undefined && !stated) {
      const fix = "List that cloud's machines under instanceTypes.";
      pool.place.at("template", "spec", "nodeClassRef", "kind").error(`the catalogue has no types for ${kind}. ${fix}`);
    }
    const byLabel = statedRequirements(pool).flatMap(({ key }) => providerOfLabel(key) ?? []);
    return stated ?? byLabel[0] ?? this.providerOfTypes(pool) ?? CLOUD_PROVIDERS.EC2NodeClass;
  }

  private providerOfTypes(pool: Pool): CloudProvider | undefined {
    const required = statedRequirements(pool).find(({ key }) => key === INSTANCE_TYPE_LABEL)?.values[0];
    const member = itemsAt(this.context.root.tree, "nodes").find((node) => textAt(node, "pool") === pool.id);
    const name = required ?? textAt(member, "instanceType");
    const entry = name === undefined ? null : findEntry(name);
    return findProvider(({ catalogue }) => catalogue === entry?.provider);
  }

  private marketOf(pool: Pool, provider: CloudProvider, ownClass: NodeClassInput | undefined): Market {
    const [askedRegion = provider.region] = askedByPools(this.context.root, REGION_LABEL);
    const zones = pool.input.zones ?? (this.zones().length > 0 ? this.zones() : provider.zonesIn(askedRegion));
    const chosen = new Set([
      ...statedRequirements(pool).map(({ key }) => key),
      ...Object.keys(pool.input.template?.metadata?.labels ?? {}),
    ]);
    const labels = {
      ...Object.fromEntries(Object.entries(provider.usualLabels).filter(([key]) => !chosen.has(key))),
      ...(ownClass && { [`${provider.group}/${provider.kind.toLowerCase()}`]: ownClass.name }),
      [REGION_LABEL]: provider.zonePattern.exec(zones[0] ?? "")?.[1] ?? askedRegion,
    };
    const kubelet = pool.input.template?.spec?.kubelet ?? ownClass?.kubelet;
    return { kind: provider.kind, nodeClass: { ...ownClass, kubelet }, zones, labels };
  }
}
