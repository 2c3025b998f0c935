import {
  type ClusterContext,
  type Context,
  entriesOf,
  type Entry,
  given,
  refuseKeys,
} from "../../input/build/context.js";
import { buildPodOwner, checkPlacedCount, placedCount } from "../../input/build/pod-owner.js";
import { warnOfImmediateBinding } from "../../input/build/volume-checks.js";
import type { BuildContext } from "../../input/controller-input.js";
import { Place } from "../../input/place.js";
import { child } from "../../input/tree/tree.js";
import { type Labels, type Selector, selectorOf, selects } from "../../model/labels.js";
import type { PodTemplate } from "../../model/pod-template.js";
import type { Series } from "../../model/series.js";
import {
  type CountOrPercent,
  hasScale,
  type PdbSpec,
  type Strategy,
  type WorkloadKind,
  type WorkloadSpec,
} from "../../model/workloads.js";
import { pdb, type PdbInput, scalerFields, workload, type WorkloadInput } from "../schema/workloads.js";
import { buildBatch, firstPods } from "./batch.js";
import { buildInitialPods } from "./initial-pods.js";

const CONTROLLER_KINDS: Record<WorkloadKind, string | null> = {
  Deployment: "ReplicaSet",
  StatefulSet: "StatefulSet",
  DaemonSet: "DaemonSet",
  Job: "Job",
  CronJob: "Job",
  ScaledJob: "Job",
  Pod: null,
};

function isZero(amount: CountOrPercent): boolean {
  return ("count" in amount ? amount.count : amount.percent) === 0;
}

function buildStrategy({ strategy }: WorkloadInput, place: Place): Strategy {
  if (strategy?.type === "Recreate") return { type: "Recreate" };
  const { maxSurge = { percent: 25 }, maxUnavailable = { percent: 25 } } = strategy?.rollingUpdate ?? {};
  if (isZero(maxSurge) && isZero(maxUnavailable)) {
    place.at("strategy", "rollingUpdate", "maxUnavailable").error("may not be 0 when maxSurge is 0. Raise either.");
  }
  return { type: "RollingUpdate", maxSurge, maxUnavailable };
}

function buildReplicas({ id, input, place }: Entry<WorkloadInput>, placed: number, context: Context): Series | null {
  const { kind = "Deployment", replicas } = input;
  const isScaled = Object.keys(scalerFields()).some((key) => place.at(key).tree);
  if (kind === "DaemonSet") {
    refuseKeys(given(input, "replicas", "placement"), place, "a DaemonSet has one pod on each node. Remove this.");
    return null;
  }
  if (kind === "ScaledJob") {
    // A dump's unfinished Jobs are counted here.
    const isFromDump = child(context.imported.workloads.get(id), "replicas") !== undefined;
    if (!isFromDump)
      refuseKeys(
        given(input, "replicas", "placement"),
        place,
        "a ScaledJob has no job at 0s. Use keda.minReplicaCount.",
      );
    return context.series(replicas ?? 0, place.at("replicas"));
  }
  if (isScaled && typeof replicas === "object") {
    place
      .at("replicas")
      .error("cannot be a series under an HPA. Give the count at 0s, and change it with a `set` event.");
  }
  if (isScaled && replicas === undefined && hasScale({ kind })) return null;
  return context.series(replicas ?? Math.max(firstPods(input), placed), place.at("replicas"));
}

function checkRunTime({ id, input, place }: Entry<WorkloadInput>, { imported }: Context): void {
  const { kind } = input;
  if (kind === "ScaledJob") return;
  if (kind !== "Job" && kind !== "CronJob") {
    return refuseKeys(given(input, "runTime"), place, "only a Job's pods finish. Add kind: Job, or remove this.");
  }
  if (input.runTime !== undefined || input.replicas === 0) return;
  if (imported.workloads.has(id)) {
    const message = `a manifest does not say how long a Job runs, so its pods never finish. Give runTime, or ignore: [${kind}].`;
    place.warn(message, `endless ${kind}s`);
  } else if (kind === "CronJob" || input.completions !== undefined)
    place.warn("its pods never finish. Give runTime.", `endless ${kind}s`);
}

