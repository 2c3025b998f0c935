import { type Basis, type Change, lifted, lowered, raised, steps } from "../../../wording/changes.js";
import { figuresOf } from "../../../wording/figures.js";
import { DEFAULT_SCALE_DOWN_DELAY_MS, type RunnerPoolSpec } from "../model/spec.js";

function changesOf({ run }: Basis, { id, scaleSet, autoscaler }: RunnerPoolSpec): Change[] {
  const subject = `runners.${id}`;
  const { peakRunners, idleHours, waitP95, jobs } = figuresOf(run, "runners", subject);
  const [part, object, minKey, maxKey] = scaleSet
    ? ["scaleSet", "scale set", "minRunners", "maxRunners"]
    : ["autoscaler", "HorizontalRunnerAutoscaler", "minReplicas", "maxReplicas"];
  const [least, most] = [
    scaleSet?.minRunners ?? autoscaler?.minReplicas ?? 1,
    scaleSet?.maxRunners ?? autoscaler?.maxReplicas ?? Infinity,
  ];
  // Without jobs, any spare runner would look like waste.
  if ((!scaleSet && !autoscaler) || !jobs) return [];
  const tune = (aim: Change["aim"], lever: string, key: string, now: number, values: number[]): Change[] =>
    steps(
      { lever, subject, aim, weight: (aim === "save" ? idleHours : waitP95) ?? 0 },
      { path: `${subject}.${part}.${key}`, field: `${object} ${id}, ${key}`, now },
      values,
    );
  const delaySeconds = (autoscaler?.scaleDownDelayMs ?? DEFAULT_SCALE_DOWN_DELAY_MS) / 1000;
  return [
    ...tune("save", `Lower the ${minKey}`, minKey, least, [Math.floor(least * 0.75), ...lowered(least, 0)]),
    ...tune(
      "save",
      "Shorten the scale-down delay",
      "scaleDownDelaySecondsAfterScaleOut",
      delaySeconds,
      autoscaler ? [300, 60].filter((seconds) => seconds < delaySeconds) : [],
    ),
    ...tune("serve", `Raise the ${minKey}`, minKey, least, raised(least, Math.min(most, peakRunners ?? 0))),
    ...tune("limit", `Raise the ${maxKey}`, maxKey, most, (peakRunners ?? 0) >= most ? lifted(most) : []),
  ];
}

export function runnerChanges(basis: Basis): Change[] {
  return basis.scenario.runners.flatMap((pool) => changesOf(basis, pool));
}
