import * as z from "zod";
import { isRecord } from "../../engine/collections.js";
import { displayName, readChunks } from "../../input/data/chunks.js";
import { InputError, type Diagnostic } from "../../model/diagnostics.js";
import type { Summary } from "../../model/run.js";
import { SWEEP_FORMAT_VERSION, type Shard, type SweepPlan, type SweepRun } from "./plan.js";

/** The JSON of one shard, read back. */
export interface StoredSweep {
  file: string;
  sweep: SweepPlan;
  shard: Shard;
  runs: readonly SweepRun[];
  interrupted: boolean;
}

/** A little under the longest string that Node can hold. */
const MOST_BYTES = 500 * 2 ** 20;
const MAKE_AGAIN = "Make it again with simulate sweep --shard I/N --format json.";

/** Figures are read by name, and one that is missing counts as null, so a summary of any release will do. */
function isSummary(value: unknown): boolean {
  const byId = (scope: unknown): boolean => isRecord(scope) && Object.values(scope).every(isRecord);
  return (
    isRecord(value) &&
    [value.nodeGroups, value.workloads, value.runners, ...Object.values(value).filter(isRecord)].every(byId)
  );
}

function storedSchema(): z.ZodType<Omit<StoredSweep, "file">> {
  return z.object({
    sweep: z.object({
      name: z.string(),
      release: z.string(),
      digest: z.string(),
      set: z.array(z.object({ path: z.string(), value: z.string() })).default([]),
      vary: z.array(z.object({ path: z.string(), values: z.array(z.string()).min(1) })),
      seeds: z.int().min(1),
      dependsOnSeed: z.boolean(),
      hasExpectations: z.boolean(),
      columns: z.array(z.string()).min(2),
    }),
    shard: z.object({ index: z.int().min(0), count: z.int().min(1) }).refine(({ index, count }) => index < count),
    runs: z.array(
      z.object({
        values: z.custom<Record<string, unknown>>(isRecord),
        seed: z.number().nullable(),
        passed: z.boolean(),
        summary: z.custom<Summary>(isSummary).nullable(),
        failed: z.array(z.string()),
        error: z.string().nullable(),
      }),
    ),
    interrupted: z.boolean(),
  });
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function parseStoredSweep(text: string, file: string): StoredSweep {
  const refusal = (message: string): InputError => new InputError([{ position: { file }, message }]);
  const data = parseJson(text);
  if (text.trim() === "") throw refusal(`this file is empty, so its shard did not run. ${MAKE_AGAIN}`);
  if (data === undefined) {
    throw refusal(`this is not JSON: it may be cut off, a table, or mixed with standard error. ${MAKE_AGAIN}`);
  }
  if (isRecord(data) && typeof data.version === "number" && data.version > SWEEP_FORMAT_VERSION) {
    const versions = `version ${data.version}, and this release reads up to ${SWEEP_FORMAT_VERSION}`;
    throw refusal(`this result has format ${versions}. Upgrade autoscale-sim.`);
  }
  if (!isRecord(data) || data.version !== SWEEP_FORMAT_VERSION || !("sweep" in data)) {
    throw refusal(`this is not the result of a sweep. ${MAKE_AGAIN}`);
  }
  const parsed = storedSchema().safeParse(data);
  if (!parsed.success)
    throw refusal(`this result is damaged at ${parsed.error.issues[0]?.path.join(".")}. ${MAKE_AGAIN}`);
  return { file, ...parsed.data };
}

/** Throws one error for all the files that cannot be read. */
export async function readStoredSweeps(files: readonly string[]): Promise<StoredSweep[]> {
  const sweeps: StoredSweep[] = [];
  const problems: Diagnostic[] = [];
  for (const file of files) {
    try {
      let text = "";
      for await (const chunk of readChunks(file, MOST_BYTES)) text += chunk;
      sweeps.push(parseStoredSweep(text, displayName(file)));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      problems.push(...error.diagnostics);
    }
  }
  if (problems.length > 0) throw new InputError(problems);
  return sweeps;
}
