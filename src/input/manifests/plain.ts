import { isRecord, valueIn } from "../../engine/collections.js";

export function textIn(value: unknown, ...path: string[]): string | undefined {
  const found = valueIn(value, ...path);
  return (typeof found === "string" && found !== "") || typeof found === "number" ? String(found) : undefined;
}

export function listIn(value: unknown, ...path: string[]): unknown[] {
  const found = valueIn(value, ...path);
  return Array.isArray(found) ? found : [];
}

/** A map without the keys that are not wanted. Anything else is left as it is, to be refused where it is checked. */
export function keeping(value: unknown, isWanted: (key: string) => boolean): unknown {
  if (!isRecord(value)) return value;
  const kept = Object.keys(value).filter(isWanted);
  return Object.fromEntries(kept.map((key) => [key, value[key]]));
}

/** A map with the values of some of its keys changed. */
export function changing(value: unknown, changes: Record<string, (part: unknown) => unknown>): unknown {
  if (!isRecord(value)) return value;
  const changed = { ...value };
  for (const [key, change] of Object.entries(changes)) if (value[key] !== undefined) changed[key] = change(value[key]);
  return changed;
}

export function each(change: (item: unknown) => unknown): (list: unknown) => unknown {
  return (list) => (Array.isArray(list) ? list.map(change) : list);
}
