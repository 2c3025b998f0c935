import type { FigureComparison } from "../../experiments/compare.js";
import type { Block, Cell } from "../document.js";
import { figureName, formatChange, formatEstimate } from "./phrases.js";

function changeCells({ values: [from], changes, unit }: FigureComparison): Cell[] {
  return changes.map((change) => {
    const text = change && from ? formatChange(change, from.mean, unit) : "";
    return change?.insideSpread ? { text, tone: "dim" } : text;
  });
}

/** A row for each figure: its value under each label, then each change from the first. */
export function figureTable(figures: readonly FigureComparison[], labels: readonly string[]): Block {
  const [first, ...others] = labels;
  return {
    kind: "table",
    head: ["figure", ...labels, ...others.map((label) => (others.length > 1 ? `${first} → ${label}` : "difference"))],
    rows: figures.map((figure) => [
      figureName(figure.name),
      ...figure.values.map((value) => formatEstimate(value, figure.unit)),
      ...changeCells(figure),
    ]),
    numeric: [1, labels.length],
  };
}
