import { formatDuration, parseDuration } from "../model/duration.js";
import { LIMITS } from "../model/limits.js";
import { parseQuantity } from "../model/quantity.js";

const AMOUNT = String.raw`-?(?:\d+(?:\.\d+)?|\.\d+)`;
const AMOUNT_AND_UNIT = new RegExp(`^(${AMOUNT})([a-zA-Z%]*)$`);

/** One way to understand a range: its three parts as whole numbers, so that adding steps is exact. */
interface Reading {
  low: number;
  high: number;
  step: number;
  spell(amount: number): string;
}

export class RangeProblem extends Error {}

function split(text: string): { amount: string; unit: string } | null {
  const [, amount, unit] = AMOUNT_AND_UNIT.exec(text) ?? [];
  return amount === undefined || unit === undefined ? null : { amount, unit };
}

function reading(amounts: readonly (number | null)[], spell: Reading["spell"]): Reading | null {
  const [low, high, step] = amounts;
  if (typeof low !== "number" || typeof high !== "number" || typeof step !== "number") return null;
  return amounts.every(Number.isSafeInteger) ? { low, high, step, spell } : null;
}

/** With one unit throughout, `5m` need not be told as minutes or thousandths. The step is the last digit written. */
function inOneUnit(texts: readonly string[]): Reading | null {
  const parts = texts.map(split).filter((part) => part !== null);
  const units = new Set(
    parts.filter(({ amount, unit }) => unit !== "" || Number(amount) !== 0).map(({ unit }) => unit),
  );
  if (units.has("%") && parts[2]?.unit === "") units.delete("");
  if (parts.length < texts.length || units.size > 1) return null;
  const [unit = ""] = units;
  const scale = 10 ** Math.max(...parts.map(({ amount }) => amount.split(".")[1]?.length ?? 0));
  const [low = null, high = null, step = 1] = parts.map(({ amount }) => Math.round(Number(amount) * scale));
  return reading([low, high, step], (amount) => `${amount / scale}${unit}`);
}

/** Milliseconds; as in a scenario, a bare number is seconds. */
export function durationOf(text: string): number | null {
  return parseDuration(split(text)?.unit === "" ? `${text}s` : text);
}

function asDurations(texts: readonly string[]): Reading | null {
  return reading(texts.map(durationOf), formatDuration);
}

/** Each value is spelled in the largest of the written units that leaves it whole. */
function asQuantities(texts: readonly string[]): Reading | null {
  const sizeOf = (unit: string): number => parseQuantity(`1${unit}`) ?? NaN;
  const units = texts.map((text) => split(text)?.unit ?? "").sort((a, b) => sizeOf(b) - sizeOf(a));
  const finest = units.at(-1) ?? "";
  const amounts = texts.map((text) => Math.round(((parseQuantity(text) ?? NaN) / sizeOf(finest)) * 1000));
  return reading(amounts, (amount) => {
    const amountIn = (unit: string): number => amount / (1000 * (sizeOf(unit) / sizeOf(finest)));
    const unit = units.find((each) => Number.isInteger(amountIn(each))) ?? finest;
    return `${amountIn(unit)}${unit}`;
  });
}

function chooseReading(texts: readonly string[]): Reading {
  const plain = inOneUnit(texts);
  if (plain) return plain;
  const [low = "", high = "", step] = texts;
  const withStep = [low, high, step ?? high];
  const readings = [asDurations(withStep), asQuantities(withStep)].filter((each) => each !== null);
  if (!readings[0]) throw new RangeProblem("its parts must be all numbers, durations, quantities or percentages");
  if (step === undefined) throw new RangeProblem(`its ends differ in unit, so give a step: ${low}..${high}:STEP`);
  const unitOf = (text: string): string | undefined => split(text)?.unit;
  if (unitOf(step) === "" && unitOf(low) !== "" && unitOf(high) !== "") throw new RangeProblem("give its step a unit");
  const sensible = readings.filter((each) => each.step <= each.high - each.low);
  if (sensible.length > 1) throw new RangeProblem('"m" could be minutes or thousandths here. Use one unit throughout');
  return sensible[0] ?? readings[0];
}

/** The values of `low..high[:step]`, both ends included where the steps reach them. */
export function expandRange(text: string): string[] {
  const [, ...parts] = /^([^:]+?)\.\.([^:]+)(?::([^:]+))?$/.exec(text) ?? [];
  const texts = parts.filter((part) => part !== undefined).map((part) => part.trim());
  if (texts.length === 0) throw new RangeProblem("write low..high or low..high:step");
  const { low, high, step, spell } = chooseReading(texts);
  if (step <= 0) throw new RangeProblem("its step must be above 0");
  if (low > high) throw new RangeProblem("write the lower end first");
  const length = Math.floor((high - low) / step) + 1;
  if (length > LIMITS.sweepRuns) {
    throw new RangeProblem(`it has ${length} values, and the limit is ${LIMITS.sweepRuns}. Take a larger step`);
  }
  return Array.from({ length }, (_, index) => spell(low + index * step));
}
