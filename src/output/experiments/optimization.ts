import { compareFigures, type FigureComparison } from "../../experiments/compare.js";
import type { Answer } from "../../experiments/optimize/answer.js";
import { allRunsOf, type Candidate, rank } from "../../experiments/optimize/candidate.js";
import { difference } from "../../experiments/spread.js";
import { estimateOf } from "../../experiments/sweep/rows.js";
import { andMore } from "../../model/names.js";
import { counted } from "../../model/numbers.js";
import { type Block, paragraph } from "../document.js";
import { describeExpectation } from "../expectation-wording.js";
import { figureTable } from "./figure-table.js";
import { describeMachineMove, describeMeasure, figureName, formatChange, seedsNote, setFlags } from "./phrases.js";

const MOST_FAILURES_SHOWN = 8;

function describeEffort({ question: { grid }, strategy, candidates, interrupted }: Answer): string {
  const runs = counted(candidates.flatMap(allRunsOf).length, "run");
  const all = counted(grid.size, "combination");
  const passing = candidates.filter(({ shortfall }) => shortfall === 0).length;
  const invalid = candidates.filter(({ shortfall }) => shortfall === Infinity).length;
  const tally = `${passing} met the expectations${invalid > 0 ? `, and ${counted(invalid, "was", "were")} invalid` : ""}.`;
  const lead = interrupted ? "Interrupted after" : strategy.triesAll ? "Tried" : "Searched";
  return `${lead} ${candidates.length === grid.size ? "all" : `${candidates.length} of`} ${all} in ${runs}. ${tally}`;
}

function flagsBlock({ question, set }: Answer, { combination }: Candidate): Block {
  return { kind: "code", lines: [setFlags([...set, ...question.grid.overridesAt(combination)])] };
}

function describeSaving(
  { question: { objective }, baseline }: Answer,
  figure: FigureComparison | undefined,
): string | false {
  const [from] = figure?.values ?? [];
  const [change] = figure?.changes ?? [];
  const against = `the scenario as written${baseline.every(({ passed }) => passed) ? "" : ", which misses its expectations"}`;
  if (!figure || !from || !change) return baseline.length > 0 && `Its figures are set against ${against}.`;
  const name = describeMeasure(figure.name);
  if (change.amount === 0) return `Its ${name} is the same as in ${against}.`;
  const isSaving =
    change.amount < 0 && !change.insideSpread && (objective.amountAt !== null || objective.direction === "minimize");
  const amount = formatChange(change, from.mean, figure.unit);
  if (isSaving) return `It saves ${amount.replaceAll("-", "")} in ${name} against ${against}.`;
  return `Its ${name} changes by ${amount} against ${against}.`;
}

function describeLuck({ question, candidates }: Answer, best: Candidate): (string | false)[] {
  const lucky = candidates.filter(({ confirmations, shortfall }) => confirmations.length > 0 && shortfall > 0).length;
  const { name, amountAt } = question.objective;
  const own = amountAt ? null : estimateOf(allRunsOf(best), name);
  const isClose = (other: Candidate): boolean => {
    const gap = (other.objective ?? 0) - (best.objective ?? 0);
    return (
      own !== null &&
      other.shortfall === 0 &&
      gap > 0 &&
      difference(own, { mean: own.mean + gap, spread: null }).insideSpread
    );
  };
  const close = rank(candidates).filter(isClose).length;
  return [
    best.confirmations.length > 0 && `It was confirmed on ${best.confirmations.length} fresh seeds.`,
    lucky > 0 && `${counted(lucky, "other")} led at first, and failed on fresh seeds.`,
    close > 0 && `Its lead over ${counted(close, "other")} is inside the spread.`,
    close > 0 && question.seeds === 1 && "They were ranked on one seed: add --seeds 5 to rank them on more.",
  ];
}

