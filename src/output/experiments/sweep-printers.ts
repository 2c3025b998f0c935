import { listFigures, summaryFigure } from "../../analysis/summary-figures.js";
import type { Slot } from "../../experiments/study.js";
import { SWEEP_FORMAT_VERSION, type SweepRun } from "../../experiments/sweep/plan.js";
import { renderDocument } from "../document.js";
import { csvRow } from "../escape.js";
import { JsonWriter } from "../json/writer.js";
import type { TerminalStyle } from "../terminal/style.js";
import { combinationJson } from "./combination-json.js";
import { sweepDocument, type SweepEnding, type SweepHeading } from "./sweep-table.js";

/** Turns a sweep into text while it runs. */
export interface SweepPrinter {
  add(slot: Slot, run: SweepRun): string;
  finish(ending: SweepEnding): Iterable<string>;
}

/** A run to a line. */
export function jsonPrinter({ plan, grid, shard }: SweepHeading): SweepPrinter {
  const json = new JsonWriter();
  let head = json.fields({ version: SWEEP_FORMAT_VERSION, sweep: plan, shard }) + json.open("runs", "[");
  return {
    add(_slot, run) {
      const text = head + json.entry(run);
      head = "";
      return text;
    },
    *finish({ rows, interrupted }) {
      yield head + json.open("combinations", "[");
      // A shard has seen only some of each combination's seeds, and only some of the front's rivals.
      for (const row of shard.count > 1 ? [] : rows) yield json.entry(combinationJson(grid, plan.columns, row));
      yield json.fields({ interrupted }) + json.end();
    },
  };
}

/** A run to a row, with every figure of the first valid run. Rows wait until that is known. */
export function csvPrinter({ grid }: SweepHeading): SweepPrinter {
  const waiting: [Slot, SweepRun][] = [];
  let figures: string[] | null = null;
  const rowOf = ([{ combination }, { seed, passed, summary, error }]: [Slot, SweepRun]): string =>
    csvRow([
      ...grid.textsAt(combination).map((text) => (String(Number(text)) === text ? Number(text) : text)),
      seed,
      passed,
      ...(figures ?? []).map((name) => (summary && summaryFigure(summary, name)) ?? null),
      error,
    ]);
  const start = (names: string[]): string => {
    figures = names;
    return (
      csvRow([...grid.axes.map(({ path }) => path), "seed", "passed", ...names, "error"]) +
      waiting.splice(0).map(rowOf).join("")
    );
  };
  return {
    add(slot, run) {
      if (figures) return rowOf([slot, run]);
      waiting.push([slot, run]);
      return run.summary ? start(listFigures(run.summary).map(({ name }) => name)) : "";
    },
    finish: () => (figures ? [] : [start([])]),
  };
}

/** Prints nothing until the end: the front depends on every row. With no style, it is Markdown. */
export function tablePrinter(heading: SweepHeading, style: TerminalStyle | null): SweepPrinter {
  return {
    add: () => "",
    finish: (ending) => renderDocument(sweepDocument(heading, ending), style).map((line) => `${line}\n`),
  };
}
