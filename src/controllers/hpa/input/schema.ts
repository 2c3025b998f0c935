import { hpaBehavior } from "../../../input/build/hpa-behavior.js";
import { labelSelector } from "../../../input/schema/selectors.js";
import { defaulted, inert, list, object, optional, required } from "../../../input/schema/structures.js";
import {
  aboveZero,
  amount,
  boolean,
  count,
  duration,
  name,
  once,
  oneOf,
  type Parsed,
  period,
  QUANTITY,
  readQuantity,
  scalar,
} from "../../../input/schema/values.js";

const milliValue = once(() =>
  scalar("a quantity such as 100, 500m or 1Gi, which must be positive", QUANTITY, (value) => {
    const milli = readQuantity(value, 3);
    return milli !== null && milli > 0 ? Math.ceil(milli) : null;
  }),
);

const target = once(() =>
  required(
    object({
      type: required(oneOf("Utilization", "Value", "AverageValue"), "Which of the three fields is meant."),
      averageUtilization: optional(aboveZero(), "Usage as a percentage of the pods' requests."),
      averageValue: optional(milliValue(), "The value for each pod."),
      value: optional(milliValue(), "The value as a whole."),
    }),
    "The level that the HPA keeps the metric at.",
  ),
);

const identifier = once(() =>
  required(
    object({
      name: required(name(), "The `name` of an entry of the scenario's `metrics`."),
      selector: optional(labelSelector(), "Picks among entries of that name by their `labels`."),
    }),
    "Which metric is read.",
  ),
);

const describedObject = once(() =>
  object({
    kind: required(name(), "The object's kind."),
    name: required(name(), "The object's name."),
    ...inert("apiVersion"),
  }),
);

const metric = once(() => {
  const resource = { name: required(name(), "cpu or memory."), target: target() };
  const named = { metric: identifier(), target: target() };
  return object({
    type: required(oneOf("Resource", "ContainerResource", "Pods", "Object", "External"), "Which block is meant."),
    resource: optional(object(resource), "A resource, summed over each pod's containers."),
    containerResource: optional(
      object({ ...resource, container: required(name(), "The container's name.") }),
      "A resource of one container.",
    ),
    pods: optional(object(named), "A custom metric of each pod."),
    object: optional(
      object({ ...named, describedObject: required(describedObject(), "The object that the metric is about.") }),
      "A custom metric of one other object.",
    ),
    external: optional(object(named), "A metric from outside the cluster."),
  });
});

export const hpa = once(() =>
  object(
    {
      minReplicas: optional(count(), "Default: 1. It may be 0 only with hpaController.scaleToZero."),
      maxReplicas: required(aboveZero(), "The most replicas."),
      metrics: optional(list(metric()), "The highest proposal wins. Default: cpu at 80% of requests."),
      behavior: optional(hpaBehavior(), "Windows and rate limits. Without it the controller takes its older path."),
    },
    {
      scaleTargetRef: "Remove it: the target is the workload that holds this HPA.",
      targetCPUUtilizationPercentage: "That is autoscaling/v1; here, write a Resource entry under metrics.",
    },
  ),
);

export const hpaControllerFields = once(() => ({
  syncPeriod: defaulted(period(), "15s", "Time between passes."),
  tolerance: defaulted(amount(), 0.1, "No change while the ratio is this close to 1."),
  downscaleStabilization: defaulted(duration(), "5m", "The default scale-down window."),
  cpuInitializationPeriod: defaulted(duration(), "5m", "How long a new pod's cpu is distrusted."),
  initialReadinessDelay: defaulted(duration(), "30s", "Unready this soon after starting is never ready."),
  metricsWindow: defaulted(duration(), "15s", "The span that one sample covers."),
  metricsDelay: defaulted(duration(), "0s", "How old a sample is when the HPA reads it."),
  scaleToZero: optional(boolean(), "The HPAScaleToZero feature gate, which allows minReplicas 0. Default: false."),
}));

export const hpaController = once(() => object(hpaControllerFields()));

export type HpaInput = Parsed<typeof hpa>;
export type HpaMetricInput = Parsed<typeof metric>;
