import { writeFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readDocuments } from "../../../src/input/data/documents.js";
import { readJobFile } from "../../../src/input/data/job-file.js";
import { selectSamples } from "../../../src/input/data/samples.js";
import { readSeriesFile } from "../../../src/input/data/series-file.js";
import { InputError } from "../../../src/model/diagnostics.js";
import { fileWith } from "./file-with.js";

const INSERTS = [
  ..."\"'[]{},;:\n\r\t -.#&*0Z",
  "",
  "null",
  "1e999",
  "1e30",
  "__proto__",
  "---\n",
  "{{",
  "9".repeat(400),
];
const edits = fc.array(fc.tuple(fc.nat(), fc.nat(6), fc.constantFrom(...INSERTS)), { minLength: 1, maxLength: 4 });

async function checkSeries(file: string) {
  const { timesMs, values } = selectSamples(await readSeriesFile(file), { gaps: "zero", timezone: "Europe/Berlin" });
  expect(values).toHaveLength(timesMs.length);
  expect(values.length > 0 && values.every(Number.isFinite)).toBe(true);
  expect(timesMs.every((timeMs, at) => Number.isSafeInteger(timeMs) && !(timeMs <= timesMs[at - 1]!))).toBe(true);
}

async function checkJobs(file: string) {
  const { arrivalsMs, durationsMs } = await readJobFile(file);
  expect(arrivalsMs.every((timeMs, at) => Number.isSafeInteger(timeMs) && !(timeMs < arrivalsMs[at - 1]!))).toBe(true);
  expect(durationsMs.every((durationMs) => Number.isSafeInteger(durationMs) && durationMs >= 0)).toBe(true);
}

async function checkManifests(file: string) {
  for await (const { line } of readDocuments(file)) expect(line).toBeGreaterThan(0);
}

const JOB = { id: 1, created_at: "2026-03-17T10:00:00Z", completed_at: "2026-03-17T10:05:00Z", labels: ["ci"] };

test.each([
  ["time;cores\n17/03/2026 10:00;1,5\n17/03/2026 10:05;2\n", checkSeries],
  ["t,v\n0,1\n60,2\n", checkSeries],
  ['{"data":{"result":[{"metric":{"a":"b"},"values":[[1773741600,"1"],[1773741660,"2"]]}]}}', checkSeries],
  [JSON.stringify({ jobs: [JOB, { ...JOB, id: 2 }] }), checkJobs],
  ["started_at,completed_at\n0,60\n30,90\n", checkJobs],
  ["kind: List\nitems:\n- &a {kind: Pod}\n- <<: *a\n  spec: [1]\n---\nkind: Node\n", checkManifests],
  ['{"items":[{"kind":"Pod","spec":[1]},{}],"kind":"PodList"}', checkManifests],
])("a damaged file gives sound data or an InputError (%#)", async (text, check) => {
  const file = fileWith(text);
  const property = fc.asyncProperty(edits, async (changes) => {
    const edit = (old: string, [at, cut, insert]: [number, number, string]) =>
      old.slice(0, at % text.length) + insert + old.slice((at % text.length) + cut);
    writeFileSync(file, changes.reduce(edit, text));
    await check(file).catch((error) => {
      if (!(error instanceof InputError)) throw new Error(`${error} for ${changes.reduce(edit, text)}`);
    });
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});
