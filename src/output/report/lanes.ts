import { ALL_EXPLAINERS } from "../../controllers/explainers.js";
import type { SignalValue, Track } from "../../engine/track.js";
import type { Run } from "../../model/run.js";
import { UNNEEDED, type LaneState } from "../../wording/charts.js";
import { changeTimes, trackOf, valuesAt } from "../../wording/tracks.js";
import { BUDGET, fairShare } from "./budget.js";
import { interner, toGaps } from "./packing.js";
import type { Lanes } from "./page-data.js";

type Phase = Lanes["phases"][number];

interface Step extends Phase {
  atMs: number;
  lengthMs: number;
  pod: string | null;
}

const FIELDS = ["status", "unneeded", "unremovable", "blockingReason", "blockingPod"];
const BY_STATUS = new Map<SignalValue | undefined, Phase>([
  ["absent", { state: "absent", why: "" }],
  ["starting", { state: "starting", why: "starting" }],
  ["draining", { state: "draining", why: "draining" }],
  ["unready", { state: "unready", why: "unready" }],
]);
const BY_REASON = new Map<SignalValue | undefined, [LaneState, string]>(
  ALL_EXPLAINERS.flatMap(({ nodeStates = {} }) => Object.entries(nodeStates)),
);

function phaseOf([status, unneeded, unremovable, blockingReason]: (SignalValue | undefined)[]): Phase {
  const [state, why] = BY_REASON.get(blockingReason ?? unremovable) ?? (unneeded ? UNNEEDED : ["used", "in use"]);
  return BY_STATUS.get(status) ?? { state, why };
}

/** Joins each step to the one before where they are alike. */
function joined(steps: readonly Omit<Step, "lengthMs">[], durationMs: number): Step[] {
  const distinct = steps.filter(
    ({ why, pod }, index) => why !== steps[index - 1]?.why || pod !== steps[index - 1]?.pod,
  );
  return distinct.map((step, index) => ({ ...step, lengthMs: (distinct[index + 1]?.atMs ?? durationMs) - step.atMs }));
}

function stepsOf(tracks: readonly Track[], durationMs: number): Step[] {
  const timesMs = changeTimes(tracks);
  const columns = tracks.map((track) => valuesAt(track, timesMs));
  const steps = timesMs.map((atMs, index) => {
    const values = columns.map((column) => column[index]);
    const phase = phaseOf(values);
    const pod = values.at(-1);
    return { ...phase, atMs, pod: phase.state === "blocked" && typeof pod === "string" ? pod : null };
  });
  return joined(steps, durationMs);
}

/** Keeps the node's coming and going, and its longest steps. */
function longestSteps(steps: readonly Step[], count: number, durationMs: number): readonly Step[] {
  if (steps.length <= count) return steps;
  const weightOf = (step: Step, index: number): number =>
    step.state === "absent" || (steps[index - 1]?.state ?? "absent") === "absent" ? durationMs + 1 : step.lengthMs;
  const ranked = steps
    .map((step, index) => ({ step, weight: weightOf(step, index) }))
    .sort((a, b) => b.weight - a.weight);
  const kept = ranked.slice(0, count).map(({ step }) => step);
  return joined(
    kept.sort((a, b) => a.atMs - b.atMs),
    durationMs,
  );
}

function blockedMs(steps: readonly Step[]): number {
  return steps.reduce((sumMs, { state, lengthMs }) => sumMs + (state === "blocked" ? lengthMs : 0), 0);
}

/** Each node's life, in the order that the nodes appeared. */
export function buildLanes({ signals }: Run, durationMs: number): { lanes: Lanes; notes: string[] } {
  const all = [...signals.keys()]
    .flatMap((signal) => /^nodes\.(.+)\.status$/s.exec(signal)?.[1] ?? [])
    .map((name) => {
      const tracks = FIELDS.map((field) => trackOf(signals, `nodes.${name}.${field}`));
      return { name, steps: stepsOf(tracks, durationMs) };
    })
    .filter(({ steps }) => steps.some(({ state }) => state !== "absent"));
  const chosen = new Set(all.toSorted((a, b) => blockedMs(b.steps) - blockedMs(a.steps)).slice(0, BUDGET.lanes));
  const share = fairShare(
    [...chosen].map(({ steps }) => steps.length),
    BUDGET.laneSteps,
  );
  const phases = interner<Phase>(({ why }) => why);
  const nodes = all
    .filter((node) => chosen.has(node))
    .map(({ name, steps }): Lanes["nodes"][number] => {
      const kept = longestSteps(steps, share, durationMs);
      const gaps = toGaps(kept.map(({ atMs }) => atMs));
      return {
        name,
        steps: kept.map(({ state, why, pod }, index) => {
          const [gap, phase] = [gaps[index] ?? 0, phases.indexOf({ state, why })];
          return pod === null ? [gap, phase] : [gap, phase, pod];
        }),
      };
    });
  const notes = [
    all.length > nodes.length && `Of ${all.length} nodes, the ${nodes.length} that were kept longest have a lane.`,
    share < Infinity && `A lane keeps its ${share} longest stages; a shorter one counts toward the stage before it.`,
  ];
  return { lanes: { phases: phases.items, nodes }, notes: notes.filter((note) => note !== false) };
}
