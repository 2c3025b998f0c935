import { given, refuseKeys, type ClusterContext, type Entry } from "../../../input/build/context.js";
import { checkRequirements } from "../../../input/build/pod-checks.js";
import { buildPodOwner, checkPlacedCount, placedCount } from "../../../input/build/pod-owner.js";
import { buildPodTemplate } from "../../../input/build/pod-template.js";
import type { Place } from "../../../input/place.js";
import { withLimitRangeDefaults } from "../../../model/admission.js";
import type { RunnerScope } from "../../../model/github.js";
import type { Machine } from "../../../model/nodes.js";
import type { PodTemplate } from "../../../model/pod-template.js";
import type { RuleSet } from "../../../model/scenario.js";
import { autoscalerRejection } from "../model/rejection.js";
import type { RunnerAutoscalerSpec, RunnerControllerSpec, RunnerPoolSpec, ScaleSetSpec } from "../model/spec.js";
import { controllerLabels, defaultRunnerLabels } from "./labels.js";
import { runnerController, type RunnerAutoscalerInput, type RunnerPoolInput } from "./schema.js";

const SCOPES = ["repository", "organization", "enterprise"] as const;

function buildScope(input: RunnerPoolInput, place: Place): RunnerScope | null {
  const [scope, other] = SCOPES.flatMap((kind) => (input[kind] === undefined ? [] : { kind, name: input[kind] }));
  if (scope && other) place.at(other.kind).error(`a pool has one scope, and ${scope.kind} is given too. Remove one.`);
  if (input.repository !== undefined && !/^[^/]+\/[^/]+$/.test(input.repository)) {
    place
      .at("repository")
      .error(`"${input.repository}" is not owner/name. For a whole organization, use organization.`);
  }
  return scope ?? null;
}

function buildAutoscalerSpec(input: RunnerAutoscalerInput): RunnerAutoscalerSpec {
  const {
    metrics = [],
    scheduledOverrides = [],
    scaleUpTriggers = [],
    scaleDownDelaySecondsAfterScaleOut: delay,
  } = input;
  return {
    minReplicas: input.minReplicas ?? null,
    maxReplicas: input.maxReplicas ?? null,
    scaleDownDelayMs: delay === undefined ? null : delay * 1000,
    metrics: metrics.map((metric) => ({
      type: metric.type,
      repositoryNames: metric.repositoryNames ?? [],
      scaleUpThreshold: metric.scaleUpThreshold || null,
      scaleDownThreshold: metric.scaleDownThreshold || null,
      scaleUpFactor: metric.scaleUpFactor || null,
      scaleDownFactor: metric.scaleDownFactor || null,
      scaleUpAdjustment: metric.scaleUpAdjustment ?? 0,
      scaleDownAdjustment: metric.scaleDownAdjustment ?? 0,
    })),
    scheduledOverrides: scheduledOverrides.map(({ startTime, endTime, minReplicas = null, recurrenceRule }) => ({
      startEpochMs: startTime,
      endEpochMs: endTime,
      minReplicas,
      frequency: recurrenceRule?.frequency ?? null,
      untilEpochMs: recurrenceRule?.untilTime ?? null,
    })),
    scaleUpTriggers: scaleUpTriggers.map(({ githubEvent, duration = null }) => ({
      workflowJob: githubEvent?.workflowJob !== undefined,
      durationMs: duration,
    })),
  };
}

function checkAutoscaler(pool: RunnerPoolSpec, rules: RuleSet, place: Place): void {
  const rejection = autoscalerRejection(pool, rules);
  const keys = rejection?.path.split(".").map((key) => (/^\d+$/.test(key) ? Number(key) : key)) ?? [];
  if (rejection) place.at(...keys).error(`the controller would fail on every pass: ${rejection.message}`);
  const triggers = pool.autoscaler?.scaleUpTriggers ?? [];
  if (triggers.length > 1 || triggers.some(({ workflowJob }) => !workflowJob)) {
    const message =
      "webhooks act only where there is exactly one trigger, of the kind githubEvent: { workflowJob: {} }.";
    place.at("scaleUpTriggers").warn(message);
  }
}

