import { groupedBy } from "../../../../engine/collections.js";
import type { KindRule, ManifestContext, ManifestImport } from "../../../../input/controller-input.js";
import { listIfAny } from "../../../../input/manifests/imported.js";
import { child, textAt, type Tree } from "../../../../input/tree/tree.js";
import { suggestion } from "../../../../model/names.js";
import { CLOUD_PROVIDERS } from "../catalogue/providers.js";
import { makeUpPool } from "./made-up-pools.js";
import { importNodeClasses } from "./node-classes.js";
import { importNodePools } from "./node-pools.js";
import { importPoolNodes, reduceClaim } from "./nodes.js";
import { importSettings } from "./settings.js";

const CORE: KindRule = { groups: ["karpenter.sh"], isClusterWide: true };

const serves = { kind: "NodePool", key: "nodePools" };

export const KARPENTER_KINDS: Record<string, KindRule> = {
  NodePool: CORE,
  NodeClaim: { ...CORE, serves, reduce: reduceClaim },
  NodeOverlay: { ...CORE, serves },
  ...Object.fromEntries(
    Object.values(CLOUD_PROVIDERS).map(({ kind, group }) => [kind, { groups: [group], isClusterWide: true, serves }]),
  ),
};

export function importKarpenter(context: ManifestContext): ManifestImport {
  const { objects, written } = context;
  if (objects.ignores("NodePool")) return {};
  const pools = new Map<string, Tree>(importNodePools(objects));
  const nodes = importPoolNodes(context);
  const members = groupedBy(nodes.values(), (node) => textAt(node, "pool") ?? "");
  const entries = written.at("nodePools").items();
  const whole = new Set(entries.filter(({ tree }) => child(tree, "template")).map(({ key }) => key));
  for (const [name, own] of members) {
    if (!pools.has(name) && !whole.has(name)) pools.set(name, makeUpPool(name, own, objects));
  }
  for (const entry of entries.filter(({ key }) => pools.size > 0 && !pools.has(key) && !whole.has(key))) {
    const fix = suggestion(entry.key, pools.keys());
    entry.warn(`matches no NodePool in manifests, so it is a pool of its own that allows every type. ${fix}`);
  }
  for (const overlay of objects.ofKind("NodeOverlay"))
    objects.placeOf(overlay).warn("overlays are not simulated, so prices and sizes are the catalogue's.", "overlays");
  return {
    sections: {
      nodePools: listIfAny(written, [...pools.values()]),
      nodeClasses: listIfAny(written, importNodeClasses(objects)),
      karpenter: importSettings(objects),
    },
    nodes,
  };
}
