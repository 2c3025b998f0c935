import { Phase } from "../../../engine/clock.js";
import { settingChanged } from "../../../model/recorder.js";
import { StepTimer } from "../../../world/demand/step-timer.js";
import { ScaledJobs } from "../../../world/workloads/scaled-jobs.js";
import type { ControllerRun, World } from "../../../world/world.js";
import { scalerVersions } from "../model/index.js";
import { PodCensus } from "./pod-census.js";
import { ScaledJob } from "./scaled-job.js";
import { ScaledObject } from "./scaled-object.js";

function start(world: World): undefined {
  const { scenario, clock, cluster, workloads, recorder, apis } = world;
  if (scenario.scalers.length === 0 || !apis.hpas) return;
  const countsPods = scalerVersions(scenario).some(({ triggers }) =>
    triggers.some(({ source }) => source.kind === "pods"),
  );
  const context = {
    world,
    hpas: apis.hpas,
    polls: new StepTimer(clock, Phase.Poll),
    census: countsPods ? new PodCensus(cluster) : null,
  };
  const [objects, jobs] = [new Map<string, ScaledObject>(), new Map<string, ScaledJob>()];
  for (const spec of scenario.scalers) {
    const workload = workloads.get(spec.target);
    if (spec.kind === "ScaledObject" && workload) objects.set(spec.target, new ScaledObject(spec, workload, context));
    else if (spec.kind === "ScaledJob" && workload instanceof ScaledJobs)
      jobs.set(spec.target, new ScaledJob(spec, workload, context));
  }
  apis.keda = { firstCount: (id) => objects.get(id)?.firstCount() };
  world.onEvent("setScaler", ({ scaler }) => {
    recorder.record(settingChanged(`workloads.${scaler.target}`, "keda", scaler.minReplicas, scaler.maxReplicas));
    if (scaler.kind === "ScaledObject") objects.get(scaler.target)?.apply(scaler);
    else jobs.get(scaler.target)?.apply(scaler);
  });
}

export const KEDA_RUN: ControllerRun = { start, initialReplicas: ({ apis }, { id }) => apis.keda?.firstCount(id) };
