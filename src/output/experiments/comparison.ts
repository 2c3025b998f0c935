import type { Divergence } from "../../analysis/divergence.js";
import type { ExpectationResult } from "../../analysis/expectations/result.js";
import { describeDecision } from "../../controllers/explainers.js";
import {
  type Comparison,
  countPasses,
  type FigureComparison,
  harmsIn,
  type Variant,
} from "../../experiments/compare.js";
import type { Decision } from "../../model/decision.js";
import { formatDuration } from "../../model/duration.js";
import { andMore } from "../../model/names.js";
import { counted } from "../../model/numbers.js";
import { partsOf } from "../../model/subject.js";
import { type Block, type Cell, paragraph } from "../document.js";
import { describeOutcome, describeSubject, describeWanted } from "../expectation-wording.js";
import { figureTable } from "./figure-table.js";
import { describeHarms, setFlags } from "./phrases.js";

/** In a longer table, the figures that are the same everywhere are left out. */
const MOST_ROWS_IN_FULL = 40;
const MOST_DECISIONS_SHOWN = 3;
const MOST_SUFFERERS = 8;

const OTHERS_MET: Cell = { text: "✓ met by each match that has no entry of its own", tone: "green" };

/** A, B, … Z, then numbers. */
export function letterOf(place: number): string {
  return place < 26 ? String.fromCharCode(65 + place) : String(place + 1);
}

export function describeVariant({ file, set }: Pick<Variant, "file" | "set">): string {
  return `${file} ${setFlags(set)}`.trimEnd();
}

function differs({ values, changes }: FigureComparison): boolean {
  return values.includes(null) || changes.some((change) => change?.amount !== 0);
}

function figureBlocks({ figures, variants }: Comparison): Block[] {
  const known = figures.filter(({ values }) => values.some((value) => value !== null));
  const isKept = (figure: FigureComparison): boolean => partsOf(figure.name).id === null || differs(figure);
  const shown = known.length > MOST_ROWS_IN_FULL ? known.filter(isKept) : known;
  const hidden = known.length - shown.length;
  return [
    figureTable(
      shown,
      variants.map((_, place) => letterOf(place)),
    ),
    ...paragraph(hidden > 0 && `Not shown: ${counted(hidden, "figure")} with no difference.`),
  ];
}

/** Who is served worse, ahead of the table, where a lower cost would be the first thing seen. */
function harmBlocks({ figures, variants }: Comparison): Block[] {
  const items = variants.flatMap((_, place) => {
    const lines = describeHarms(harmsIn(figures, place), place);
    const details = lines.slice(0, MOST_SUFFERERS).map(([name, text]): [string, Cell] => [name, { text, tone: "red" }]);
    const more = andMore(lines.length, details.length).map((text): [string, Cell] => ["…", text]);
    return lines.length > 0 ? { text: `Worse in ${letterOf(place)}:`, details: [...details, ...more] } : [];
  });
  return items.length > 0 ? [{ kind: "list", items }] : [];
}

function outcomeCell(variant: Variant, result: ExpectationResult, seeds: number): Cell {
  const passes = countPasses(variant, result);
  const outcome = seeds > 1 ? `met on ${passes} of ${seeds} seeds` : describeOutcome(result);
  return passes === seeds ? { text: `✓ ${outcome}`, tone: "green" } : { text: `✗ ${outcome}`, tone: "red" };
}

/** Expectations are matched by what they ask, as two files need not list the same ones. */
function expectationBlocks({ variants, seeds }: Comparison): Block[] {
  const outcomes = new Map<string, Map<string, Cell>>();
  const missed = new Set(
    variants.flatMap(({ evaluation, furtherRuns }) =>
      [...evaluation.expectations, ...furtherRuns.flatMap(({ failures }) => failures)].flatMap(({ signal, passed }) =>
        passed ? [] : signal,
      ),
    ),
  );
  variants.forEach((variant, place) => {
    for (const result of variant.evaluation.expectations) {
      // The matches of a name with `*` that hold in every run share one entry.
      const glob = missed.has(result.signal) ? undefined : result.glob;
      const asked = `${describeSubject({ ...result, signal: glob ?? result.signal })}: ${describeWanted(result)}`;
      outcomes.set(
        asked,
        (outcomes.get(asked) ?? new Map<string, Cell>()).set(
          letterOf(place),
          glob ? OTHERS_MET : outcomeCell(variant, result, seeds),
        ),
      );
    }
  });
  const items = [...outcomes].map(([text, cells]) => ({ text, details: [...cells] }));
  return items.length > 0 ? [{ kind: "list", items }] : [];
}

function decisionLines(letter: string, decisions: readonly Decision[]): [string, Cell][] {
  if (decisions.length === 0) return [[letter, { text: "makes no such decision", tone: "dim" }]];
  const lines = decisions.slice(0, MOST_DECISIONS_SHOWN).map((decision): [string, Cell] => {
    const { subject, action, from, to } = decision;
    return [
      letter,
      `${subject} ${action}${from === null || to === null ? "" : ` ${from} → ${to}`}: ${describeDecision(decision)}`,
    ];
  });
  return [...lines, ...andMore(decisions.length, lines.length).map((more): [string, Cell] => [letter, more])];
}

function divergenceBlocks({ divergences, seeds }: Comparison): Block[] {
  const when = seeds > 1 ? " on the first seed" : "";
  const itemOf = (
    divergence: Divergence<Decision, Decision> | null,
    place: number,
  ): { text: string; details: [string, Cell][] } => {
    const letter = letterOf(place + 1);
    if (!divergence) return { text: `A and ${letter} make the same decisions${when}.`, details: [] };
    return {
      text: `A and ${letter} first decide differently at ${formatDuration(divergence.atMs)}${when}:`,
      details: [...decisionLines("A", divergence.onlyLeft), ...decisionLines(letter, divergence.onlyRight)],
    };
  };
  return divergences.length > 0 ? [{ kind: "list", items: divergences.map(itemOf) }] : [];
}

export function comparisonDocument(comparison: Comparison, notes: readonly string[]): Block[] {
  return [
    {
      kind: "code",
      lines: comparison.variants.map((variant, place) => `${letterOf(place)}  ${describeVariant(variant)}`),
    },
    ...harmBlocks(comparison),
    ...figureBlocks(comparison),
    ...paragraph(...notes),
    ...expectationBlocks(comparison),
    ...divergenceBlocks(comparison),
  ];
}
