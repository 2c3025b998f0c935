import type { PriceList } from "../../../../input/catalogue/prices.js";
import { type CatalogueEntry, entriesOfProvider } from "../../../../input/catalogue/table.js";
import { ARCH_LABEL, OS_LABEL, type Labels } from "../../../../model/labels.js";
import { WINDOWS_BUILD_LABEL } from "../../model/labels.js";
import type { InstanceTypeSpec, Offering } from "../../model/spec.js";
import { hasAccelerator } from "../instance-types.js";
import type { NodeClassSpec } from "../node-class-schema.js";
import { CLOUD_PROVIDERS, type NodeClassKind, traitLabels } from "./providers.js";
import { isWindows, sizeOf } from "./sizes.js";

const WINDOWS_BUILDS: Labels = { Windows2019: "10.0.17763", Windows2022: "10.0.20348", Windows2025: "10.0.26100" };

/** All that makes one pool's list of types differ from another's. */
export interface Market {
  kind: NodeClassKind;
  nodeClass: NodeClassSpec;
  zones: readonly string[];
  /** On every type. */
  labels: Labels;
}

function offeringsOf(entry: CatalogueEntry, { zones, nodeClass }: Market, prices: PriceList): Offering[] {
  if (isWindows(nodeClass) && entry.architecture !== "amd64") return [];
  return (["on-demand", "spot"] as const).flatMap((capacityType) => {
    const [pricePerHour, billedPerHour] = [prices.listed(entry, capacityType), prices.billed(entry, capacityType)];
    if (pricePerHour === null || billedPerHour === null) return [];
    return zones.map((zone) => ({ zone, capacityType, pricePerHour, billedPerHour }));
  });
}

/** Every type of the provider. One without a price has no offerings. */
export function typesOnMarket(market: Market, prices: PriceList): InstanceTypeSpec[] {
  const { kind, nodeClass } = market;
  const provider = CLOUD_PROVIDERS[kind];
  const build = WINDOWS_BUILDS[nodeClass.amiFamily ?? ""];
  const system: Labels = build ? { [OS_LABEL]: "windows", [WINDOWS_BUILD_LABEL]: build } : { [OS_LABEL]: "linux" };
  return entriesOfProvider(provider.catalogue).map((entry) => ({
    name: entry.name,
    ...sizeOf(entry, kind, nodeClass),
    labels: { ...market.labels, ...traitLabels(entry, provider), [ARCH_LABEL]: entry.architecture, ...system },
    offerings: offeringsOf(entry, market, prices),
    exotic: provider.catalogue === "aws" && (entry.name.includes(".metal") || hasAccelerator(entry.extendedResources)),
  }));
}
