import { markdownText, terminalText } from "./escape.js";
import { drawTable, hanging, wrap } from "./terminal/columns.js";
import type { TerminalStyle } from "./terminal/style.js";

export type Cell = string | { text: string; tone: "green" | "red" | "dim" | "bold" };

/** Plain text throughout: it is escaped when it is rendered. */
export type Block =
  | { kind: "title" | "paragraph"; text: string }
  /** Never wrapped, so that it can be copied. */
  | { kind: "code"; lines: readonly string[] }
  /** Each item has labelled lines under it. */
  | { kind: "list"; items: readonly { text: string; details: readonly (readonly [string, Cell])[] }[] }
  /** Columns outside `numeric`, which is first and last, are aligned left. */
  | { kind: "table"; head: readonly string[]; rows: readonly (readonly Cell[])[]; numeric: [number, number] | null };

export function paragraph(...sentences: (string | false)[]): Block[] {
  const text = sentences.filter(Boolean).join(" ");
  return text === "" ? [] : [{ kind: "paragraph", text }];
}

function textOf(cell: Cell): string {
  return typeof cell === "string" ? cell : cell.text;
}

function isWithin(span: [number, number] | null, column: number): boolean {
  return span !== null && column >= span[0] && column <= span[1];
}

function terminalBlock(block: Block, { paint, columns }: TerminalStyle): string[] {
  const show = (cell: Cell): string =>
    typeof cell === "string" ? terminalText(cell) : paint[cell.tone](terminalText(cell.text));
  switch (block.kind) {
    case "title":
      return wrap(terminalText(block.text), columns).map((line) => paint.bold(line));
    case "paragraph":
      return wrap(terminalText(block.text), columns);
    case "code":
      return block.lines.map((line) => `  ${terminalText(line)}`);
    case "list":
      return block.items.flatMap(({ text, details }) => [
        ...wrap(terminalText(text), columns),
        ...details.flatMap(([label, cell]) => hanging(`  ${terminalText(label)}  `, show(cell), columns)),
      ]);
    case "table": {
      const head = block.head.map((text): Cell => ({ text, tone: "dim" }));
      return drawTable(
        [head, ...block.rows].map((row) => row.map(show)),
        (column) => isWithin(block.numeric, column),
      );
    }
  }
}

function markdownCell(cell: Cell): string {
  const text = markdownText(textOf(cell));
  return typeof cell !== "string" && cell.tone === "bold" ? `**${text}**` : text;
}

function markdownBlock(block: Block): string[] {
  switch (block.kind) {
    case "title":
      return [`### ${markdownText(block.text)}`];
    case "paragraph":
      return [markdownText(block.text)];
    case "code":
      // Indented rather than fenced: no text can close it.
      return block.lines.map((line) => `    ${terminalText(line)}`);
    case "list":
      return block.items.flatMap(({ text, details }) => [
        `- ${markdownText(text)}`,
        ...details.map(([label, cell]) => `  - ${markdownText(label)}: ${markdownText(textOf(cell))}`),
      ]);
    case "table": {
      const line = (cells: readonly string[]): string => `| ${cells.join(" | ")} |`;
      const show = (row: readonly Cell[]): string => line(row.map(markdownCell));
      const rule = line(block.head.map((_, column) => (isWithin(block.numeric, column) ? "--:" : "---")));
      return [show(block.head), rule, ...block.rows.map(show)];
    }
  }
}

/** With no style, as GitHub's Markdown. */
export function renderDocument(blocks: readonly Block[], style: TerminalStyle | null): string[] {
  return blocks.flatMap((block, place) => [
    ...(place > 0 ? [""] : []),
    ...(style ? terminalBlock(block, style) : markdownBlock(block)),
  ]);
}
