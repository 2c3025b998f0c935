import type { BuildContext, ControllerInput } from "../../../input/controller-input.js";
import { describePosition, Place } from "../../../input/place.js";
import { once } from "../../../input/schema/values.js";
import type { ControllerSpec } from "../../../model/controllers.js";
import { suggestion } from "../../../model/names.js";
import type { Scenario } from "../../../model/scenario.js";
import { hasScale, type WorkloadSpec } from "../../../model/workloads.js";
import {
  SCALED_JOB_FIGURES,
  SCALED_JOB_SIGNALS,
  SCALED_OBJECT_SIGNALS,
  SCALER_FIGURES,
  SCALER_SIGNALS,
  scalerVersions,
} from "../model/index.js";
import { metricIdsOf, type ScalerSpec } from "../model/spec.js";
import { importScalers, ownedHpas } from "./manifests.js";
import { NEVER_READY, REFUSED } from "./metadata.js";
import { buildScaledJob } from "./scaled-job.js";
import { buildScaledObject } from "./scaled-object.js";
import { kedaFields } from "./schema.js";
import type { ScalerContext } from "./triggers.js";

const KEDA = { groups: ["keda.sh"] };

type Surroundings = Pick<Scenario, "metrics" | "admission"> & Partial<Pick<Scenario, "hpaController">>;

function contextMaker({
  metrics,
  admission,
  hpaController,
}: Surroundings): (id: string, workload?: WorkloadSpec) => ScalerContext {
  const entries = new Map(
    metrics.flatMap((spec) => (spec.kind === "pods" ? [] : [[`${spec.reader ?? ""} ${spec.name}`, spec] as const])),
  );
  return (id, workload) => ({
    id,
    workload,
    entryFor: (key) => entries.get(`${id} ${key}`) ?? entries.get(` ${key}`),
    hasLimitRange: admission.limitRanges.some(({ namespace }) => namespace === workload?.template.namespace),
    downscaleStabilizationMs: hpaController?.downscaleStabilizationMs ?? 0,
  });
}

function buildScaler(entry: Place, context: ScalerContext): ScalerSpec | undefined {
  const { workload } = context;
  const place = entry.at("keda");
  if (entry.at("hpa").tree) {
    place.error(
      `the workload is already managed by the HPA at ${describePosition(entry.at("hpa").position)}, ${REFUSED} Keep one of the two.`,
    );
  }
  if (workload?.kind === "ScaledJob") return buildScaledJob(entry, context);
  if (workload && !hasScale(workload))
    place.error(`a ${workload.kind} cannot be resized, ${NEVER_READY} For jobs, write kind: ScaledJob.`);
  return buildScaledObject(place, context);
}

function build({ root, imported, earlier, workloads, wantsPods }: BuildContext): ControllerSpec<"keda"> {
  const contextOf = contextMaker(earlier);
  const scalers = workloads.flatMap(({ spec, place }) => {
    const [isJob, keda] = [spec.kind === "ScaledJob", place.at("keda")];
    if (!isJob && place.at("idleTime").tree)
      place.at("idleTime").error("only a ScaledJob has this. Add kind: ScaledJob, or remove it.");
    if (isJob && !keda.tree) keda.error("missing. A ScaledJob needs its triggers.");
    const scaler = keda.tree && buildScaler(place, contextOf(spec.id, spec));
    if (scaler) wantsPods(`workloads.${spec.id}`, { amount: scaler.minReplicas, place: keda.at("minReplicaCount") });
    return scaler ?? [];
  });
  // One whose target is missing scales nothing, but its faults are still worth knowing.
  for (const { id, label, spec } of imported.loose.get("keda") ?? [])
    buildScaledObject(Place.of(spec, root.diagnostics, label), contextOf(id));
  const runnerWorkloads = scalers.flatMap(({ triggers }) =>
    triggers.flatMap(({ source }) => (source.kind === "github" ? source.pool : [])).slice(0, 1),
  );
  return { scalers, runnerWorkloads };
}

