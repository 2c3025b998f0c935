import type { ControllerInput } from "../input/controller-input.js";
import type { ControllerName, ControllerSpec } from "../model/controllers.js";
import { CLUSTER_AUTOSCALER_INPUT } from "./cluster-autoscaler/input/index.js";
import { HPA_INPUT } from "./hpa/input/index.js";
import { KARPENTER_INPUT } from "./karpenter/input/index.js";
import { KEDA_INPUT } from "./keda/input/index.js";
import { RUNNERS_INPUT } from "./runners/input/index.js";

/** In the order in which they are built. */
const INPUTS = {
  cluster: CLUSTER_AUTOSCALER_INPUT,
  hpa: HPA_INPUT,
  keda: KEDA_INPUT,
  runners: RUNNERS_INPUT,
  karpenter: KARPENTER_INPUT,
} satisfies {
  [Name in ControllerName]: ControllerInput<ControllerSpec<Name>>;
};

export const ALL_INPUTS: readonly ControllerInput[] = Object.values(INPUTS);

/** The parts that the controllers give, as one object. */
export function gatherInputs<Part extends object>(partOf: (input: ControllerInput) => Part | undefined): Part {
  return Object.assign({}, ...ALL_INPUTS.map(partOf));
}
