import type { Diagnostic } from "../../../model/diagnostics.js";
import { errorAt, quote } from "../file-error.js";
import type { Cell, Column, Reading } from "./column.js";
import { parseNumberCell } from "./number-cells.js";

/** How to read what a file leaves open. */
export interface CellOptions {
  /** For dates that state no zone: an IANA name or an offset. UTC by default. */
  timezone?: string;
  dateOrder?: "dmy" | "mdy";
  /** The decimal separator, where the cells do not settle it. */
  decimal?: "." | ",";
}

/** Columns, and all that is needed to read them. */
export interface Sheet {
  file: string;
  /** Null for JSON. */
  delimiter: string | null;
  columns: readonly Column[];
  options: CellOptions;
  warnings: Diagnostic[];
}

export function cellError(sheet: Sheet, column: Column, cell: Cell, complaint: string): Error {
  const message = `${quote(cell.text)} in ${quote(column.name)} ${complaint}`;
  return errorAt({ file: sheet.file, line: cell.line }, message);
}

export function warnOfCell(sheet: Sheet, column: Column, cell: Cell, remark: string): void {
  const message = `${quote(cell.text)} in ${quote(column.name)} ${remark}`;
  sheet.warnings.push({ position: { file: sheet.file, line: cell.line }, message });
}

/** Of two failed readings, the one that got further is the one that was meant. */
export function likelier(first: Reading, second: Reading): Reading {
  if ("values" in first) return first;
  return "values" in second || second.misfit.line > first.misfit.line ? second : first;
}

/** A column's numbers, with NaN for gaps. */
export function numbersOf(sheet: Sheet, column: Column): Float64Array {
  const separator = sheet.options.decimal ?? decimalSeparator(sheet, column);
  const reading = separator === "." ? column.point : column.comma;
  if ("values" in reading) return reading.values;
  throw cellError(sheet, column, reading.misfit, whyNoNumber(column, reading.misfit, separator));
}

function whyNoNumber(column: Column, cell: Cell, separator: string): string {
  const unit = parseNumberCell(cell.text)?.unit;
  if (unit === undefined) return "is not a number. Correct it, or leave the cell empty for a gap.";
  if (unit !== "" && unit !== column.unit) {
    return `is not in ${quote(column.unit)}, as the rows above are. Export the values without formatting.`;
  }
  return `is not a number with "${separator}" as its decimal separator. Write all numbers one way.`;
}

function decimalSeparator(sheet: Sheet, column: Column): "." | "," {
  const doubtful = column.examples.twoNumbers;
  if (!doubtful || "misfit" in column.point || "misfit" in column.comma) {
    return likelier(column.point, column.comma) === column.point ? "." : ",";
  }
  const written = doubtful.text.includes(",") ? "," : ".";
  if (written === "." && sheet.delimiter !== ";") return ".";
  const settled = sheet.columns.find((other) => "values" in other.point !== "values" in other.comma);
  if (settled) return "values" in settled.point ? "." : ",";
  if (sheet.delimiter !== ";" && sheet.delimiter !== ",") {
    const complaint = 'may have a decimal comma or a thousands separator. Set decimal: "," or decimal: "." to say.';
    throw cellError(sheet, column, doubtful, complaint);
  }
  const separator = sheet.delimiter === ";" ? written : ".";
  const number = parseNumberCell(doubtful.text);
  const [taken, other] = separator === "." ? [number?.point, number?.comma] : [number?.comma, number?.point];
  const fix = `Set decimal: "${separator === "." ? "," : "."}" if it means ${other}, or decimal: "${separator}" to confirm.`;
  warnOfCell(sheet, column, doubtful, `is read as ${taken}. ${fix}`);
  return separator;
}
