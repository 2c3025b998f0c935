import type { Entry } from "../../../../input/build/context.js";
import type { Place } from "../../../../input/place.js";
import { nearestName } from "../../../../model/names.js";
import type { InstanceTypeSpec } from "../../model/spec.js";
import type { NodePoolInput } from "../schema.js";
import { type CloudProvider, providerOfLabel } from "./providers.js";

/** Labels that the providers know, and the catalogue does not. */
const UNCATALOGUED =
  /^topology\.k8s\.aws\/zone-id$|^karpenter\.k8s\.aws\/(instance-pods|nitro-sandbox|capacity-reservation-|placement-group-)/;
const NARROWS_NOTHING = "so this requirement rules out no type.";

function checkKey(key: string, place: Place, provider: CloudProvider, known: ReadonlySet<string>): void {
  const owner = providerOfLabel(key);
  if (known.has(key) || Object.hasOwn(provider.usualLabels, key)) return;
  if (owner && owner !== provider) {
    const own = provider.labelPrefix + key.slice(owner.labelPrefix.length);
    const fix = known.has(own) ? ` Write ${own}.` : "";
    place.warn(`this label is an ${owner.kind}'s and the pool has a ${provider.kind}, ${NARROWS_NOTHING}${fix}`);
  } else if (provider.kind === "EC2NodeClass" && key.startsWith(`${provider.group}/`) && !UNCATALOGUED.test(key)) {
    const nearest = nearestName(key, known);
    const fix = nearest === null ? "Remove it." : `Did you mean "${nearest}"?`;
    place.error(`Karpenter has no label ${key}, and refuses a pool that names it. ${fix}`);
  } else if (owner || UNCATALOGUED.test(key)) place.warn(`the catalogue does not have this label, ${NARROWS_NOTHING}`);
}

/** To Karpenter, a key that no type has is a custom label, which any type can take. That is seldom meant of these. */
export function checkProviderLabels(
  { input, place }: Entry<NodePoolInput>,
  provider: CloudProvider,
  known: ReadonlySet<string>,
): void {
  input.template?.spec?.requirements?.forEach(({ key }, index) =>
    checkKey(key, place.at("template", "spec", "requirements", index, "key"), provider, known),
  );
}

export function labelKeysOf(types: readonly InstanceTypeSpec[]): Set<string> {
  const keys = new Set<string>();
  for (const { labels } of types) for (const key in labels) keys.add(key);
  return keys;
}
