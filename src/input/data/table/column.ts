import { parseDateCell, parseElapsedCell } from "./date-cells.js";
import { isGap, parseNumberCell } from "./number-cells.js";
import { NumberList } from "./number-list.js";

export interface Cell {
  text: string;
  line: number;
}

/** The whole column under one assumption, with NaN for gaps; or else the first cell that rules it out. */
export type Reading = { values: Float64Array } | { misfit: Cell };

/**
 * A column read in every way that its cells allow. Options choose among the readings later, so the file is
 * read once and its text is not kept.
 */
export interface Column {
  name: string;
  /** What most of its first cells are. */
  kind: "date" | "number" | "elapsed" | "text" | "empty";
  point: Reading;
  comma: Reading;
  dmy: Reading;
  mdy: Reading;
  elapsed: Reading;
  /** Whether dates state their zone: all, none, or each row's 1 or 0. */
  zoned: boolean | Float64Array;
  /** A text column's distinct texts and each row's index into them; null if there are too many. */
  labels: { texts: string[]; indexes: Float64Array } | null;
  unit: string;
  /** The first cell of each sort that a message may have to show. */
  examples: Partial<Record<"first" | "twoNumbers" | "twoDates" | "suffixed" | "exponent" | "twoPartClock", Cell>>;
}

const CELLS_THAT_SET_KIND = 25;
const MOST_LABELS = 100_000;

/** Two readings, which share their values until they differ. */
class ReadingPair {
  private readonly misfits: (Cell | null)[] = [null, null];
  private first: NumberList | null = new NumberList();
  private second = this.first;

  get open(): boolean {
    return this.first !== null || this.second !== null;
  }

  push(first: number | undefined, second: number | undefined, cell: Cell): void {
    if (first === undefined && this.first) [this.first, this.misfits[0]] = [null, cell];
    if (second === undefined && this.second) [this.second, this.misfits[1]] = [null, cell];
    if (this.first && this.first === this.second && !Object.is(first, second)) this.second = this.first.copy();
    this.first?.push(first ?? NaN);
    if (this.second !== this.first) this.second?.push(second ?? NaN);
  }

  finish(): [Reading, Reading] {
    const first = reading(this.first, this.misfits[0]);
    return [first, this.first && this.second === this.first ? first : reading(this.second, this.misfits[1])];
  }
}

function reading(values: NumberList | null, misfit: Cell | null | undefined): Reading {
  return misfit ? { misfit } : { values: values?.toArray() ?? new Float64Array() };
}

export class ColumnBuilder {
  private rows = 0;
  private readonly numbers = new ReadingPair();
  private readonly dates = new ReadingPair();
  private readonly elapsed = new ReadingPair();
  private zoned: boolean | NumberList | null = null;
  private labels: Map<string, number> | null = new Map();
  private readonly labelIndexes = new NumberList();
  private unit = "";
  private readonly examples: Column["examples"] = {};
  private readonly firstKinds: Column["kind"][] = [];

  constructor(readonly name: string) {}

  push(text: string, line: number): void {
    const cell = { text, line };
    const gap = isGap(text);
    if (!gap && this.firstKinds.length < CELLS_THAT_SET_KIND) this.noteKind(cell);
    if (this.labels) this.pushLabel(this.labels, text);
    if (gap) {
      for (const pair of [this.numbers, this.dates, this.elapsed]) pair.push(NaN, NaN, cell);
      if (this.zoned instanceof NumberList) this.zoned.push(0);
    } else {
      if (this.numbers.open) this.pushNumber(cell);
      if (this.dates.open) this.pushDate(cell);
      if (this.elapsed.open) this.pushElapsed(cell);
    }
    this.rows++;
  }

  finish(): Column {
    const { name, unit, examples } = this;
    const [point, comma] = this.numbers.finish();
    const [dmy, mdy] = this.dates.finish();
    const [elapsed] = this.elapsed.finish();
    const zoned = this.zoned instanceof NumberList ? this.zoned.toArray() : this.zoned === true;
    const labels = this.labels && { texts: [...this.labels.keys()], indexes: this.labelIndexes.toArray() };
    return { name, kind: this.kind(), point, comma, dmy, mdy, elapsed, zoned, labels, unit, examples };
  }

  private kind(): Column["kind"] {
    const count = (kind: Column["kind"]): number => this.firstKinds.filter((seen) => seen === kind).length;
    const kinds = ["empty", "date", "number", "elapsed", "text"] as const;
    // A count such as 20260317 is a date only if all the others are too.
    if (this.numbers.open && !this.dates.open) return "number";
    if (this.elapsed.open && !this.numbers.open) return "elapsed";
    return kinds.reduce((best, kind) => (count(kind) > count(best) ? kind : best));
  }

  private noteKind(cell: Cell): void {
    this.examples.first ??= cell;
    this.firstKinds.push(kindOfCell(cell.text));
    if (this.firstKinds.length === CELLS_THAT_SET_KIND && this.kind() !== "text") this.labels = null;
  }

  private pushLabel(labels: Map<string, number>, text: string): void {
    if (!labels.has(text)) labels.set(text, labels.size);
    this.labelIndexes.push(labels.get(text) ?? 0);
    if (labels.size > MOST_LABELS) this.labels = null;
  }

  private pushNumber(cell: Cell): void {
    const number = parseNumberCell(cell.text);
    this.unit ||= number?.unit ?? "";
    if (!number || (number.unit !== "" && number.unit !== this.unit)) {
      this.numbers.push(undefined, undefined, cell);
      return;
    }
    if (number.point !== number.comma) this.examples.twoNumbers ??= cell;
    if (number.suffixed) this.examples.suffixed ??= cell;
    if (cell.text.includes("E+")) this.examples.exponent ??= cell;
    this.numbers.push(number.point, number.comma, cell);
  }

  private pushDate(cell: Cell): void {
    const date = parseDateCell(cell.text);
    this.dates.push(date?.dmy, date?.mdy, cell);
    if (!date) return;
    if (date.dmy !== date.mdy) this.examples.twoDates ??= cell;
    this.zoned ??= date.zoned;
    if (this.zoned === !date.zoned) {
      const flags = new NumberList();
      while (flags.length < this.rows) flags.push(Number(this.zoned));
      this.zoned = flags;
    }
    if (this.zoned instanceof NumberList) this.zoned.push(Number(date.zoned));
  }

  private pushElapsed(cell: Cell): void {
    const elapsedMs = parseElapsedCell(cell.text) ?? undefined;
    if (/^\d+:\d\d$/.test(cell.text)) this.examples.twoPartClock ??= cell;
    this.elapsed.push(elapsedMs, elapsedMs, cell);
  }
}

export function kindOfCell(text: string): Column["kind"] {
  if (isGap(text)) return "empty";
  if (parseDateCell(text)) return "date";
  if (parseNumberCell(text)) return "number";
  return parseElapsedCell(text) === null ? "text" : "elapsed";
}
