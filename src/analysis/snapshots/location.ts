import { join, parse } from "node:path";

export const SNAPSHOT_FOLDER = "__snapshots__";
export const SNAPSHOT_EXTENSION = ".snap";

export function snapshotFileOf(scenarioFile: string): string {
  const { dir, name } = parse(scenarioFile);
  return join(dir, SNAPSHOT_FOLDER, name + SNAPSHOT_EXTENSION);
}
