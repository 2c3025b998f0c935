import { entriesOf } from "../../../input/build/context.js";
import { replicasShare } from "../../../input/build/pod-owner.js";
import type { BuildContext, ControllerInput, Settable } from "../../../input/controller-input.js";
import { listIfAny } from "../../../input/manifests/imported.js";
import { jobSource } from "../../../input/schema/jobs.js";
import { podOwnerFields } from "../../../input/schema/pod.js";
import { defaultsIn, entries, optional } from "../../../input/schema/structures.js";
import { child } from "../../../input/tree/tree.js";
import type { ControllerSpec } from "../../../model/controllers.js";
import { formatDuration } from "../../../model/duration.js";
import type { JobSourceSpec } from "../../../model/github.js";
import { holdsNoise } from "../../../model/series.js";
import { RUNNERS_SCOPE } from "../model/index.js";
import { buildRunnerController, buildRunnerPool } from "./build.js";
import { buildJobs } from "./jobs.js";
import { importRunnerPools, POOL_KINDS, runnerTest } from "./manifests.js";
import { holdsHookTemplate } from "./runner-env.js";
import { runnerController, runnerPool } from "./schema.js";

const SUMMERWIND = { groups: ["actions.summerwind.dev"] };

function build(context: BuildContext): ControllerSpec<"runners"> {
  const { root, rules, world, wantsPods } = context;
  const { runnerWorkloads = [] } = context.earlier;
  const machines = [...world.nodeGroups, ...world.nodes].map(({ machine }) => machine);
  const runners = entriesOf(root.at("runners"), runnerPool).map((entry) => {
    const pool = buildRunnerPool(entry, context, machines);
    if (runnerWorkloads.some(({ id }) => id === pool.id))
      entry.place.error("a workload with a github-runner trigger has this id too. Rename one.");
    const minimum = pool.scaleSet
      ? entry.place.at("scaleSet", "minRunners")
      : entry.place.at("autoscaler", "minReplicas");
    wantsPods(`runners.${pool.id}`, replicasShare(pool.replicas, entry.place));
    wantsPods(`runners.${pool.id}`, {
      amount: pool.scaleSet?.minRunners ?? pool.autoscaler?.minReplicas ?? 0,
      place: minimum,
    });
    return pool;
  });
  return {
    runners,
    jobs: buildJobs(context, [...runners, ...runnerWorkloads], world),
    runnerController: buildRunnerController(root.at("runnerController"), rules),
  };
}

const SETTABLE: Settable = {
  list: "runners",
  fields: ["autoscaler", "scaleSet"],
  areObjects: true,
  actions(entry, context) {
    const input = entry.parse(runnerPool());
    if (!input) return [];
    const { autoscaler, scaleSet } = buildRunnerPool({ id: entry.key, input, place: entry }, context);
    if (autoscaler) return [{ kind: "setRunnerAutoscaler", pool: entry.key, autoscaler }];
    if (scaleSet) return [{ kind: "setScaleSet", pool: entry.key, scaleSet }];
    entry.error("an event cannot remove a pool's autoscaler or scaleSet.");
    return [];
  },
  resize(entry, replicas, place) {
    if (child(entry.tree, "scaleSet")) place.error("a scale set sizes itself. Set scaleSet.minRunners instead.");
    return { kind: "setRunnerReplicas", pool: entry.key, replicas };
  },
};

function isRandom(job: JobSourceSpec): boolean {
  if (job.kind === "history") return !Number.isInteger(job.scale);
  return job.kind === "arrivals" || "medianMs" in job.duration;
}

export const RUNNERS_INPUT: ControllerInput<ControllerSpec<"runners">> = {
  fields: () => ({
    runners: entries(runnerPool, "Pools of GitHub Actions runners."),
    jobs: entries(jobSource, "The jobs that runners take."),
    runnerController: optional(runnerController(), "Settings of actions-runner-controller."),
  }),
  kinds: {
    RunnerDeployment: SUMMERWIND,
    RunnerSet: SUMMERWIND,
    HorizontalRunnerAutoscaler: SUMMERWIND,
    AutoscalingRunnerSet: { groups: ["actions.github.com"] },
    ConfigMap: { groups: [], matters: holdsHookTemplate },
  },
  // The runner's environment says how it stops and where its jobs run.
  keepsWhole: (kind) => POOL_KINDS.includes(kind),
  ownsPods: runnerTest,
  importManifests: ({ objects, written, writtenIds }) => ({
    sections: {
      runners: listIfAny(written, [
        ...importRunnerPools(objects, written.at("runners"), writtenIds("runners")).values(),
      ]),
    },
    controllerKinds: objects.ofKind("RunnerSet").map(({ id }) => [`runners.${id}`, "StatefulSet"]),
  }),
  build,
  periods: ({ runners, runnerController }) =>
    runners.some(({ autoscaler }) => autoscaler)
      ? [{ ms: runnerController.syncPeriodMs, keys: ["runnerController", "syncPeriod"] }]
      : [],
  settable: [SETTABLE],
  settings: ({ runners, runnerController }) =>
    runners.length > 0 ? { "runnerController.syncPeriod": formatDuration(runnerController.syncPeriodMs) } : {},
  entrySettings: ({ runners }) => ({
    runners: runners.map(({ ephemeral }) => ({ ...defaultsIn(podOwnerFields()), ephemeral })),
  }),
  contents: ({ runners, jobs }) => [
    [runners.length, "runner pool"],
    [jobs.length, "job source"],
  ],
  dependsOnSeed: ({ runners, jobs }) => jobs.some(isRandom) || holdsNoise(runners.map(({ replicas }) => replicas)),
  scopes: { runners: RUNNERS_SCOPE },
};
