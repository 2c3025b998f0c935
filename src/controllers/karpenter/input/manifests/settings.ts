// Upstream: karpenter/pkg/operator/options/options.go
import type { KubeObjects } from "../../../../input/manifests/objects.js";
import { listIn, textIn } from "../../../../input/manifests/plain.js";
import type { Place } from "../../../../input/place.js";
import { child, mapTree, scalarTree, textAt, toPlain, type Tree } from "../../../../input/tree/tree.js";
import { featureGateFields } from "../schema.js";

const VARIABLES = {
  batchIdleDuration: "BATCH_IDLE_DURATION",
  batchMaxDuration: "BATCH_MAX_DURATION",
  preferencePolicy: "PREFERENCE_POLICY",
  minValuesPolicy: "MIN_VALUES_POLICY",
};

/** Settings that change a machine's size, each with the only value that is simulated. */
const FIXED_VARIABLES = { VM_MEMORY_OVERHEAD_PERCENT: 0.075, RESERVED_ENIS: 0 };

function runsKarpenter(container: unknown): boolean {
  const names = listIn(container, "env").map((variable) => textIn(variable, "name"));
  return names.includes("KARPENTER_SERVICE") || /karpenter\/controller([:@]|$)/.test(textIn(container, "image") ?? "");
}

export function isKarpenter(workload: unknown): boolean {
  return listIn(workload, "spec", "template", "spec", "containers").some(runsKarpenter);
}

function gatesOf(value: Tree): Tree {
  const pairs = (textAt(value) ?? "").split(",").map((pair) => pair.split("=").map((part) => part.trim()));
  const gates = pairs.filter(([gate]) => Object.hasOwn(featureGateFields(), gate ?? ""));
  return mapTree(
    value.at,
    Object.fromEntries(gates.map(([gate, state = ""]) => [gate, scalarTree(value.at, /^(1|t|true)$/i.test(state))])),
  );
}

/** The settings in the environment of Karpenter's own Deployment, as its Helm chart writes them. */
export function importSettings(objects: KubeObjects): Tree | undefined {
  const deployment = objects.ofKind("Deployment").find(({ body }) => isKarpenter(body));
  if (!deployment) return undefined;
  const containers = objects.placeOf(deployment).at("spec", "template", "spec", "containers").items();
  const container = containers.find(({ tree }) => tree && runsKarpenter(toPlain(tree)));
  const variables = container?.at("env").items() ?? [];
  const variable = (name: string): Place | undefined => variables.findLast(({ tree }) => textAt(tree, "name") === name);
  const valueOf = (name: string): Tree | undefined => child(variable(name)?.tree, "value");
  for (const [name, usual] of Object.entries(FIXED_VARIABLES)) {
    if (Number(textAt(valueOf(name)) ?? usual) !== usual) variable(name)?.warn(`${name} is taken to be ${usual}.`);
  }
  const gates = valueOf("FEATURE_GATES");
  return mapTree(deployment.at, {
    ...Object.fromEntries(Object.entries(VARIABLES).map(([key, name]) => [key, valueOf(name)])),
    featureGates: gates && gatesOf(gates),
  });
}
