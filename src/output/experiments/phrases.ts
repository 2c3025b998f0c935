import { groupedBy } from "../../engine/collections.js";
import type { Change, FigureComparison } from "../../experiments/compare.js";
import type { MachineMove } from "../../experiments/machine-moves.js";
import type { Estimate } from "../../experiments/spread.js";
import type { Override } from "../../input/sources.js";
import { listed } from "../../model/names.js";
import { formatValue, percent, rounded } from "../../model/numbers.js";
import type { Unit } from "../../model/signals.js";
import { partsOf, subjectName, subjectOf } from "../../model/subject.js";

export const ONE_SEED_NOTE = "The scenario has random parts, and this is one seed: add --seeds 5 to see the spread.";

export function seedsNote(seeds: number): string {
  return `Figures are means over ${seeds} seeds, ± one standard deviation.`;
}

/** `summary.` says nothing where every name has it. */
export function figureName(measure: string): string {
  return measure.replace(/^summary\./, "");
}

/** The fewest last keys of each name that tell it from the others: `maxReplicas`, or `web.hpa.maxReplicas`. */
export function shortNames(names: readonly string[]): string[] {
  const tail = (name: string, keys: number): string => name.split(".").slice(-keys).join(".");
  return names.map((name) => {
    const isTelling = (keys: number): boolean =>
      !/^\d+(\.|$)/.test(tail(name, keys)) &&
      names.every((other) => other === name || tail(other, keys) !== tail(name, keys));
    let keys = 1;
    while (tail(name, keys) !== name && !isTelling(keys)) keys++;
    return tail(name, keys);
  });
}

export function describeMeasure(measure: string): string {
  const { scope, id, field } = partsOf(measure);
  return id === "*" ? `${field} over all ${scope}` : figureName(measure);
}

export function formatEstimate(value: Estimate | null | undefined, unit: Unit): string {
  if (!value) return formatValue(null, unit);
  return formatValue(value.mean, unit) + (value.spread ? ` ±${formatValue(value.spread, unit)}` : "");
}

function formatShare(share: number, sign: string): string {
  if (share >= 9) return `×${rounded(1 + share, 0)}`;
  return share < 0.0005 ? "under 0.1%" : sign + percent(share, share < 0.1 ? 1 : 0);
}

/** `-0.42 (-12%)`, and what the seeds say of it. */
export function formatChange({ amount, insideSpread, onEverySeed }: Change, from: number, unit: Unit): string {
  if (amount === 0) return "";
  const sign = amount > 0 ? "+" : "-";
  const relative = from === 0 ? "" : ` (${formatShare(Math.abs(amount / from), sign)})`;
  const doubt = onEverySeed ? ", inside the spread, though on every seed" : ", inside the spread";
  return `${sign}${formatValue(Math.abs(amount), unit)}${relative}${insideSpread ? doubt : ""}`;
}

/** `secondsUnmet 2m → 15m`, from the first variant to the one at `place`. */
function describeMove({ name, unit, values }: FigureComparison, place: number): string {
  return `${partsOf(name).field} ${[values[0], values[place]].map((value) => formatValue(value?.mean ?? 0, unit)).join(" → ")}`;
}

/** For each subject, in the figures' order: `api` and `secondsUnmet 2m → 15m, evictions 0 → 3`. */
export function describeHarms(figures: readonly FigureComparison[], place: number): [name: string, moves: string][] {
  return [...groupedBy(figures, ({ name }) => subjectOf(name))].map(([subject, own]) => {
    const moves = own.map((figure) => describeMove(figure, place));
    return [subjectName(subject), listed(moves, 4)];
  });
}

export function describeMachineMove({ kind, subject, to }: MachineMove): string {
  const name = subjectName(subject);
  if (kind === "spot")
    return `Spot: the cloud may take the nodes of ${name} back at short notice, which happens here only in an event.`;
  return kind === "burstable"
    ? `Burstable: ${name} gets types such as ${to}, which sustain only part of their cpu. Credits are not simulated.`
    : `Another architecture: every image on ${name} must be built for ${to}.`;
}

/** As they are typed in a POSIX shell. */
export function setFlags(overrides: readonly Override[]): string {
  const quoted = (word: string): string =>
    /^[\w./=:,%+@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
  return overrides.map(({ path, value }) => `--set ${quoted(`${path}=${value}`)}`).join(" ");
}