/** For a varied path: its value, and whether the range or the expectations set the limit. */
function describeValue({ question: { grid, objective }, candidates }: Answer, best: Candidate): (string | false)[] {
  const axis = grid.axes.findIndex(({ path }) => path === objective.name);
  const { amountAt } = objective;
  if (!amountAt) return [];
  const [most, beyond] = objective.direction === "maximize" ? ["highest", "higher"] : ["lowest", "lower"];
  const point = grid.pointAt(best.combination);
  const amounts = (grid.axes[axis]?.values ?? []).map((_, place) => amountAt(point.with(axis, place)));
  const isLast = amounts.every((amount) =>
    most === "highest" ? amount <= amountAt(point) : amount >= amountAt(point),
  );
  const isOnLine = ({ combination }: Candidate): boolean =>
    grid.pointAt(combination).every((place, at) => at === axis || place === point[at]);
  const gap = rank(candidates).find(
    (other) => other.shortfall > 0 && (other.objective ?? 0) > (best.objective ?? 0) && isOnLine(other),
  );
  return [
    `The ${most} ${objective.name} that meets the expectations is ${grid.textsAt(best.combination)[axis]}.`,
    isLast && `That is the end of its range, so a ${beyond} one may too.`,
    gap !== undefined && `Not every value before it does: ${grid.textsAt(gap.combination)[axis]} fails.`,
  ];
}

function winnerBlocks(answer: Answer, best: Candidate): Block[] {
  const { question, columns, baseline, candidates } = answer;
  const runs = allRunsOf(best);
  const sides = baseline.length > 0 ? [baseline.slice(0, runs.length), runs] : [runs];
  const measures = [...new Set([...(question.objective.amountAt ? [] : [question.objective.name]), ...columns])];
  const figures = compareFigures(
    sides.map((side) => side.map(({ summary }) => summary)),
    measures,
    answer.currency,
  );
  const isCertain = candidates.length === question.grid.size;
  const label = isCertain ? "best" : "best found";
  return [
    figureTable(figures, baseline.length > 0 ? ["as written", label] : [label]),
    ...paragraph(runs.length > 1 && seedsNote(runs.length), ...describeLuck(answer, best)),
    ...paragraph(
      ...describeValue(answer, best),
      !isCertain && "This is the best found: a combination that was not tried may be better.",
      describeSaving(answer, figures[0]),
    ),
    ...paragraph(...answer.moves.map(describeMachineMove)),
    flagsBlock(answer, best),
  ];
}

function missBlocks(answer: Answer, miss: Candidate): Block[] {
  const failed = allRunsOf(miss).find(({ passed }) => !passed);
  if (!failed) {
    const cause = answer.interrupted ? "the search ended" : "the budget ran out";
    return [
      ...paragraph(`No combination is confirmed. This one passed, but ${cause} before it faced fresh seeds:`),
      flagsBlock(answer, miss),
    ];
  }
  const failures = failed.failures
    .slice(0, MOST_FAILURES_SHOWN)
    .map((result) => ({ text: `✗ ${describeExpectation(result)}`, details: [] }));
  const more = andMore(failed.failures.length, failures.length).map((text) => ({ text, details: [] }));
  const none =
    answer.candidates.length === answer.question.grid.size ? "No combination" : "No combination that was tried";
  const seed = allRunsOf(miss).length > 1 ? ` on seed ${failed.seed}` : "";
  return [
    ...paragraph(`${none} meets the expectations. The nearest miss is:`),
    flagsBlock(answer, miss),
    ...paragraph(`It failed${seed}:`),
    { kind: "list", items: [...failures, ...more] },
  ];
}

export function optimizationDocument(answer: Answer): Block[] {
  const { name, question, best, nearestMiss } = answer;
  const error = answer.candidates.flatMap(allRunsOf).find((run) => run.error !== null)?.error;
  return [
    { kind: "title", text: `${name}: ${question.objective.direction} ${figureName(question.objective.name)}` },
    ...paragraph(describeEffort(answer), error !== undefined && `The first invalid one: ${error}`),
    ...(best ? winnerBlocks(answer, best) : nearestMiss ? missBlocks(answer, nearestMiss) : []),
  ];
}
