import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";

/** A file named `data` that holds this until the test ends. Anything but text or bytes is written as JSON. */
export function fileWith(content: string | Uint8Array | object) {
  const folder = mkdtempSync(join(tmpdir(), "autoscale-sim-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const raw = typeof content === "string" || content instanceof Uint8Array;
  writeFileSync(join(folder, "data"), raw ? content : JSON.stringify(content, null, 2));
  return join(folder, "data");
}
