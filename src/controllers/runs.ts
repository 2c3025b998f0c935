import type { ControllerName } from "../model/controllers.js";
import type { ControllerRun } from "../world/world.js";
import { CLUSTER_AUTOSCALER_RUN } from "./cluster-autoscaler/run/index.js";
import { HPA_RUN } from "./hpa/run/index.js";
import { KARPENTER_RUN } from "./karpenter/run/index.js";
import { KEDA_RUN } from "./keda/run/index.js";
import { RUNNERS_RUN } from "./runners/run/index.js";

/** In the order in which they join a run. */
const RUNS = {
  cluster: CLUSTER_AUTOSCALER_RUN,
  hpa: HPA_RUN,
  keda: KEDA_RUN,
  runners: RUNNERS_RUN,
  karpenter: KARPENTER_RUN,
} satisfies Record<ControllerName, ControllerRun>;

export const ALL_RUNS: readonly ControllerRun[] = Object.values(RUNS);
