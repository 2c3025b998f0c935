import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { signalFinder } from "../../src/scenario/scopes.js";
import { play } from "../support/play.js";

const RECORDINGS = join(import.meta.dirname, "recordings");
const SUFFIX = ".observed.json";
const COUNTS = {
  hpa: 142,
  "scale-up": 71,
  "scale-down": 76,
  registry: 38,
  "cluster-1.34": 118,
  workloads: 66,
  keda: 96,
  karpenter: 193,
};
const CATALOGUES = Object.fromEntries(
  readdirSync(join(RECORDINGS, "karpenter/types")).map((name) => [
    `types/${name}`,
    readFileSync(join(RECORDINGS, "karpenter/types", name)),
  ]),
);

/** The recorder printed utilization to six places. */
const TOLERANCE = 1e-6;

function agrees(actual, recorded) {
  if (recorded?.oneOf) return recorded.oneOf.some((choice) => agrees(actual, choice));
  if (typeof actual === "number" && typeof recorded === "number") return Math.abs(actual - recorded) <= TOLERANCE;
  return actual === recorded;
}

/** Every instant of a recorded span at which the run has another value. */
function disagreements(run, observed) {
  return Object.entries(observed).flatMap(([signal, spans]) =>
    spans.flatMap(([from, to, recorded]) =>
      [[from, run.at(from, signal)], ...run.changes(signal).filter(([at]) => at > from && at <= to)]
        .filter(([, actual]) => !agrees(actual, recorded))
        .map(([at, actual]) => ({ at, signal, actual, recorded })),
    ),
  );
}

describe.each(Object.entries(COUNTS))("recordings of %s", (folder, count) => {
  const names = readdirSync(join(RECORDINGS, folder))
    .filter((file) => file.endsWith(SUFFIX))
    .map((file) => file.slice(0, -SUFFIX.length));

  test("are all here", () => expect(names).toHaveLength(count));

  test.each(names)("%s", async (name) => {
    const read = (suffix) => readFileSync(join(RECORDINGS, folder, name + suffix), "utf8");
    const { observed } = JSON.parse(read(SUFFIX));
    expect(Object.values(observed).flat()).not.toHaveLength(0);
    const run = await play(read(".yaml"), { files: folder === "karpenter" ? CATALOGUES : {} });
    // What is not declared cannot be named in `expect` or `--signals`.
    const isDeclared = signalFinder(run.scenario);
    expect([...run.signals.keys()].filter((signal) => !isDeclared(signal))).toEqual([]);
    const found = disagreements(run, observed);
    expect(found.sort((a, b) => a.at - b.at).slice(0, 3)).toEqual([]);
  });
});
