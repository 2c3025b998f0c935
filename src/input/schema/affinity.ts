import type { NodeSelectorTerm } from "../../model/pod-template.js";
import { labelSelector, nodeRequirements } from "./selectors.js";
import { list, object, optional, required } from "./structures.js";
import { integer, name, once, oneOf, text, type Parsed } from "./values.js";

const weight = once(() => required(integer(1, 100), "How much the preference counts, from 1 to 100."));

export const nodeTerm = once(() =>
  object({
    matchExpressions: optional(nodeRequirements(), "Conditions on the node's labels."),
    matchFields: optional(nodeRequirements(), "Conditions on the node's metadata.name."),
  }).transform(({ matchExpressions = [], matchFields = [] }): NodeSelectorTerm => ({
    labels: matchExpressions,
    fields: matchFields,
  })),
);

const nodeAffinity = once(() =>
  object({
    requiredDuringSchedulingIgnoredDuringExecution: optional(
      object({
        nodeSelectorTerms: required(
          list(nodeTerm()).min(1, "needs at least one term."),
          "The node must match one of these.",
        ),
      }),
      "Nodes on which the pod may run.",
    ),
    preferredDuringSchedulingIgnoredDuringExecution: optional(
      list(object({ weight: weight(), preference: required(nodeTerm(), "The nodes that are preferred.") })),
      "Nodes that score higher.",
    ),
  }),
);

const podTerm = once(() =>
  object({
    labelSelector: optional(labelSelector(), "The other pods."),
    topologyKey: required(name(), "The node label whose value makes two nodes count as the same place."),
    namespaces: optional(list(name()), "Where the other pods are. Default: the pod's own namespace."),
    namespaceSelector: optional(labelSelector(), "Picks namespaces, which carry only kubernetes.io/metadata.name."),
    matchLabelKeys: optional(list(text()), "Labels that the other pods must share with this one."),
    mismatchLabelKeys: optional(list(text()), "Labels in which the other pods must differ from this one."),
  }),
);

const podAffinity = once(() =>
  object({
    requiredDuringSchedulingIgnoredDuringExecution: optional(list(podTerm()), "Terms that must all hold."),
    preferredDuringSchedulingIgnoredDuringExecution: optional(
      list(object({ weight: weight(), podAffinityTerm: required(podTerm(), "The term that is preferred.") })),
      "Terms that change a node's score.",
    ),
  }),
);

export type PodTermInput = Parsed<typeof podTerm>;
export type PodAffinityInput = Parsed<typeof podAffinity>;

export const affinity = once(() =>
  object({
    nodeAffinity: optional(nodeAffinity(), "Draws the pod to nodes by their labels."),
    podAffinity: optional(podAffinity(), "Draws the pod to other pods."),
    podAntiAffinity: optional(podAffinity(), "Keeps the pod from other pods."),
  }),
);

export const spreadConstraint = once(() =>
  object({
    maxSkew: required(integer(1), "The most by which the counts of two domains may differ."),
    topologyKey: required(name(), "The node label whose values are the domains."),
    whenUnsatisfiable: required(oneOf("DoNotSchedule", "ScheduleAnyway"), "Whether it filters nodes or only scores."),
    labelSelector: optional(labelSelector(), "The pods that are counted."),
    matchLabelKeys: optional(list(text()), "Count only pods that share these labels with this one."),
    minDomains: optional(integer(1), "With fewer domains than this, the smallest count is taken as 0."),
    nodeAffinityPolicy: optional(
      oneOf("Honor", "Ignore"),
      "Whether node affinity narrows the domains. Default: Honor.",
    ),
    nodeTaintsPolicy: optional(oneOf("Honor", "Ignore"), "Whether taints narrow the domains. Default: Ignore."),
  }),
);