function buildClaims(
  { input, place }: Entry<WorkloadInput>,
  { imported }: Context,
): Pick<WorkloadSpec, "claimTemplates" | "deletesClaimsWhenScaled"> {
  const { kind, volumeClaimTemplates: claimTemplates = [], persistentVolumeClaimRetentionPolicy: retention } = input;
  const keys = given(input, "volumeClaimTemplates", "persistentVolumeClaimRetentionPolicy");
  if (kind !== "StatefulSet")
    refuseKeys(keys, place, "only a StatefulSet has this. Add kind: StatefulSet, or remove it.");
  claimTemplates.forEach((each, index) =>
    warnOfImmediateBinding(each, imported.storage, place.at("volumeClaimTemplates", index)),
  );
  return { claimTemplates, deletesClaimsWhenScaled: retention?.whenScaled === "Delete" };
}

/** Pods that shared a template still do. */
function annotator(changes: Labels | undefined): (template: PodTemplate) => PodTemplate {
  const made = new Map<PodTemplate, PodTemplate>();
  return (template) => {
    if (!changes) return template;
    const kept = Object.entries({ ...template.annotations, ...changes }).filter(([key]) => changes[key] !== "-");
    const annotated = made.get(template) ?? { ...template, annotations: Object.fromEntries(kept) };
    made.set(template, annotated);
    return annotated;
  };
}

function buildWorkload(entry: Entry<WorkloadInput>, context: ClusterContext): WorkloadSpec {
  const { id, input, place } = entry;
  const { kind = "Deployment" } = input;
  const owner = buildPodOwner(entry, input.labels, context);
  const selector = input.selector ?? selectorOf(owner.template.labels);
  if (!selects(selector, owner.template.labels)) {
    place.at("selector").error("does not match the labels of the workload's own pods. Make the two agree.");
  }
  checkRunTime(entry, context);
  const batch = buildBatch(entry, context);
  checkPlacedCount(owner, batch ? firstPods(input) : input.replicas, place);
  const annotated = annotator(input.annotate);
  return {
    ...owner,
    template: annotated(owner.template),
    kind,
    controllerKind: context.imported.controllerKinds.get(`workloads.${id}`) ?? CONTROLLER_KINDS[kind],
    replicas: batch ? null : buildReplicas(entry, placedCount(owner), context),
    selector,
    strategy: buildStrategy(input, place),
    minReadyMs: (input.minReadySeconds ?? 0) * 1000,
    podManagementPolicy: input.podManagementPolicy ?? "OrderedReady",
    ...buildClaims(entry, context),
    batch,
    runMs: input.runTime ?? null,
    initialPods: buildInitialPods(entry, context).map((pod) => ({ ...pod, template: annotated(pod.template) })),
  };
}

function buildPdb({ id, input, place }: Entry<PdbInput>, namespace: string, selector: Selector | null): PdbSpec {
  const { minAvailable, maxUnavailable } = input;
  if (minAvailable && maxUnavailable)
    place.error("minAvailable and maxUnavailable cannot be both set. Remove one, or set it to null.");
  const amount = minAvailable ?? maxUnavailable;
  if (amount && "percent" in amount && amount.percent > 100) place.error("a budget must not be greater than 100%.");
  return {
    id,
    namespace,
    selector: input.selector ?? selector,
    rule: minAvailable ? { minAvailable } : maxUnavailable ? { maxUnavailable } : null,
    alwaysEvictsUnhealthy: input.unhealthyPodEvictionPolicy === "AlwaysAllow",
  };
}

export function buildWorkloads(context: ClusterContext): Pick<BuildContext, "workloads"> & { pdbs: PdbSpec[] } {
  const { root, imported } = context;
  const pdbs: PdbSpec[] = [];
  const workloads = entriesOf(root.at("workloads"), workload).map((entry) => {
    const { id, input, place } = entry;
    const spec = buildWorkload(entry, context);
    const budget = input.pdb && { id: imported.pdbIds.get(id) ?? id, input: input.pdb, place: place.at("pdb") };
    if (budget) pdbs.push(buildPdb(budget, spec.template.namespace, spec.selector));
    return { spec, place };
  });
  for (const { id, namespace, label, spec } of imported.loose.get("pdb") ?? []) {
    const place = Place.of(spec, root.diagnostics, label);
    const input = place.parse(pdb());
    if (input) pdbs.push(buildPdb({ id, input, place }, namespace, null));
  }
  return { workloads, pdbs };
}
