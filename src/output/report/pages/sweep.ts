import { unitOf } from "../../../experiments/measure.js";
import { counted, formatValue } from "../../../model/numbers.js";
import { describeMeasure, setFlags } from "../../experiments/phrases.js";
import { BUDGET, evenSample } from "../budget.js";
import type { ReportedSweep } from "../inputs.js";
import type { SweepData, SweepRow } from "../page-data.js";
import { card, notes, type Tile, tiles } from "./blocks.js";
import type { Page } from "./frame.js";
import { markup } from "./markup.js";

/** The front comes first, then the rows that pass, then the rest; each takes at most half of the room left over. */
function fitRows(rows: readonly SweepRow[]): SweepRow[] {
  const sample = evenSample(rows, 1000);
  let room = Math.floor((BUDGET.sweepBytes * sample.length) / Buffer.byteLength(JSON.stringify(sample)));
  if (rows.length <= room) return [...rows];
  const rankOf = ({ onFront, passed }: SweepRow): number => (onFront ? 0 : passed === true ? 1 : 2);
  return [0, 1, 2].flatMap((rank) => {
    const ofRank = rows.filter((row) => rankOf(row) === rank);
    const kept = evenSample(ofRank, rank < 2 ? Math.floor(room / 2) : room);
    room -= kept.length;
    return kept;
  });
}

function bestTile({ paths, rows, set }: ReportedSweep, figure: SweepData["figures"][number] | undefined): Tile[] {
  const candidates = rows.filter(({ passed, figures }) => passed !== false && typeof figures[0] === "number");
  const [first] = candidates;
  if (!first || !figure) return [];
  const isBetter = (a: SweepRow, b: SweepRow): boolean =>
    ((a.figures[0] ?? 0) - (b.figures[0] ?? 0) || (a.figures[1] ?? 0) - (b.figures[1] ?? 0)) < 0;
  const best = candidates.reduce((least, row) => (isBetter(row, least) ? row : least), first);
  return [
    {
      label: `Lowest ${figure.label}${best.passed ? " that meets them" : ""}`,
      value: formatValue(best.figures[0] ?? null, figure.unit),
      remark: setFlags([...set, ...paths.map((path, index) => ({ path, value: best.values[index] ?? "" }))]),
      isWide: true,
    },
  ];
}

function countTiles({ paths, rows }: ReportedSweep): Tile[] {
  const count = (test: (row: SweepRow) => boolean): number => rows.filter(test).length;
  const [met, missed] = [count(({ passed }) => passed === true), count(({ passed }) => passed === false)];
  const invalid = count(({ problem }) => problem !== null);
  const varied = `of ${counted(paths.length, "setting")}${invalid > 0 ? `; ${invalid} invalid` : ""}`;
  const verdicts = {
    label: "Meet the expectations",
    value: `${met}`,
    remark: `${missed} do not`,
    isTrouble: met === 0,
  };
  return [
    { label: "Combinations", value: `${rows.length}`, remark: varied },
    { label: "On the front", value: `${count(({ onFront }) => onFront)}`, remark: "none beats them on both" },
    ...(met + missed > 0 ? [verdicts] : []),
  ];
}

export function sweepPage(sweep: ReportedSweep): Page {
  const figures = sweep.figures.map((name) => ({ label: describeMeasure(name), unit: unitOf(name) }));
  const rows = fitRows(sweep.rows);
  const thinned =
    `The plot and the table hold ${rows.length} of ${sweep.rows.length} combinations: the front first, ` +
    "then an even sample of the others. --format csv prints them all.";
  const [cost, service] = figures;
  const front = `The front trades ${cost?.label ?? "cost"} against ${service?.label ?? "service"}.`;
  return {
    title: `Sweep: ${sweep.name}`,
    badge: null,
    intro: [sweep.set.length > 0 ? `Every run with ${setFlags(sweep.set)}` : "", ...sweep.notes],
    body: [
      tiles([...countTiles(sweep), ...bestTile(sweep, cost)]),
      card("Trade-off", [
        markup`<div data-slot="plot"></div>`,
        notes(rows.length < sweep.rows.length ? [front, thinned] : [front]),
      ]),
      card("Combinations", markup`<div data-slot="table"></div>`),
    ],
    data: { page: "sweep", paths: sweep.paths, figures, rows },
  };
}
