import { fieldOf } from "../../../model/subject.js";
import type { WorkloadSpec } from "../../../model/workloads.js";
import { type Basis, type Change, lifted, lowered, raised, steps, weightsOf } from "../../../wording/changes.js";
import { figuresOf } from "../../../wording/figures.js";
import { mayReachZero, type ScalerSpec } from "../model/spec.js";

function changesOf({ run }: Basis, scaler: ScalerSpec, workload: WorkloadSpec): Change[] {
  const { kind, target, minReplicas, maxReplicas, pollingMs, triggers } = scaler;
  const subject = `workloads.${target}`;
  const peak = figuresOf(run, "workloads", subject).peakReplicas ?? 0;
  const weight = weightsOf(run, workload).save;
  const tune = (aim: Change["aim"], lever: string, key: string, now: number, values: number[]): Change[] =>
    steps(
      { lever, subject, aim, weight },
      { path: `${subject}.keda.${key}`, field: `${kind} of ${target}, spec.${key}`, now },
      values,
    );
  const thresholds = triggers.flatMap(({ key, target: now, targetPath, source }) => {
    if (targetPath === null || source.kind !== "entry") return [];
    const setting = { path: targetPath, field: `${kind} of ${target}, ${fieldOf(targetPath)} of trigger ${key}`, now };
    const changes = (aim: Change["aim"], verb: string, ...shares: number[]): Change[] =>
      steps(
        { lever: `${verb} the ${key} threshold`, subject, aim, weight },
        setting,
        shares.map((share) => (Number.isInteger(now) ? Math.ceil(now * share) : now * share)),
      );
    return [...(source.isQueue ? changes("save", "Raise", 2, 4) : []), ...changes("serve", "Lower", 0.5, 0.25)];
  });
  const cooldown = scaler.kind === "ScaledObject" && mayReachZero(scaler) ? scaler.cooldownMs / 1000 : null;
  return [
    ...thresholds,
    ...tune("save", "Lower the minReplicaCount", "minReplicaCount", minReplicas, lowered(minReplicas, 0)),
    ...(cooldown === null
      ? []
      : [
          ...tune(
            "save",
            "Shorten the cooldownPeriod",
            "cooldownPeriod",
            cooldown,
            [300, 120, 30].filter((seconds) => seconds < cooldown),
          ),
          ...tune(
            "serve",
            "Lengthen the cooldownPeriod",
            "cooldownPeriod",
            cooldown,
            [900, 3600].filter((seconds) => seconds > cooldown),
          ),
        ]),
    ...tune(
      "serve",
      "Shorten the pollingInterval",
      "pollingInterval",
      pollingMs / 1000,
      [15, 5].filter((seconds) => seconds * 1000 < pollingMs),
    ),
    ...tune(
      "serve",
      "Raise the minReplicaCount",
      "minReplicaCount",
      minReplicas,
      [minReplicas + 1, ...raised(minReplicas, peak)].filter((count) => count <= maxReplicas),
    ),
    ...tune(
      "limit",
      "Raise the maxReplicaCount",
      "maxReplicaCount",
      maxReplicas,
      peak >= maxReplicas ? lifted(maxReplicas) : [],
    ),
  ];
}

/** A trigger that reads nothing always fails, so nothing can be learnt of its settings. */
export function kedaChanges(basis: Basis): Change[] {
  const byId = new Map(basis.scenario.workloads.map((workload) => [workload.id, workload]));
  return basis.scenario.scalers.flatMap((scaler) => {
    const workload = byId.get(scaler.target);
    const isBlind = scaler.triggers.some(({ source }) => source.kind === "entry" && source.metricId === null);
    return workload && !isBlind ? changesOf(basis, scaler, workload) : [];
  });
}
