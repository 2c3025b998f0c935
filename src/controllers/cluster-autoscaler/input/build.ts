import type * as z from "zod";
import { CLUSTER_FLAGS, type ClusterFlags } from "../model/flags.js";
import { nearestName } from "../../../model/names.js";
import type { Place } from "../../../input/place.js";
import { STRAY_WORDS } from "./flag-list.js";
import { PRIORITY_CONFIG_MAP } from "./manifests.js";
import { flagKinds, groupBounds, readBoolean } from "./schema.js";
import { INERT_FLAGS, REMOVED_FLAGS, UNSIMULATED_FLAGS } from "./other-flags.js";
import { mismatch } from "../../../input/schema/values.js";
import { entriesAt, itemsAt, textAt, toPlain } from "../../../input/tree/tree.js";
import type { Context } from "../../../input/build/context.js";

const OTHER_NAMES = ["nodes", "ignore-taint", ...INERT_FLAGS, ...UNSIMULATED_FLAGS.keys(), ...REMOVED_FLAGS];
const FRACTIONS = ["scale-down-utilization-threshold", "scale-down-gpu-utilization-threshold"] as const;

function isDefault(written: string | undefined, fallback: string): boolean {
  return fallback === "false" ? readBoolean(written) === false : written?.toLowerCase() === fallback;
}

function checkOtherFlag(name: string, place: Place): void {
  const fallback = UNSIMULATED_FLAGS.get(name);
  if (name === STRAY_WORDS) {
    const words = itemsAt(place.tree).map((word) => `"${textAt(word)}"`);
    place.warn(`Cluster Autoscaler ignores ${words.join(", ")}. A boolean flag takes a value only as --flag=false.`);
  } else if (fallback !== undefined && !isDefault(textAt(place.tree), fallback)) {
    place.error(
      "this changes decisions and is not simulated. To run without it, set it to null under clusterAutoscaler.",
    );
  } else if (REMOVED_FLAGS.includes(name)) {
    const effect = name === "max-empty-bulk-delete" ? "stands in for max-scale-down-parallelism" : "has no effect";
    place.warn(`Cluster Autoscaler 1.34 no longer has this flag. Here it ${effect}.`);
  } else if (!OTHER_NAMES.includes(name)) {
    const nearest = nearestName(name, [...Object.keys(CLUSTER_FLAGS), ...OTHER_NAMES]);
    const fix =
      nearest === null ? "Remove it, or set it to null under clusterAutoscaler." : `Did you mean "${nearest}"?`;
    place.error(`unknown flag in Cluster Autoscaler 1.34. ${fix}`, "key");
  }
}

/** What makes upstream refuse to start, and settings that cannot be what was meant. */
function checkTogether(flags: ClusterFlags, place: Place, { imported }: Context): void {
  const { expander } = flags;
  const repeated = expander.find((name, index) => expander.indexOf(name) !== index);
  if (expander.length === 0) place.at("expander").error("names no expander.");
  else if (repeated) place.at("expander").error(`expander ${repeated} was specified multiple times. Remove one.`);
  else if (expander.slice(0, -1).includes("random"))
    place.at("expander").error("no expander can follow random. Put it last.");
  if (expander.includes("priority") && imported.priorityOf === null) {
    const message = `priority has nothing to go by. Add the ConfigMap ${PRIORITY_CONFIG_MAP} to manifests.`;
    place.at("expander").warn(message);
  }
  if (place.at("drain-priority-config").tree && place.at("max-graceful-termination-sec").tree) {
    place.at("drain-priority-config").error("cannot be used together with max-graceful-termination-sec. Remove one.");
  }
  if (flags["balancing-label"].length > 0 && flags["balancing-ignore-label"].length > 0) {
    place.at("balancing-ignore-label").warn("has no effect beside balancing-label.");
  }
  for (const name of FRACTIONS.filter((each) => flags[each] > 1)) {
    place.at(name).warn(`${flags[name]} is a fraction, not a percentage, so every node is below it.`);
  }
}

function warnOfUndescribedGroups(place: Place, context: Context): void {
  for (const { group } of (place.tree && place.parse(groupBounds())) ?? []) {
    if (context.ids("nodeGroups").has(group)) continue;
    const message = `the group "${group}" is left out, as nothing says what its nodes are. Add it to nodeGroups, with an instanceType.`;
    place.warn(message, "groups that only --nodes names");
  }
}

export function buildClusterFlags(place: Place, context: Context): ClusterFlags | null {
  const { tree } = place;
  if (tree && tree.kind !== "map") {
    if (toPlain(tree) !== false)
      place.error(mismatch(toPlain(tree), "a map of flags, a list of --flag=value, or false"));
    return null;
  }
  const read = <Value>(name: string, schema: z.ZodType<Value>): Value | undefined =>
    place.at(name).tree && place.at(name).parse(schema);
  const kinds = flagKinds();
  const values = Object.entries(CLUSTER_FLAGS).map(([name, { kind, fallback }]) => [
    name,
    read<unknown>(name, kinds[kind]) ?? fallback,
  ]);
  // Each value was parsed by the schema of its own flag's kind, which the compiler cannot follow through the list.
  const flags = Object.fromEntries(values) as ClusterFlags;
  flags["startup-taint"] = [...flags["startup-taint"], ...(read("ignore-taint", kinds.strings) ?? [])];
  const oldParallelism = place.at("max-scale-down-parallelism").tree
    ? undefined
    : read("max-empty-bulk-delete", kinds.count);
  if (oldParallelism !== undefined) flags["max-scale-down-parallelism"] = oldParallelism;
  for (const [name] of entriesAt(tree)) {
    if (!Object.hasOwn(CLUSTER_FLAGS, name) && place.at(name).tree) checkOtherFlag(name, place.at(name));
  }
  checkTogether(flags, place, context);
  warnOfUndescribedGroups(place.at("nodes"), context);
  return flags;
}
