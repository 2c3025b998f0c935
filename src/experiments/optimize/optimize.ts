import { randomStream } from "../../engine/random.js";
import { usageError } from "../../model/diagnostics.js";
import { LIMITS } from "../../model/limits.js";
import { scatter } from "../sampling.js";
import type { Slot } from "../study.js";
import type { TrialResult } from "../trial.js";
import { awaitsConfirmation, type Candidate, candidateOf, type Judging, rank, withConfirmations } from "./candidate.js";
import { signOf } from "./objective.js";
import { propose, type SearchSpace } from "./propose.js";

export const DEFAULT_BUDGET = 500;
const FEWEST_FRESH_SEEDS = 5;
/** The share of a search that is spent looking everywhere, before it follows what it has seen. */
const FIRST_LOOK = 0.2;
/** Batches do not depend on the number of workers, so neither does the answer. */
const BATCHES = 30;
const SMALLEST_BATCH = 4;

export interface Question extends Judging {
  seeds: number;
  /** As far as is known before any run. */
  dependsOnSeed: boolean;
  /** The most runs, confirmations included. */
  budget: number | null;
}

export interface Strategy {
  triesAll: boolean;
  /** Infinity when a small grid is tried whole and no budget was given. */
  mostRuns: number;
  freshSeeds: number;
}

/** Gives the results in the slots' order; after Ctrl-C, only some of them. */
export type RunSlots = (slots: readonly Slot[]) => AsyncIterable<[Slot, TrialResult]>;

export interface Optimization {
  /** In the order in which they were tried. */
  candidates: readonly Candidate[];
  best: Candidate | null;
  /** With no best: the one that came nearest. It has no shortfall if it only lacks its confirmation. */
  nearestMiss: Candidate | null;
  interrupted: boolean;
}

export function chooseStrategy({ grid, seeds, dependsOnSeed, budget }: Question): Strategy {
  const freshSeeds = Math.max(FEWEST_FRESH_SEEDS, seeds);
  const reserve = dependsOnSeed ? freshSeeds : 0;
  if (grid.size > Number.MAX_SAFE_INTEGER)
    throw usageError("there are too many combinations to number. Give --vary fewer values.");
  if (budget === null && grid.size * seeds <= DEFAULT_BUDGET) return { triesAll: true, mostRuns: Infinity, freshSeeds };
  const mostRuns = budget ?? DEFAULT_BUDGET;
  if (mostRuns > LIMITS.sweepRuns)
    throw usageError(`--budget ${mostRuns} is above the limit of ${LIMITS.sweepRuns} runs.`);
  if (mostRuns < seeds + reserve) {
    throw usageError(
      `a budget of ${mostRuns} runs cannot settle even one combination. Give --budget ${seeds + reserve} or more.`,
    );
  }
  return { triesAll: grid.size * seeds + reserve <= mostRuns, mostRuns, freshSeeds };
}

/** The candidates so far, and the runs that they have used up. */
class Ledger {
  readonly candidates = new Map<number, Candidate>();
  interrupted = false;
  runsLeft: number;

  constructor(
    private readonly question: Question,
    private readonly strategy: Strategy,
    private readonly runSlots: RunSlots,
  ) {
    this.runsLeft = strategy.mostRuns;
  }

  async tryOut(combinations: readonly number[]): Promise<void> {
    for (const [combination, runs] of await this.run(combinations, 0, this.question.seeds)) {
      this.candidates.set(combination, candidateOf(this.question, combination, runs));
    }
  }

  /** Runs the leader on fresh seeds, and each time that one fails, the next. */
  async confirmLeader(): Promise<void> {
    const { freshSeeds } = this.strategy;
    while (!this.interrupted && this.runsLeft >= freshSeeds) {
      const [leader] = rank(this.candidates.values());
      if (!leader || leader.shortfall > 0 || !awaitsConfirmation(leader)) return;
      for (const [, runs] of await this.run([leader.combination], this.question.seeds, freshSeeds)) {
        this.candidates.set(leader.combination, withConfirmations(leader, runs));
      }
    }
  }

  /** The runs of each combination that got through all its seeds. */
  private async run(
    combinations: readonly number[],
    firstOffset: number,
    seeds: number,
  ): Promise<[number, TrialResult[]][]> {
    const runs = new Map<number, TrialResult[]>(combinations.map((combination) => [combination, []]));
    const slots = combinations.flatMap((combination) =>
      Array.from({ length: seeds }, (_, seed) => ({ combination, seedOffset: firstOffset + seed })),
    );
    for await (const [{ combination }, result] of this.runSlots(slots)) runs.get(combination)?.push(result);
    const whole = [...runs].filter(([, results]) => results.length === seeds);
    this.runsLeft -= slots.length;
    this.interrupted ||= whole.length < runs.size;
    return whole;
  }
}

async function search(ledger: Ledger, question: Question, { mostRuns, freshSeeds }: Strategy): Promise<void> {
  const { grid, objective, seeds } = question;
  const { amountAt } = objective;
  const space: SearchSpace = {
    grid,
    random: randomStream(0, "search"),
    knownObjective: amountAt && ((point) => signOf(objective) * amountAt(point)),
  };
  const affordable = (): number => {
    const mayConfirm = question.dependsOnSeed || [...ledger.candidates.values()].some(awaitsConfirmation);
    return Math.floor((ledger.runsLeft - (mayConfirm ? freshSeeds : 0)) / seeds);
  };
  const batchSize = Math.max(SMALLEST_BATCH, Math.floor(affordable() / BATCHES));
  let batch = [...new Set(scatter(grid, Math.ceil(affordable() * FIRST_LOOK), space.random))];
  while (batch.length > 0 && !ledger.interrupted) {
    await ledger.tryOut(batch);
    // Early leaders are soon beaten, and confirming them would be waste. Late ones that were lucky must not mislead.
    if (ledger.runsLeft < mostRuns / 2) await ledger.confirmLeader();
    const count = Math.min(batchSize, affordable());
    batch = count > 0 ? propose(space, [...ledger.candidates.values()], count) : [];
  }
}

export async function optimize(question: Question, strategy: Strategy, runSlots: RunSlots): Promise<Optimization> {
  const ledger = new Ledger(question, strategy, runSlots);
  if (strategy.triesAll)
    await ledger.tryOut(Array.from({ length: question.grid.size }, (_, combination) => combination));
  else await search(ledger, question, strategy);
  await ledger.confirmLeader();
  const ranked = rank(ledger.candidates.values());
  const best = ranked.find((candidate) => candidate.shortfall === 0 && !awaitsConfirmation(candidate)) ?? null;
  const nearestMiss = best ? null : (ranked[0] ?? null);
  return { candidates: [...ledger.candidates.values()], best, nearestMiss, interrupted: ledger.interrupted };
}
