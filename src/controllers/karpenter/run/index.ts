import type { ControllerRun } from "../../../world/world.js";

export const KARPENTER_RUN: ControllerRun = { start: () => () => ({ nodePools: {} }) };
