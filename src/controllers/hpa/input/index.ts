import type { BuildContext, ControllerInput } from "../../../input/controller-input.js";
import { Place } from "../../../input/place.js";
import { defaultsIn, optional } from "../../../input/schema/structures.js";
import type { ControllerSpec } from "../../../model/controllers.js";
import { allHpas } from "../../keda/model/index.js";
import { HPA_SIGNALS } from "../model/index.js";
import { buildHpa, buildHpaController, DEFAULT_CPU_UTILIZATION } from "./build.js";
import { importHpas } from "./manifests.js";
import { hpa, hpaController, hpaControllerFields } from "./schema.js";
import { warnOfIdleHpas } from "./warnings.js";

const DEFAULT_METRICS = [
  {
    type: "Resource",
    resource: { name: "cpu", target: { type: "Utilization", averageUtilization: DEFAULT_CPU_UTILIZATION } },
  },
];

function build({ root, imported, world, workloads, wantsPods }: BuildContext): ControllerSpec<"hpa"> {
  const controller = buildHpaController(root.at("hpaController"));
  const written = [
    ...workloads.map(({ spec, place }) => ({ id: spec.id, place: place.at("hpa") })),
    // Those from manifests whose target is missing.
    ...(imported.loose.get("hpa") ?? []).map(({ id, label, spec }) => ({
      id,
      place: Place.of(spec, root.diagnostics, label),
    })),
  ];
  const hpas = written.flatMap(({ id, place }) => {
    const input = place.tree && place.parse(hpa());
    return input ? { spec: buildHpa(input, place, id, controller), place } : [];
  });
  for (const { spec, place } of hpas)
    wantsPods(`workloads.${spec.target}`, { amount: spec.minReplicas, place: place.at("minReplicas") });
  warnOfIdleHpas(hpas, world.workloads, world.metrics);
  return { hpas: hpas.map(({ spec }) => spec), hpaController: controller };
}

export const HPA_INPUT: ControllerInput<ControllerSpec<"hpa">> = {
  fields: () => ({ hpaController: optional(hpaController(), "Settings of the controller that runs all HPAs.") }),
  workloadFields: () => ({
    hpa: optional(hpa(), "An autoscaling/v2 HorizontalPodAutoscaler's spec, without scaleTargetRef."),
  }),
  kinds: { HorizontalPodAutoscaler: { groups: ["autoscaling"] } },
  importManifests: (context) => ({ attachments: { hpa: importHpas(context) } }),
  build,
  periods: ({ hpas, hpaController }) =>
    hpas.length > 0 ? [{ ms: hpaController.syncPeriodMs, keys: ["hpaController", "syncPeriod"] }] : [],
  settable: [
    {
      list: "workloads",
      fields: ["hpa"],
      areObjects: true,
      actions(entry, _, { hpaController }) {
        const input = entry.at("hpa").parse(hpa());
        return input ? [{ kind: "setHpa", hpa: buildHpa(input, entry.at("hpa"), entry.key, hpaController) }] : [];
      },
    },
  ],
  settings: ({ hpas }) => (hpas.length > 0 ? defaultsIn(hpaControllerFields(), "hpaController.") : {}),
  entrySettings({ workloads, hpas }) {
    const minimums = new Map(hpas.map(({ target, minReplicas }) => [target, minReplicas]));
    return {
      workloads: workloads.map(({ id }) =>
        minimums.has(id) ? { "hpa.minReplicas": minimums.get(id), "hpa.metrics": DEFAULT_METRICS } : {},
      ),
    };
  },
  contents: ({ hpas }) => [[hpas.length, "HPA"]],
  // An HPA whose target is missing still reports under the target's id.
  addedSignals: [
    {
      scope: "workloads",
      signals: HPA_SIGNALS,
      needs: "a workload that exists and has an HPA",
      ids: (scenario) => allHpas(scenario).map(({ target }) => target),
    },
  ],
};
