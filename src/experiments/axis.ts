import { parseQuantity } from "../model/quantity.js";
import { usageError } from "../model/diagnostics.js";
import { durationOf, expandRange, RangeProblem } from "./range.js";

/** One `--vary` flag. Each value is YAML text, as `--set` takes it. */
export interface Axis {
  path: string;
  values: readonly string[];
}

/** A quoted string where one can start, or any one character. */
const TOKEN = /(?<=^|[\s,:[{])(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')|./gs;
/** File names hold two dots too, but beside a slash. */
const MEANT_AS_RANGE = /^[^"'[{/\\]*\.\.[^/\\]*$/;

/** Splits at the commas that are outside quotes and brackets. */
function splitList(text: string): string[] {
  const items = [""];
  let depth = 0;
  for (const [token] of text.matchAll(TOKEN)) {
    if (token === "[" || token === "{") depth++;
    if (token === "]" || token === "}") depth--;
    items.push(token === "," && depth === 0 ? "" : `${items.pop()}${token}`);
  }
  return items.map((item) => item.trim());
}

function refuse(flag: string, problem: string): never {
  throw usageError(`--vary ${flag}: ${problem}.`);
}

function parseAxis(flag: string): Axis {
  const equals = flag.indexOf("=");
  if (equals < 1) refuse(flag, "write PATH=VALUES, such as workloads.web.hpa.maxReplicas=10..40:10");
  const values = splitList(flag.slice(equals + 1)).flatMap((item) => {
    if (item === "") refuse(flag, "a value is empty. Write a,b,c or low..high:step");
    try {
      return MEANT_AS_RANGE.test(item) ? expandRange(item) : [item];
    } catch (error) {
      if (error instanceof RangeProblem) refuse(flag, `cannot read the range ${item}: ${error.message}`);
      throw error;
    }
  });
  return { path: flag.slice(0, equals).trim(), values: [...new Set(values)] };
}

export function parseAxes(flags: readonly string[]): Axis[] {
  const paths = new Set<string>();
  return flags.map((flag) => {
    const axis = parseAxis(flag);
    if (paths.has(axis.path)) refuse(flag, "this path is already varied. Put all its values in one flag");
    paths.add(axis.path);
    return axis;
  });
}

/** Its values as amounts that can be ranked; null unless all are quantities, or all are durations. */
export function amountsOf({ values }: Axis): number[] | null {
  const readings = [(text: string) => parseQuantity(text.replace(/%$/, "")), durationOf]
    .map((read) => values.map(read).filter((amount) => amount !== null))
    .filter((amounts) => amounts.length === values.length);
  // `30,1m` can be read both ways, and people list values from low to high.
  const ascends = (amounts: number[]): boolean => amounts.every((amount, at) => amount >= (amounts[at - 1] ?? amount));
  return readings.find(ascends) ?? readings[0] ?? null;
}
