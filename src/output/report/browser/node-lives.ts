import { formatDuration } from "../../../model/duration.js";
import type { LaneState } from "../../../wording/charts.js";
import { fromGaps } from "../packing.js";
import type { Lanes } from "../page-data.js";

/** An hour of being blocked or unready says more about a node than several of plain use. */
const TROUBLE_WEIGHT = 10;

interface Stage {
  state: LaneState;
  why: string;
  pod: string | undefined;
  fromMs: number;
  toMs: number;
}

export interface NodeLife {
  name: string;
  /** Without the times at which it did not exist. */
  stages: Stage[];
  blockedMs: number;
  /** When it came and went, and the main reason that it stayed. */
  story: string;
}

export function describeStage({ why, pod }: Stage): string {
  return pod === undefined ? why : `${why} (${pod})`;
}

export function describeStageSince(stage: Stage): string {
  return `${describeStage(stage)} since ${formatDuration(stage.fromMs)}`;
}

function lengthOf(stages: readonly Stage[]): number {
  return stages.reduce((sumMs, { fromMs, toMs }) => sumMs + toMs - fromMs, 0);
}

/** The reason that held for longest, with its longest stage's pod. */
function mainReason(stages: readonly Stage[]): string {
  const weightOf = (alike: readonly Stage[]): number =>
    lengthOf(alike) * (alike.some(({ state }) => state === "blocked" || state === "unready") ? TROUBLE_WEIGHT : 1);
  const [main = []] = [...new Set(stages.map(({ why }) => why))]
    .map((why) => stages.filter((stage) => stage.why === why))
    .sort((a, b) => weightOf(b) - weightOf(a));
  const [longest] = main.toSorted((a, b) => lengthOf([b]) - lengthOf([a]));
  const [first, second] = main;
  if (!first || !longest) return "";
  const when = `${formatDuration(lengthOf(main))}${second ? " in all, first" : ""} from ${formatDuration(first.fromMs)}`;
  return ` · ${describeStage(longest)} for ${when}`;
}

export function unpackLanes({ phases, nodes }: Lanes, durationMs: number): NodeLife[] {
  return nodes.map(({ name, steps }) => {
    const timesMs = fromGaps(steps.map(([gapSeconds]) => gapSeconds));
    const stages = steps.flatMap(([, index, pod], step) => {
      const phase = phases[index];
      if (!phase || phase.state === "absent") return [];
      return [{ ...phase, pod, fromMs: timesMs[step] ?? 0, toMs: timesMs[step + 1] ?? durationMs }];
    });
    const isGone = phases[steps.at(-1)?.[1] ?? -1]?.state === "absent";
    const end = isGone ? formatDuration(stages.at(-1)?.toMs ?? 0) : "the end";
    return {
      name,
      stages,
      blockedMs: lengthOf(stages.filter(({ state }) => state === "blocked")),
      story: `${formatDuration(stages[0]?.fromMs ?? 0)} to ${end}${mainReason(stages)}`,
    };
  });
}
