import { parseDuration } from "../../model/duration.js";
import { naturalOrder } from "../../model/names.js";
import { parseQuantity } from "../../model/quantity.js";

/** The place of each value of one setting: by length of time or by amount if all are such, and else by name. */
export function settingRanks(values: readonly string[]): Map<string, number> {
  const distinct = [...new Set(values)];
  const read = [parseDuration, parseQuantity].find((parse) => distinct.every((value) => parse(value) !== null));
  distinct.sort(read ? (a, b) => (read(a) ?? 0) - (read(b) ?? 0) : naturalOrder);
  return new Map(distinct.map((value, rank) => [value, rank]));
}
