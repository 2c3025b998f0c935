import stringWidth from "string-width";

const NARROW_ONLY = /^[ -\u02ff\u2010-\u22ff\u2500-\u259f]*$/;
const GAP = "  ";

/** The cells that text takes on screen. */
export function widthOf(text: string): number {
  return NARROW_ONLY.test(text) ? text.length : stringWidth(text);
}

export function alignLeft(text: string, width: number): string {
  return text + " ".repeat(Math.max(0, width - widthOf(text)));
}

export function alignRight(text: string, width: number): string {
  return " ".repeat(Math.max(0, width - widthOf(text))) + text;
}

export function widest(texts: readonly string[]): number {
  return texts.reduce((most, text) => Math.max(most, widthOf(text)), 0);
}

/** A line for each row, in columns without borders. Cells are already escaped, and may be coloured. */
export function drawTable(rows: readonly (readonly string[])[], isRightAligned: (column: number) => boolean): string[] {
  // An empty column still takes one cell.
  const widths = (rows[0] ?? []).map((_, column) => Math.max(1, widest(rows.map((row) => row[column] ?? ""))));
  const align = (cell: string, column: number): string =>
    (isRightAligned(column) ? alignRight : alignLeft)(cell, widths[column] ?? 0);
  return rows.map((row) => row.map(align).join(GAP).trimEnd());
}

/** Spaces, but not one before `::`, which at the start of a line would be a command in a CI log. */
const WORD_BREAK = / (?!::)/;
const CLAUSE_BREAK = /(?<=[:;,.]) (?!::)| (?=\()/;

function fill(pieces: readonly string[], width: number): string[] {
  const lines: string[] = [];
  let line: string | null = null;
  for (const piece of pieces) {
    if (line !== null && widthOf(line) + 1 + widthOf(piece) <= width) line += ` ${piece}`;
    else {
      if (line !== null) lines.push(line);
      line = piece;
    }
  }
  return [...lines, line ?? ""];
}

/** Breaks between clauses where that costs no extra line, else between words. A long word stays whole, to be copied. */
export function wrap(text: string, width: number): string[] {
  if (width === Infinity || widthOf(text) <= width) return [text];
  const byWord = fill(text.split(WORD_BREAK), width);
  const clauses = text
    .split(CLAUSE_BREAK)
    .flatMap((clause) => (widthOf(clause) > width ? clause.split(WORD_BREAK) : clause));
  const byClause = fill(clauses, width);
  return byClause.length <= byWord.length ? byClause : byWord;
}

/** `text` after `lead`, with its later lines indented to match. */
export function hanging(lead: string, text: string, columns: number): string[] {
  const indent = widthOf(lead);
  return wrap(text, columns - indent).map((line, index) => (index === 0 ? lead : " ".repeat(indent)) + line);
}
