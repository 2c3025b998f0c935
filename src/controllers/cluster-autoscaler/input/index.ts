import * as z from "zod";
import type { Settings, ControllerInput } from "../../../input/controller-input.js";
import { textIn } from "../../../input/manifests/plain.js";
import { optional, parsedApart, list } from "../../../input/schema/structures.js";
import { boolean, text } from "../../../input/schema/values.js";
import { child } from "../../../input/tree/tree.js";
import type { ControllerSpec } from "../../../model/controllers.js";
import type { Scenario } from "../../../model/scenario.js";
import { buildClusterFlags } from "./build.js";
import { normalizeFlags } from "./flag-list.js";
import { PRIORITY_CONFIG_MAP, isClusterAutoscaler, importFlags, statedBounds, importPriorities } from "./manifests.js";
import { flagSpelling, flagMap } from "./schema.js";

function flagSettings({ clusterAutoscaler, nodeGroups }: Scenario): Settings {
  if (!clusterAutoscaler || nodeGroups.length === 0) return {};
  // Upstream refuses the two together.
  const excluded = clusterAutoscaler["drain-priority-config"].length > 0 ? "max-graceful-termination-sec" : null;
  const flags = flagSpelling(clusterAutoscaler).filter(([name, value]) => value !== "" && name !== excluded);
  return Object.fromEntries(flags.map(([name, value]) => [`clusterAutoscaler.${name}`, value]));
}

export const CLUSTER_AUTOSCALER_INPUT: ControllerInput<ControllerSpec<"cluster">> = {
  fields: () => ({
    clusterAutoscaler: optional(
      parsedApart(() => z.union([boolean(), list(text()), flagMap()])),
      "Cluster Autoscaler's flags without the dashes, or a list of --flag=value. false turns it off.",
    ),
  }),
  normalizers: { clusterAutoscaler: normalizeFlags },
  kinds: { ConfigMap: { groups: [], matters: (object) => textIn(object, "metadata", "name") === PRIORITY_CONFIG_MAP } },
  // Its own command line holds its flags.
  keepsWhole: (_, object) => isClusterAutoscaler(object),
  importManifests({ objects, written }) {
    const flags = importFlags(objects);
    const groupBounds = statedBounds(child(written.tree, "clusterAutoscaler", "nodes") ?? child(flags, "nodes"));
    return { sections: { clusterAutoscaler: flags }, groupBounds, priorityOf: importPriorities(objects) };
  },
  build: (context) => ({ clusterAutoscaler: buildClusterFlags(context.root.at("clusterAutoscaler"), context) }),
  periods: ({ clusterAutoscaler: flags, nodeGroups }) =>
    flags && nodeGroups.length > 0
      ? [{ ms: flags["scan-interval"], keys: ["clusterAutoscaler", "scan-interval"] }]
      : [],
  settings: flagSettings,
  dependsOnSeed: ({ nodeGroups, clusterAutoscaler }) =>
    nodeGroups.length > 1 && clusterAutoscaler?.expander[0] === "random",
};
