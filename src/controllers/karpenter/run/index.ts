import type { ControllerRun } from "../../../world/world.js";

export const KARPENTER_RUN: ControllerRun = {
  start({ scenario, warn }) {
    if (scenario.nodePools.length > 0)
      warn("nodePools", "Karpenter is not simulated: these pools never add or remove a node.");
    return () => ({ nodePools: {} });
  },
};