function buildScaleSet({ name, scaleSet }: RunnerPoolInput, place: Place): ScaleSetSpec | null {
  if (!scaleSet) return null;
  const { minRunners = 0, maxRunners = 2 ** 31 - 1, runnerScaleSetName = name, scaleSetLabels = [] } = scaleSet;
  if (minRunners > maxRunners)
    place.at("minRunners").error(`${minRunners} is above maxRunners, ${maxRunners}. Lower one or raise the other.`);
  return { name: runnerScaleSetName, labels: scaleSetLabels, minRunners, maxRunners };
}

function checkOneScaler(input: RunnerPoolInput, place: Place): void {
  if (input.scaleSet) {
    refuseKeys(given(input, "autoscaler", "replicas"), place, "a scale set sizes itself. Remove this, or scaleSet.");
    if (input.labels?.length)
      place.at("labels").warn("has no effect: jobs reach a scale set by its name, or by its scaleSetLabels.");
    if (input.ephemeral === false) place.at("ephemeral").error("a scale set's runners are always ephemeral.");
  } else if (input.autoscaler && typeof input.replicas === "object") {
    place.at("replicas").error("cannot be a series beside an autoscaler. Give the count at 0s.");
  }
}

function buildWorkflowPod(
  { workflowPod, namespace = "default" }: RunnerPoolInput,
  place: Place,
  { imported }: ClusterContext,
): PodTemplate | null {
  if (!workflowPod) return null;
  checkRequirements(workflowPod, place);
  const template = buildPodTemplate(
    { containers: [{ name: "job", resources: workflowPod }] },
    namespace,
    imported.priorityClasses,
  );
  return withLimitRangeDefaults(template, imported.admission);
}

export function buildRunnerPool(
  entry: Entry<RunnerPoolInput>,
  context: ClusterContext,
  machines: readonly Machine[] = [],
): RunnerPoolSpec {
  const { id, input, place } = entry;
  const controllerKind =
    context.imported.controllerKinds.get(`runners.${id}`) ?? (input.scaleSet ? "EphemeralRunner" : "Runner");
  const podLabels = { ...(input.podLabels ?? { app: input.name }), ...controllerLabels(input, controllerKind) };
  const owner = buildPodOwner(entry, podLabels, context);
  checkOneScaler(input, place);
  checkPlacedCount(owner, input.replicas, place);
  const replicas = input.replicas ?? (input.placement && !input.scaleSet ? placedCount(owner) : undefined);
  const pool: RunnerPoolSpec = {
    ...owner,
    scope: buildScope(input, place),
    labels: input.labels ?? [],
    ephemeral: input.ephemeral ?? true,
    replicas: replicas === undefined ? null : context.series(replicas, place.at("replicas")),
    defaultLabels: defaultRunnerLabels(owner.template, machines),
    controllerKind,
    gracefulStopMs: input.gracefulStopTimeout ?? 0,
    workflowPod: buildWorkflowPod(input, place.at("workflowPod"), context),
    autoscaler: input.autoscaler ? buildAutoscalerSpec(input.autoscaler) : null,
    scaleSet: buildScaleSet(input, place.at("scaleSet")),
  };
  checkAutoscaler(pool, context.rules, place.at("autoscaler"));
  return pool;
}

export function buildRunnerController(place: Place, rules: RuleSet): RunnerControllerSpec {
  const { syncPeriod, cacheDuration = null } = (place.tree && place.parse(runnerController())) ?? {};
  if (cacheDuration !== null && rules !== "classic") place.at("cacheDuration").warn("acts only under rules: classic.");
  return { syncPeriodMs: syncPeriod ?? (rules === "classic" ? 600_000 : 60_000), cacheDurationMs: cacheDuration };
}
