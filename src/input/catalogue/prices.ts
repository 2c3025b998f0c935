import { labelValue, type Labels } from "../../model/labels.js";
import type { CapacityType } from "../../model/nodes.js";
import type { Place } from "../place.js";
import { object, optional } from "../schema/structures.js";
import { fraction, once } from "../schema/values.js";
import { roundPrice, type CatalogueEntry, type Provider } from "./table.js";

const SPOT_PRICE_ORIGIN: Record<Provider, string> = {
  aws: "AWS's typical savings of 2025-06-28",
  gcp: "Google's prices of 2026-08-03",
  azure: "AWS's median saving of 2025-06-28, for want of Azure's own",
};

const SPOT_LABELS = {
  "eks.amazonaws.com/capacityType": "SPOT",
  "karpenter.sh/capacity-type": "spot",
  "cloud.google.com/gke-spot": "true",
  "cloud.google.com/gke-preemptible": "true",
  "kubernetes.azure.com/scalesetpriority": "spot",
};

export const pricesSchema = once(() =>
  object({
    discount: optional(fraction(), "The fraction off the catalogue's on-demand prices, for commitments. Default: 0."),
    spotDiscount: optional(fraction(), "One fraction off the list price for all spot machines. Default: typical ones."),
  }),
);

/** Whether a node with these labels is a spot machine, by any provider's label. */
export function isLabelledSpot(labels: Labels): boolean {
  return Object.entries(SPOT_LABELS).some(([key, value]) => labelValue(labels, key) === value);
}

/** The catalogue's prices under the scenario's `prices`. */
export class PriceList {
  /** Null until a price is taken from the catalogue: a scenario's own prices may be in any currency. */
  currency: "USD" | null = null;
  private readonly discount: number;
  private readonly spotDiscount: number | undefined;
  private readonly noted = new Set<Provider>();

  constructor(place: Place) {
    const { discount = 0, spotDiscount } = (place.tree && place.parse(pricesSchema())) ?? {};
    this.discount = discount;
    this.spotDiscount = spotDiscount;
  }

  /** What the provider asks, which is all that an autoscaler knows. Null where the catalogue has no price. */
  listed({ pricePerHour, spotPricePerHour }: CatalogueEntry, capacityType: CapacityType): number | null {
    if (capacityType === "on-demand" || pricePerHour === null) return pricePerHour;
    return this.spotDiscount === undefined ? spotPricePerHour : roundPrice(pricePerHour * (1 - this.spotDiscount));
  }

  /** What is paid: commitments lower the bill for on-demand machines. */
  billed(entry: CatalogueEntry, capacityType: CapacityType): number | null {
    const price = this.listed(entry, capacityType);
    if (price !== null) this.currency = "USD";
    return price === null || capacityType === "spot" ? price : roundPrice(price * (1 - this.discount));
  }

  /** Says, once for each provider, that the cost rests on spot prices that are not today's. */
  noteSpotUse(provider: Provider, place: Place): void {
    if (this.spotDiscount !== undefined || this.noted.has(provider)) return;
    this.noted.add(provider);
    place.warn(
      `spot prices are typical, not current: ${SPOT_PRICE_ORIGIN[provider]}. For your own, set prices.spotDiscount.`,
    );
  }
}