/** An entry that names a workload and that none of its triggers reads is most likely misnamed. */
function warnOfUnreadEntries(scenario: Scenario, { root }: BuildContext): void {
  const { metrics, scalers } = scenario;
  const read = new Set(scalerVersions(scenario).flatMap(metricIdsOf));
  const places = once(
    () =>
      new Map(
        root
          .at("metrics")
          .items()
          .map((place) => [place.key, place]),
      ),
  );
  for (const spec of metrics) {
    if (spec.kind !== "value" || spec.reader === null || read.has(spec.id)) continue;
    const keys = scalers.find(({ target }) => target === spec.reader)?.triggers.map(({ key }) => key) ?? [];
    const fix = keys.length > 0 ? suggestion(spec.name, keys) : "For an HPA's External metric, remove workload.";
    places()
      .get(spec.id)
      ?.warn(`no trigger of ${spec.reader} reads this entry. ${fix}`, "entries that no trigger reads");
  }
}

function targetsOf(kind?: ScalerSpec["kind"]): (scenario: Scenario) => string[] {
  return ({ scalers }) => scalers.flatMap((spec) => ((kind ?? spec.kind) === spec.kind ? spec.target : []));
}

export const KEDA_INPUT: ControllerInput<ControllerSpec<"keda">> = {
  fields: () => ({}),
  workloadFields: kedaFields,
  kinds: { ScaledObject: KEDA, ScaledJob: KEDA },
  ownedObjects: ownedHpas,
  importManifests: (context) => ({ attachments: { keda: importScalers(context) } }),
  build,
  check: warnOfUnreadEntries,
  periods: ({ scalers, hpaController }) => [
    ...scalers.map(({ target, pollingMs }) => ({
      ms: pollingMs,
      keys: ["workloads", target, "keda", "pollingInterval"],
    })),
    ...(scalers.some(({ kind }) => kind === "ScaledObject")
      ? [{ ms: hpaController.syncPeriodMs, keys: ["hpaController", "syncPeriod"] }]
      : []),
  ],
  settable: [
    {
      list: "workloads",
      fields: ["keda"],
      areObjects: true,
      actions(entry, _, scenario) {
        const workload = scenario.workloads.find(({ id }) => id === entry.key);
        const scaler = buildScaler(entry, contextMaker(scenario)(entry.key, workload));
        return scaler ? [{ kind: "setScaler", scaler }] : [];
      },
    },
  ],
  settings: () => ({}),
  entrySettings({ workloads, scalers }) {
    const settings = new Map(
      scalers.map((spec) => [
        spec.target,
        {
          "keda.pollingInterval": spec.pollingMs / 1000,
          "keda.minReplicaCount": spec.minReplicas,
          "keda.maxReplicaCount": spec.maxReplicas,
          "keda.cooldownPeriod": spec.kind === "ScaledObject" ? spec.cooldownMs / 1000 : undefined,
        },
      ]),
    );
    return { workloads: workloads.map(({ id }) => settings.get(id) ?? {}) };
  },
  contents: (scenario) =>
    (["ScaledObject", "ScaledJob"] as const).map((kind) => [targetsOf(kind)(scenario).length, kind]),
  addedSignals: [
    {
      scope: "workloads",
      signals: SCALER_SIGNALS,
      figures: SCALER_FIGURES,
      needs: "a workload that KEDA scales",
      ids: targetsOf(),
    },
    {
      scope: "workloads",
      signals: SCALED_OBJECT_SIGNALS,
      needs: "a workload with a ScaledObject",
      ids: targetsOf("ScaledObject"),
    },
    {
      scope: "workloads",
      signals: SCALED_JOB_SIGNALS,
      figures: SCALED_JOB_FIGURES,
      needs: "a ScaledJob",
      ids: targetsOf("ScaledJob"),
    },
  ],
};
