import { SELF_HOSTED } from "../../../model/github.js";
import { ARCH_LABEL, labelValue, OS_LABEL, selectorOf, selects, type Labels } from "../../../model/labels.js";
import type { Machine } from "../../../model/nodes.js";
import type { PodTemplate } from "../../../model/pod-template.js";
import type { RunnerPoolInput } from "./schema.js";

/** GitHub and Kubernetes name these alike. Any other is taken for x64. */
const ARM_ARCHITECTURES = ["arm64", "arm"];

/** The value that every node which could take the pods has for a label, as far as the scenario says. */
function settledValue(
  key: string,
  { nodeSelector, nodeAffinity }: PodTemplate,
  machines: readonly Machine[],
): string | undefined {
  const ofTerms = nodeAffinity.required.flatMap(
    ({ labels }) => labels.find((each) => each.key === key && each.operator === "In")?.values ?? "",
  );
  const ofMachines = machines
    .filter(({ labels }) => selects(selectorOf(nodeSelector), labels))
    .map(({ labels }) => labelValue(labels, key));
  const only = (values: readonly (string | undefined)[]): string | undefined =>
    new Set(values).size === 1 ? values[0] : undefined;
  return labelValue(nodeSelector, key) ?? (only(ofTerms) || only(ofMachines));
}

/** GitHub labels a runner by the machine that it runs on. */
export function defaultRunnerLabels(template: PodTemplate, machines: readonly Machine[]): string[] {
  const settled = settledValue(ARCH_LABEL, template, machines);
  const architecture = ARM_ARCHITECTURES.find((name) => name === settled);
  return [SELF_HOSTED, settledValue(OS_LABEL, template, machines) ?? "linux", architecture ?? "x64"];
}

/** The labels that the controller puts on each runner pod. */
export function controllerLabels(input: RunnerPoolInput, controllerKind: string): Labels {
  const { name, namespace = "default", scaleSet, enterprise } = input;
  if (!scaleSet)
    return {
      "actions-runner": "",
      [controllerKind === "StatefulSet" ? "runnerset-name" : "runner-deployment-name"]: name,
    };
  const [organization = input.organization, repository] = input.repository?.split("/") ?? [];
  const ofGitHub = Object.entries({
    "scale-set-name": name,
    "scale-set-namespace": namespace,
    enterprise,
    organization,
    repository,
  });
  return {
    "actions-ephemeral-runner": "True",
    "app.kubernetes.io/component": "runner",
    "app.kubernetes.io/part-of": "gha-runner-scale-set",
    ...Object.fromEntries(
      ofGitHub.flatMap(([key, value]) => (value === undefined ? [] : [[`actions.github.com/${key}`, value]])),
    ),
  };
}
