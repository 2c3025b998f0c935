import type { Grid } from "../../experiments/grid.js";
import { unitOf } from "../../experiments/measure.js";
import { difference, distance } from "../../experiments/spread.js";
import { countRuns, type Shard, type SweepPlan } from "../../experiments/sweep/plan.js";
import { hasPassed, type Row } from "../../experiments/sweep/rows.js";
import { listed } from "../../model/names.js";
import { counted } from "../../model/numbers.js";
import { type Block, type Cell, paragraph } from "../document.js";
import type { ReportedSweep } from "../report/inputs.js";
import {
  describeMeasure,
  figureName,
  formatEstimate,
  ONE_SEED_NOTE,
  seedsNote,
  setFlags,
  shortNames,
} from "./phrases.js";

export interface SweepHeading {
  plan: SweepPlan;
  grid: Grid;
  shard: Shard;
}

export interface SweepEnding {
  rows: readonly Row[];
  interrupted: boolean;
}

function verdictOf(row: Row, { hasExpectations }: SweepPlan): Cell {
  if (row.error !== null) return { text: `invalid: ${row.error}`, tone: "dim" };
  if (!hasExpectations) return "";
  if (hasPassed(row)) return { text: "✓ met", tone: "green" };
  const seeds = row.runs > 1 ? ` on ${row.runs - row.passes} of ${row.runs}` : "";
  return { text: `✗ ${listed(shortNames(row.failed), 2)}${seeds}`, tone: "red" };
}

function tableOf({ plan, grid }: SweepHeading, rows: readonly Row[]): Block {
  const paths = grid.axes.map(({ path }) => path);
  const units = plan.columns.map(unitOf);
  return {
    kind: "table",
    head: [
      ...shortNames([...paths, ...plan.columns.map(figureName)]),
      "front",
      plan.hasExpectations ? "expectations" : "",
    ],
    rows: rows.map((row) => [
      ...grid.textsAt(row.combination),
      ...units.map((unit, column) => formatEstimate(row.figures[column], unit)),
      row.onFront && rows.length > 1 ? "◆" : "",
      verdictOf(row, plan),
    ]),
    numeric: [paths.length, paths.length + units.length - 1],
  };
}

/** What a reader must know before trusting the rows. */
function caveatsOf({ plan, grid, shard }: SweepHeading, { rows, interrupted }: SweepEnding, onSeeds: string): string[] {
  const finished = rows.reduce((sum, { runs }) => sum + runs, 0);
  const planned = counted(countRuns(grid, plan.seeds, shard), "run");
  return [
    interrupted &&
      `Interrupted: ${finished} of ${planned} finished${plan.seeds > 1 ? ", so the last rows lack some seeds" : ""}.`,
    shard.count > 1 &&
      `This is only shard ${shard.index}/${shard.count}, with ${planned}: simulate merge joins the shards' --format json.`,
    plan.seeds > 1 && onSeeds,
    plan.seeds === 1 && plan.dependsOnSeed && !grid.axes.some(({ path }) => path === "seed") && ONE_SEED_NOTE,
  ].filter((note) => note !== false);
}

function conclusionOf({ plan, grid }: SweepHeading, rows: readonly Row[]): Block[] {
  if (!plan.hasExpectations) return [];
  const passing = rows.filter(hasPassed);
  const tally = `${passing.length} of ${rows.length} ${passing.length === 1 ? "meets" : "meet"} the expectations.`;
  const [cheapest, ...others] = passing
    .flatMap(({ combination, figures: [cost] }) => (cost ? [{ combination, cost }] : []))
    .sort((a, b) => distance(b.cost.mean, a.cost.mean));
  if (!cheapest || grid.size === 1) return paragraph(tally);
  const [measure = ""] = plan.columns;
  const close = others.filter(({ cost }) => difference(cheapest.cost, cost).insideSpread).length;
  return [
    ...paragraph(
      tally,
      `The lowest ${describeMeasure(measure)} that does is ${formatEstimate(cheapest.cost, unitOf(measure))}:`,
    ),
    { kind: "code", lines: [setFlags([...plan.set, ...grid.overridesAt(cheapest.combination)])] },
    ...paragraph(close > 0 && `Its lead over ${counted(close, "other")} is inside the spread.`),
  ];
}

export function sweepDocument(heading: SweepHeading, ending: SweepEnding): Block[] {
  const { plan, grid } = heading;
  const [cost = "", service = ""] = plan.columns.map(describeMeasure);
  const paths = grid.axes.map(({ path }) => path);
  const seeds = plan.seeds > 1 ? ` on ${plan.seeds} seeds` : "";
  return [
    { kind: "title", text: `${plan.name}: ${counted(grid.size, "combination")}${seeds}` },
    ...paragraph(paths.length > 0 && `Varied: ${paths.join(", ")}`),
    tableOf(heading, ending.rows),
    ...paragraph(
      ending.rows.length > 1 &&
        ending.rows.some(({ onFront }) => onFront) &&
        `◆ No other row does better on ${cost} or ${service} without doing worse on the other.`,
    ),
    ...paragraph(...caveatsOf(heading, ending, seedsNote(plan.seeds))),
    ...conclusionOf(heading, ending.rows),
  ];
}

export function reportedSweep(heading: SweepHeading, ending: SweepEnding): ReportedSweep {
  const { plan, grid } = heading;
  return {
    name: plan.name,
    paths: grid.axes.map(({ path }) => path),
    set: plan.set,
    figures: plan.columns,
    rows: ending.rows.map((row) => ({
      values: grid.textsAt(row.combination),
      figures: row.error === null ? row.figures.map((figure) => figure?.mean ?? null) : [],
      passed: row.error === null && plan.hasExpectations ? hasPassed(row) : null,
      onFront: row.onFront,
      problem: row.error,
    })),
    notes: caveatsOf(heading, ending, `Figures are means over ${plan.seeds} seeds.`),
  };
}
