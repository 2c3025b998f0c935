import { evaluateScenario } from "../../analysis/evaluate.js";
import { type Locate, locateWarnings } from "../../analysis/located.js";
import { addTo } from "../../engine/collections.js";
import type { Override, Sources } from "../../input/sources.js";
import type { Decision } from "../../model/decision.js";
import type { Diagnostic } from "../../model/diagnostics.js";
import type { Scenario } from "../../model/scenario.js";
import { resolve } from "../../scenario/resolve.js";
import type { Change } from "../../wording/changes.js";
import { type MachineMove, machineMoves } from "../machine-moves.js";
import { dependsOnSeed } from "../randomness.js";
import type { RunTrials, TrialResult } from "../trial.js";
import { candidatesFor, merged } from "./candidates.js";
import { bestFirst, billOf, breaksAny, judge, type Tried, type Verdict } from "./verdict.js";

/** Enough to tell a gain from the spread of a noisy scenario. */
const NOISY_SEEDS = 5;
const MOST_ADVICE = 12;

export interface Advice extends Verdict {
  change: Change;
  /** On the scenario's own seed. */
  run: Tried;
  /** Moves to a burstable type, another architecture or spot. */
  marks: MachineMove[];
}

export interface AdvicePlan {
  scenario: Scenario;
  locate: Locate;
  /** Of the run as written. */
  warnings: readonly Diagnostic[];
  sources: Sources;
  set: readonly Override[];
  seeds: number;
  candidates: readonly Change[];
}

export interface Advised {
  plan: AdvicePlan;
  baseline: Tried;
  /** How many candidates were run. */
  tried: number;
  /** How many of them cost less, but break an expectation. */
  breaking: number;
  advice: Advice[];
  /** Several pieces, run as one. Null if no two go together. */
  combined: (Advice & { parts: Advice[] }) | null;
}

/** Text that YAML reads as text without quotes: a name, or an amount with its unit. */
const PLAIN = /^(?!(true|false|null)$)([a-z][\w.-]*|\d+[hms%]\w*)$/i;

export function overridesFor({ edits }: Change): Override[] {
  return edits.map(({ path, value }) => ({
    path,
    value: typeof value === "string" && PLAIN.test(value) ? value : JSON.stringify(value),
  }));
}

/** Runs the scenario as written, and draws up the changes to try. May throw `ScenarioProblem`. */
export function planAdvice(
  sources: Sources,
  set: readonly Override[],
  { scenario, locate }: Pick<AdvicePlan, "scenario" | "locate">,
  seeds?: number,
): AdvicePlan {
  const decisions = new Map<string, Decision>();
  const { run, passed } = evaluateScenario(scenario, {
    wantsBlockers: () => true,
    onDecision: (decision) => decisions.set(`${decision.subject} ${decision.reason}`, decision),
  });
  const isNoisy = dependsOnSeed(scenario);
  const candidates = candidatesFor({ scenario, run, decisions: [...decisions.values()] }, !passed);
  return {
    scenario,
    locate,
    warnings: locateWarnings(run, locate),
    sources,
    set,
    seeds: seeds ?? (isNoisy ? NOISY_SEEDS : 1),
    candidates,
  };
}

/** Of alternatives the best stands, and a change stands beside a part of itself only if it does better. */
function withoutWeaker(ranked: readonly Advice[]): Advice[] {
  const kept: Advice[] = [];
  for (const advice of ranked) {
    const { lever, subject, edits } = advice.change;
    const isWithin = ({ change }: Advice): boolean =>
      change.edits.every(({ path }) => edits.some((own) => own.path === path));
    const isAlternative = ({ change }: Advice): boolean => change.lever === lever && change.subject === subject;
    const isSame = (other: Advice): boolean =>
      isWithin(other) && JSON.stringify(other.marks) === JSON.stringify(advice.marks);
    if (!kept.some((other) => isAlternative(other) || isSame(other))) kept.push(advice);
  }
  return kept.slice(0, MOST_ADVICE);
}

/** Tries each change, and then the good ones together. Null if it was interrupted before the first run ended. */
export async function advise(plan: AdvicePlan, runTrials: RunTrials): Promise<Advised | null> {
  const { scenario, sources, set, seeds, candidates } = plan;
  const runsOf = new Map<Change | null, TrialResult[]>();
  const play = async (changes: readonly (Change | null)[], fromSeed: number, toSeed: number): Promise<void> => {
    const trials = changes.flatMap((change) =>
      Array.from({ length: toSeed - fromSeed }, (_, index) => ({
        change,
        overrides: [...set, ...(change ? overridesFor(change) : [])],
        seedOffset: fromSeed + index,
        diagnoses: true,
      })),
    );
    for await (const [{ change }, result] of runTrials(trials)) addTo(runsOf, change, result);
  };
  const validRuns = (change: Change | null): Tried[] =>
    runsOf.get(change)?.filter((run): run is Tried => run.summary !== null) ?? [];
  const adviceOf = (change: Change, onSeeds = seeds): Advice[] => {
    const runs = validRuns(change);
    const verdict = runs.length === onSeeds && judge(scenario, validRuns(null), runs);
    return verdict && runs[0] ? [{ ...verdict, change, run: runs[0], marks: [] }] : [];
  };
  const marked = (advice: Advice): Advice => ({
    ...advice,
    marks: machineMoves(scenario, resolve(sources, [...set, ...overridesFor(advice.change)]).scenario),
  });

  await play([null], 0, seeds);
  const [baseline] = validRuns(null);
  if (!baseline) return null;
  await play(candidates, 0, 1);
  const tried = candidates.filter((change) => runsOf.has(change)).length;
  const promising = candidates.filter((change) => adviceOf(change, 1).length > 0);
  await play(promising, 1, seeds);
  // The sort is stable, so of equals the milder step comes first.
  const helpful = promising
    .flatMap((change) => adviceOf(change))
    .sort((a, b) => bestFirst(a, b) || a.change.edits.length - b.change.edits.length);
  const advice = withoutWeaker(helpful.map((each) => (movesMachines(each.change) ? marked(each) : each)));

  let combined: Advised["combined"] = null;
  for (const next of advice.slice(1)) {
    const parts: Advice[] = [...(combined?.parts ?? advice.slice(0, 1)), next];
    const taken = new Map(
      parts.slice(0, -1).flatMap(({ change }) => change.edits.map(({ path, value }) => [path, JSON.stringify(value)])),
    );
    if (next.change.edits.some(({ path, value }) => taken.has(path) && taken.get(path) !== JSON.stringify(value)))
      continue;
    const change = merged(
      "Together",
      parts.map((part) => part.change),
    );
    await play([change], 0, seeds);
    const [together] = adviceOf(change);
    if (together && bestFirst(together, combined ?? parts[0] ?? next) < 0)
      combined = { ...together, marks: parts.flatMap(({ marks }) => marks), parts };
  }
  const breaking = candidates
    .flatMap((change) => validRuns(change).slice(0, 1))
    .filter((run) => breaksAny(baseline, run) && billOf(run.summary).amount < billOf(baseline.summary).amount).length;
  return { plan, baseline, tried, breaking, advice, combined };
}

function movesMachines({ edits }: Change): boolean {
  return edits.some(({ path }) => /^node(Groups|Pools)\./.test(path));
}
