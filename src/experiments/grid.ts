import { parseDocument } from "yaml";
import type { Axis } from "./axis.js";

/** For each axis, the place of one of its values. */
export type Point = readonly number[];

/** Every combination of the axes' values, numbered from 0 with the last axis moving fastest. */
export class Grid {
  readonly size: number;
  readonly lengths: readonly number[];

  constructor(readonly axes: readonly Axis[]) {
    this.lengths = axes.map(({ values }) => values.length);
    this.size = this.lengths.reduce((product, length) => product * length, 1);
  }

  pointAt(combination: number): Point {
    let stride = this.size;
    return this.lengths.map((length) => Math.floor(combination / (stride /= length)) % length);
  }

  combinationAt(point: Point): number {
    return this.lengths.reduce((combination, length, axis) => combination * length + (point[axis] ?? 0), 0);
  }

  overridesAt(combination: number): { path: string; value: string }[] {
    const point = this.pointAt(combination);
    return this.axes.map(({ path, values }, axis) => ({ path, value: values[point[axis] ?? 0] ?? "" }));
  }

  textsAt(combination: number): string[] {
    return this.overridesAt(combination).map(({ value }) => value);
  }

  /** By path, as data: a number is a number. */
  valuesAt(combination: number): Record<string, unknown> {
    return Object.fromEntries(this.overridesAt(combination).map(({ path, value }) => [path, dataOf(value)]));
  }
}

/** Text that is no YAML stays text: the run that was given it says what is wrong. */
function dataOf(text: string): unknown {
  const document = parseDocument(text, { logLevel: "silent" });
  try {
    return document.errors.length > 0 ? text : JSON.parse(JSON.stringify(document.toJS()));
  } catch {
    return text;
  }
}
