import { signal } from "../../../model/signals.js";
import type { HpaDecision } from "./decisions.js";
import type { HpaSpec, HpaControllerSpec } from "./spec.js";

export const HPA_SIGNALS = {
  ableToScale: signal("text", "Reason of the HPA's AbleToScale condition, or null"),
  scalingActive: signal("text", "Reason of the HPA's ScalingActive condition, or null"),
  scalingLimited: signal("text", "Reason of the HPA's ScalingLimited condition, or null"),
  health: signal("text", "Argo CD's health of the HPA", ["Healthy", "Progressing", "Degraded"]),
};

declare module "../../../model/controllers.js" {
  interface Controllers {
    hpa: {
      spec: { hpas: readonly HpaSpec[]; hpaController: HpaControllerSpec };
      decision: HpaDecision;
    };
  }
}

declare module "../../../model/events.js" {
  interface EventPayloads {
    setHpa: { hpa: HpaSpec };
  }
}
