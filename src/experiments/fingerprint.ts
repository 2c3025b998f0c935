import { createHash } from "node:crypto";

/** A short digest of plain data, the same on every machine. */
export function fingerprint(data: unknown): string {
  const hash = createHash("sha256");
  // A dump's pods share a few templates, each of which is read once.
  const seen = new Map<object, number>();
  const add = (value: unknown): void => {
    if (typeof value !== "object" || value === null) {
      hash.update(`${typeof value === "string" ? JSON.stringify(value) : String(value)},`);
    } else if (seen.has(value)) {
      hash.update(`#${seen.get(value)},`);
    } else if (ArrayBuffer.isView(value)) {
      hash.update(`<${value.byteLength}>`).update(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
    } else {
      seen.set(value, seen.size);
      hash.update("[");
      for (const entry of value instanceof Map || value instanceof Set ? value : Object.entries(value)) {
        for (const part of Array.isArray(entry) ? entry : [entry]) add(part);
      }
      hash.update("]");
    }
  };
  add(data);
  return hash.digest("hex").slice(0, 16);
}
