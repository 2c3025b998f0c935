import * as z from "zod";
import type { HpaBehavior, ScalingRules } from "../../model/hpa-behavior.js";
import type { Place } from "../place.js";
import { list, object, optional, required } from "../schema/structures.js";
import { aboveZero, integer, once, oneOf, type Parsed } from "../schema/values.js";

const scalingRules = once(() => {
  const policy = object({
    type: required(oneOf("Pods", "Percent"), "The unit of `value`."),
    value: required(aboveZero(), "The most change in one period."),
    periodSeconds: required(integer(1, 1800), "The period."),
  });
  return object({
    stabilizationWindowSeconds: optional(integer(0, 3600), "Past recommendations count for this long."),
    selectPolicy: optional(oneOf("Max", "Min", "Disabled"), "Which policy applies. Default: Max."),
    policies: optional(list(policy).min(1, "must specify at least one Policy."), "Limits on the rate of change."),
    tolerance: optional(z.unknown(), "Dropped, as Kubernetes 1.34 drops it. Use hpaController.tolerance."),
  });
});

export const hpaBehavior = once(() =>
  object({
    scaleUp: optional(scalingRules(), "Default: no window; 4 pods or 100% each 15s."),
    scaleDown: optional(scalingRules(), "Default: a window of 300s; 100% each 15s."),
  }),
);

const DOUBLING = { type: "Percent", value: 100, periodMs: 15_000 } as const;
const SCALE_UP: ScalingRules = {
  stabilizationWindowMs: 0,
  selectPolicy: "Max",
  policies: [{ type: "Pods", value: 4, periodMs: 15_000 }, DOUBLING],
};

function buildRules(defaults: ScalingRules, place: Place, input: Parsed<typeof scalingRules> = {}): ScalingRules {
  const { stabilizationWindowSeconds: window, selectPolicy = defaults.selectPolicy, policies, tolerance } = input;
  if (tolerance !== undefined) {
    const message = "dropped, as Kubernetes 1.34 drops it by default. hpaController.tolerance applies instead.";
    place.at("tolerance").warn(message, "tolerances that are dropped");
  }
  return {
    stabilizationWindowMs: window === undefined ? defaults.stabilizationWindowMs : window * 1000,
    selectPolicy,
    policies:
      policies?.map(({ type, value, periodSeconds }) => ({ type, value, periodMs: periodSeconds * 1000 })) ??
      defaults.policies,
  };
}

/** Fills in the API server's defaults. The scale-down window's is the controller's own. */
export function buildBehavior(
  input: Parsed<typeof hpaBehavior>,
  place: Place,
  downscaleStabilizationMs: number,
): HpaBehavior {
  const scaleDown = { ...SCALE_UP, stabilizationWindowMs: downscaleStabilizationMs, policies: [DOUBLING] };
  return {
    scaleUp: buildRules(SCALE_UP, place.at("scaleUp"), input.scaleUp),
    scaleDown: buildRules(scaleDown, place.at("scaleDown"), input.scaleDown),
  };
}
