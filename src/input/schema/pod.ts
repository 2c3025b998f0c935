import * as z from "zod";
import type { StartupTaint } from "../../model/nodes.js";
import type { Taint, Toleration } from "../../model/taints.js";
import { affinity, spreadConstraint } from "./affinity.js";
import { defaulted, inert, labels, list, mapOf, object, optional, required, resources } from "./structures.js";
import { boolean, count, duration, integer, name, once, oneOf, text, type Parsed } from "./values.js";

const EFFECTS = ["NoSchedule", "PreferNoSchedule", "NoExecute"] as const;

const taintFields = once(() => ({
  key: required(name(), "The taint's key."),
  value: optional(text(), "The taint's value."),
  effect: required(oneOf(...EFFECTS), "What it does to pods that do not tolerate it."),
  ...inert("timeAdded"),
}));

export const taint = once(() =>
  object(taintFields()).transform(({ key, value = "", effect }): Taint => ({ key, value, effect })),
);

export const startupTaint = once(() =>
  object({ ...taintFields(), for: required(duration(), "How long it stays once the node is ready.") }).transform(
    ({ key, value = "", effect, for: forMs }): StartupTaint => ({ taint: { key, value, effect }, forMs }),
  ),
);

const toleration = once(() =>
  object({
    key: optional(text(), "The taint's key. Leave it out, with Exists, for every taint."),
    operator: optional(oneOf("Equal", "Exists", ""), "Whether the value must match too. Default: Equal."),
    value: optional(text(), "The taint's value."),
    effect: optional(oneOf(...EFFECTS, ""), "The taint's effect. Default: every effect."),
    tolerationSeconds: optional(
      integer(undefined, Number.MAX_SAFE_INTEGER),
      "How long the pod stays once a NoExecute taint appears.",
    ),
  }).transform(({ key = "", operator, value = "", effect, tolerationSeconds }, context): Toleration => {
    if (key === "" && operator !== "Exists") context.addIssue("a toleration without a key needs operator: Exists.");
    const forMs = tolerationSeconds === undefined ? null : Math.max(0, tolerationSeconds) * 1000;
    return { key, operator: operator || "Equal", value, effect: effect || null, forMs };
  }),
);

const requirements = once(() =>
  object({
    requests: optional(resources(), "What the scheduler sets aside. Default: the limits."),
    limits: optional(resources(), "The most that it may use."),
    ...inert("claims"),
  }),
);

const port = once(() =>
  object({
    containerPort: optional(count(), "Under hostNetwork this is a host port too."),
    hostPort: optional(count(), "A port of the node, which only one pod can hold."),
    hostIP: optional(text(), "The node's address that the host port is on. Default: all."),
    protocol: optional(text(), "Default: TCP."),
    ...inert("name"),
  }),
);

const UNDER_RESOURCES = "In a container it belongs under resources.";

const container = once(() =>
  object(
    {
      name: required(name(), "Unique in the pod."),
      resources: optional(requirements(), "Requests and limits."),
      ports: optional(list(port()), "Only host ports bear on scheduling."),
      restartPolicy: optional(text(), "Always makes an init container a sidecar."),
      ...inert("image imagePullPolicy command args workingDir env envFrom volumeMounts volumeDevices lifecycle"),
      ...inert("livenessProbe readinessProbe startupProbe securityContext stdin stdinOnce tty resizePolicy"),
      ...inert("terminationMessagePath terminationMessagePolicy restartPolicyRules"),
    },
    { requests: UNDER_RESOURCES, limits: UNDER_RESOURCES },
  ),
);

export type ContainerInput = Parsed<typeof container>;

/** The keys of a pod's spec that bear on scaling. */
export const podSpecFields = once(() => ({
  containers: optional(list(container()), "As in a pod spec."),
  initContainers: optional(list(container()), "As in a pod spec."),
  resources: optional(requirements(), "Pod-level requests, as in a pod spec."),
  overhead: optional(resources(), "What the runtime adds to the pod's requests."),
  nodeSelector: optional(labels(), "Labels that the node must have."),
  affinity: optional(affinity(), "As in a pod spec."),
  tolerations: optional(list(toleration()), "Taints that do not keep the pod off a node."),
  topologySpreadConstraints: optional(list(spreadConstraint()), "As in a pod spec."),
  priority: optional(integer(), "Higher goes first and may preempt. Default: its PriorityClass's, else 0."),
  priorityClassName: optional(text(), "A PriorityClass from `manifests`, or a built-in one."),
  preemptionPolicy: optional(oneOf("PreemptLowerPriority", "Never"), "Whether it may preempt."),
  volumes: optional(
    list(mapOf(() => z.unknown())),
    "As in a pod spec. hostPath and emptyDir can block a drain, and a claim ties the pod to its zone.",
  ),
  terminationGracePeriodSeconds: optional(
    integer(0, Number.MAX_SAFE_INTEGER),
    "The longest that it may take to stop. Default: 30.",
  ),
  hostNetwork: optional(boolean(), "Makes every container port a host port."),
  schedulingGates: optional(list(z.unknown()), "While there are any, the scheduler never tries the pod."),
  schedulerName: optional(text(), "Any scheduler is simulated as the default one, with a warning."),
  resourceClaims: optional(list(z.unknown()), "Not simulated: gives a warning."),
  nodeName: optional(text(), "Not simulated: gives a warning. Use placement or a nodeSelector."),
  runtimeClassName: optional(text(), "Not simulated: gives a warning, unless overhead is stated."),
  annotations: optional(labels(), "Annotations of its pods."),
}));

/** What a workload and a runner pool both say of their pods. */
export const podOwnerFields = once(() => ({
  name: required(name(), "Its id is this, or namespace/name outside `default`."),
  namespace: optional(name(), "Default: default."),
  requests: optional(resources(), "Short for the requests of its one container, or of the one named as it is."),
  limits: optional(resources(), "Short for the limits of that container."),
  ...podSpecFields(),
  age: optional(duration(), "How long its pods have been ready at 0s. Default: 1d."),
  startupTime: defaulted(duration(), "0s", "From bound to ready."),
  shutdownTime: defaulted(duration(), "0s", "From deleted to gone, at most the grace period."),
  placement: optional(mapOf(count), "How many of its pods are on each node at 0s. Default: the scheduler's choice."),
}));

export const podSpec = once(() => object({ ...podSpecFields(), labels: optional(labels(), "The pod's labels.") }));

export type PodSpecInput = Parsed<typeof podSpec>;
export type PodOwnerInput = z.output<z.ZodObject<ReturnType<typeof podOwnerFields>>>;
