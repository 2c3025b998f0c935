// Upstream: karpenter/pkg/apis/crds/karpenter.sh_nodepools.yaml, of 1.13 and of 0.37
import { specOf } from "../../../../input/manifests/imported.js";
import type { KubeObjects } from "../../../../input/manifests/objects.js";
import type { Place } from "../../../../input/place.js";
import { readDurationMs } from "../../../../input/schema/values.js";
import { setAt } from "../../../../input/tree/paths.js";
import {
  child,
  mapTree,
  type MapTree,
  scalarTree,
  textAt,
  type Tree,
  withEntries,
} from "../../../../input/tree/tree.js";
import { HOUR_MS } from "../../../../model/duration.js";
import { reduceKubelet } from "./node-classes.js";

const WHOLE_UNITS = /^((\d+[smh])+|Never)$/;
const HOURS_AND_MINUTES = /^(\d+[hm]|\d+h\d+m)(0s)?$/;

/** A scenario takes 30d and 1.5h; the API server does not. What is no duration at all is refused later. */
function checkSpelling(place: Place, pattern: RegExp, units: string): void {
  const text = textAt(place.tree) ?? "";
  const timeMs = readDurationMs(text);
  if (timeMs === null || pattern.test(text)) return;
  const meant = timeMs > 0 && timeMs % HOUR_MS === 0 ? `${timeMs / HOUR_MS}h` : `${Math.round(timeMs / 60_000)}m`;
  place.error(`the API server refuses "${text}", as it takes only whole numbers of ${units}, such as ${meant}.`);
}

function checkDurations(spec: Place): void {
  const routes = [
    ["template", "spec", "expireAfter"],
    ["template", "spec", "terminationGracePeriod"],
    ["disruption", "expireAfter"],
    ["disruption", "consolidateAfter"],
  ];
  for (const place of routes.flatMap((route) => spec.along(route))) checkSpelling(place, WHOLE_UNITS, "h, m and s");
  for (const place of spec.along(["disruption", "budgets", "*", "duration"]))
    checkSpelling(place, HOURS_AND_MINUTES, "h and m");
  for (const place of spec.along(["disruption", "budgets", "*", "nodes"])) {
    if (place.tree?.kind === "scalar" && typeof place.tree.value === "number")
      place.error(`the API server takes only text here. Write "${place.tree.value}", with the quotes.`);
  }
}

function checkTemplate(template: Place): void {
  if (!child(template.tree, "nodeClassRef"))
    template.at("nodeClassRef").error("missing. Give the group, kind and name of the pool's node class.");
  if (!child(template.tree, "requirements"))
    template.warn("has no requirements, which the API server refuses. It is read as allowing every type, and spot.");
}

function checkV1(spec: Place): void {
  const [disruption, kubelet] = [spec.at("disruption"), spec.at("template", "spec", "kubelet")];
  if (kubelet.tree) kubelet.error("in karpenter.sh/v1 this belongs in the node class. Move it there.");
  if (disruption.tree?.kind === "map" && !child(disruption.tree, "consolidateAfter"))
    disruption.error("the API server refuses this without consolidateAfter. Add one, such as 0s.");
}

function fromV1beta1(spec: Place, tree: MapTree): Tree {
  const disruption = spec.at("disruption");
  const [policy, wait] = [disruption.at("consolidationPolicy"), disruption.at("consolidateAfter")];
  const isWhenEmpty = textAt(policy.tree) === "WhenEmpty";
  if (isWhenEmpty && !wait.tree) policy.error("in v1beta1, WhenEmpty needs consolidateAfter. Add one, such as 30s.");
  if (!isWhenEmpty && wait.tree && textAt(wait.tree) !== "Never")
    wait.error("in v1beta1, this goes only with WhenEmpty. Remove it, or move the pool to karpenter.sh/v1.");
  spec.warn(
    "is of v1beta1, and runs by the rules of Karpenter 1.13: above all, expiry waits for no budget or replacement.",
    "pools of v1beta1",
  );
  const absent = scalarTree(tree.at, null);
  const changes: [string[], Tree | undefined][] = [
    [["template", "spec", "expireAfter"], child(disruption.tree, "expireAfter")],
    [["disruption", "expireAfter"], child(disruption.tree, "expireAfter") && absent],
    [["template", "spec", "kubelet"], reduceKubelet(child(tree, "template", "spec", "kubelet"))],
    [["template", "spec", "resources"], child(tree, "template", "spec", "resources") && absent],
    [
      ["disruption", "consolidationPolicy"],
      policy.tree && textAt(policy.tree) === "WhenUnderutilized"
        ? scalarTree(policy.tree.at, "WhenEmptyOrUnderutilized")
        : undefined,
    ],
  ];
  return changes.reduce<Tree>((changed, [path, value]) => (value ? setAt(changed, path, value) : changed), tree);
}

/** Each NodePool as an entry of `nodePools`, by name. */
export function importNodePools(objects: KubeObjects): Map<string, MapTree> {
  const pools = objects.ofKind("NodePool").map((object) => {
    const { at, name, isLive } = object;
    const place = objects.placeOf(object);
    const [spec, tree] = [place.at("spec"), specOf(place)];
    const isBeta = textAt(place.tree, "apiVersion") === "karpenter.sh/v1beta1";
    if (tree && !isLive) {
      checkDurations(spec);
      checkTemplate(spec.at("template", "spec"));
      if (!isBeta) checkV1(spec);
    }
    const fields = tree && isBeta ? fromV1beta1(spec, tree) : tree;
    const entry = mapTree(at, fields?.kind === "map" ? Object.fromEntries(fields.entries) : {});
    return [name, withEntries(entry, { name: scalarTree(at, name) })] as const;
  });
  return new Map(pools);
}
