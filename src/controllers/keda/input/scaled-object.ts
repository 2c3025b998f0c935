// Upstream: keda/apis/keda/v1alpha1/scaledobject_webhook.go, and controllers/keda/hpa.go

import { buildBehavior } from "../../../input/build/hpa-behavior.js";
import type { Place } from "../../../input/place.js";
import type { HpaBehavior } from "../../../model/hpa-behavior.js";
import { type HpaMetric, toMilli } from "../../../model/metrics-api.js";
import { plainNumber } from "../../../model/numbers.js";
import { compileFormula } from "../model/formula.js";
import {
  COMPOSITE_METRIC,
  type FallbackSpec,
  type ScaledObjectSpec,
  type ScalingModifiers,
  type TriggerSpec,
} from "../model/spec.js";
import { NEVER_READY, REFUSED } from "./metadata.js";
import { scaledObject, type ScaledObjectInput } from "./schema.js";
import { buildTriggers, type ScalerContext, type Triggers } from "./triggers.js";

function buildModifiers(
  input: ScaledObjectInput,
  triggers: readonly TriggerSpec[],
  spec: Place,
): ScalingModifiers | null {
  const {
    formula,
    target,
    activationTarget = "0",
    metricType = "AverageValue",
  } = input.advanced?.scalingModifiers ?? {};
  const place = spec.at("advanced", "scalingModifiers");
  if (formula === undefined && target === undefined) return null;
  if (!(plainNumber(target) > 0)) place.at("target").error(`is not a number above 0, ${REFUSED} Give one.`);
  if (Number.isNaN(plainNumber(activationTarget)))
    place.at("activationTarget").error(`is not a number, ${NEVER_READY} Give one.`);
  if (!formula) place.at("formula").error(`missing, ${REFUSED} Give one over the triggers' names.`);
  const named = new Set(input.triggers.map(({ name }) => name));
  try {
    if (formula)
      compileFormula(
        formula,
        triggers.map(({ key }) => (named.has(key) ? key : "")),
      );
  } catch (error) {
    const { message } = error as Error;
    place
      .at("formula")
      .error(message.includes("simulated") ? `${message}.` : `does not compile, ${REFUSED.slice(0, -1)}: ${message}.`);
  }
  return {
    formula: formula ?? "0",
    metricType,
    target: plainNumber(target),
    activation: plainNumber(activationTarget),
  };
}

function buildFallback(
  { fallback, advanced }: ScaledObjectInput,
  triggers: readonly TriggerSpec[],
  place: Place,
): FallbackSpec | null {
  if (!fallback) return null;
  const { formula, target } = advanced?.scalingModifiers ?? {};
  if (triggers.length === 0) place.error(`needs a trigger other than cpu and memory, ${REFUSED} Remove it.`);
  if (fallback.behavior === "scalingModifiers" && !formula)
    place.at("behavior").error(`there is no formula, ${REFUSED} Add one, or write static.`);
  if (!formula || /^\d+$/.test(target ?? "")) return { ...fallback, behavior: fallback.behavior ?? "static" };
  place.warn("KEDA never falls back while the formula's target is not written as a whole number.");
  return null;
}

function checkCounts(input: ScaledObjectInput, triggers: readonly TriggerSpec[], place: Place): void {
  const { minReplicaCount: min, maxReplicaCount: max = 100, idleReplicaCount: idle } = input;
  if ((min ?? 0) > max) place.at("minReplicaCount").error(`is above maxReplicaCount, ${max}, ${REFUSED} Lower it.`);
  if (idle !== undefined && idle >= Math.max(1, min ?? 0)) {
    place
      .at("idleReplicaCount")
      .error(`must be less than MinReplicaCount, ${REFUSED} Lower it, or raise minReplicaCount.`);
  }
  if (triggers.length === 0 && !min) {
    place
      .at("minReplicaCount")
      .error(
        `there are only cpu and memory triggers, and scale to zero doesn't work in this case, ${REFUSED} Write 1 or more.`,
      );
  }
}

function externalMetric(name: string, { metricType: type, target }: ScalingModifiers | TriggerSpec): HpaMetric {
  const [averageMilliValue, milliValue] = type === "Value" ? [null, toMilli(target)] : [toMilli(target), null];
  return {
    type: "External",
    name,
    container: null,
    selector: [],
    target: { type, averageUtilization: null, averageMilliValue, milliValue },
  };
}

function hpaMetrics({ triggers, resourceMetrics }: Triggers, modifiers: ScalingModifiers | null): HpaMetric[] {
  const ofType = (wanted: HpaMetric["type"]): HpaMetric[] => resourceMetrics.filter(({ type }) => type === wanted);
  if (modifiers) return [...ofType("Resource"), externalMetric(COMPOSITE_METRIC, modifiers)];
  return [
    ...ofType("ContainerResource"),
    ...triggers.map((each) => externalMetric(each.key, each)),
    ...ofType("Resource"),
  ];
}

/** A one-way pause gives an HPA a behavior if it has none. */
function hpaBehaviorOf(input: ScaledObjectInput, place: Place, context: ScalerContext): HpaBehavior | null {
  const { pausedScaleIn, pausedScaleOut } = input;
  const written = input.advanced?.horizontalPodAutoscalerConfig?.behavior;
  if (!written && !pausedScaleIn && !pausedScaleOut) return null;
  const at = place.at("advanced", "horizontalPodAutoscalerConfig", "behavior");
  const { scaleUp, scaleDown } = buildBehavior(written ?? {}, at, context.downscaleStabilizationMs);
  return {
    scaleUp: pausedScaleOut ? { ...scaleUp, selectPolicy: "Disabled" } : scaleUp,
    scaleDown: pausedScaleIn ? { ...scaleDown, selectPolicy: "Disabled" } : scaleDown,
  };
}

/** Above zero the HPA decides alone, and it reads the triggers at its own pace. */
function inertKeys(input: ScaledObjectInput, place: Place): string[] {
  if (!input.minReplicaCount || input.idleReplicaCount !== undefined) return [];
  const isCached = input.triggers.some(({ useCachedMetrics }) => useCachedMetrics);
  const changed = {
    pollingInterval: !isCached && input.pollingInterval !== 30_000,
    cooldownPeriod: input.cooldownPeriod !== 300_000,
  };
  return Object.entries(changed).flatMap(([key, isChanged]) => (isChanged && place.at(key).tree ? key : []));
}

export function buildScaledObject(place: Place, context: ScalerContext): ScaledObjectSpec | undefined {
  const input = place.parse(scaledObject());
  if (!input) return undefined;
  const {
    paused = false,
    pausedReplicas = null,
    pausedScaleIn = false,
    pausedScaleOut = false,
    forceActivation = false,
    ...spec
  } = input;
  const { minReplicaCount: minReplicas = 0, maxReplicaCount: maxReplicas = 100 } = spec;
  const use = spec.advanced?.scalingModifiers?.formula ? "formula" : "ScaledObject";
  const built = buildTriggers(spec.triggers, place.at("triggers"), use, context);
  const { triggers } = built;
  const modifiers = buildModifiers(input, triggers, place);
  checkCounts(input, triggers, place);
  return {
    kind: "ScaledObject",
    target: context.id,
    generation: JSON.stringify(spec),
    pollingMs: spec.pollingInterval,
    cooldownMs: spec.cooldownPeriod,
    initialCooldownMs: spec.initialCooldownPeriod,
    minReplicas,
    maxReplicas,
    idleReplicas: spec.idleReplicaCount ?? null,
    triggers,
    modifiers,
    fallback: buildFallback(input, triggers, place.at("fallback")),
    paused,
    pausedReplicas,
    pausedScaleIn,
    pausedScaleOut,
    forceActivation,
    inertKeys: inertKeys(input, place),
    hpa: {
      target: context.id,
      minReplicas: Math.max(minReplicas, 1),
      maxReplicas,
      metrics: hpaMetrics(built, modifiers),
      behavior: hpaBehaviorOf(input, place, context),
    },
  };
}
