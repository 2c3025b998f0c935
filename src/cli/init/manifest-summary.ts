import { groupedBy } from "../../engine/collections.js";
import type { ManifestObject } from "../../input/manifests/objects.js";
import { UNSIMULATED_KINDS } from "../../input/manifests/unsimulated-kinds.js";
import type { Override, Sources } from "../../input/sources.js";
import type { Scenario } from "../../model/scenario.js";
import { load } from "../../scenario/load.js";
import { remediesFor, resolve } from "../../scenario/resolve.js";
import { withoutPositionsIn } from "../errors.js";
import { printWarnings } from "../streams.js";
import type { PathSpeller } from "./data-files.js";
import { releaseNamespace } from "./namespace.js";
import { standInLines } from "./stand-ins.js";
import { comment, flow } from "../yaml-lines.js";

/** What the manifests hold, and the lines of a scenario that bring it in. */
export interface ManifestSummary {
  scenario: Scenario;
  manifestLines: string[];
  /** An example, where there are no manifests. */
  workloadLines: string[];
  /** The entries of `metrics` that had to be given a target. */
  guessedTargets: ReadonlyMap<string, number>;
}

/** The name of the scenario through which the manifests are read. It is on no disk. */
const PROBE = "<init>";

const EXAMPLE_WORKLOAD = [
  ...comment("EDIT: describe your workload, or let init read it from your manifests: simulate init FOLDER"),
  "workloads:",
  "  - name: web",
  "    requests: { cpu: 1, memory: 1Gi }",
  "    startupTime: 30s # from being placed on a node until it is ready",
  "    hpa: # an autoscaling/v2 spec",
  "      minReplicas: 3",
  "      maxReplicas: 20",
  "      metrics:",
  "        - type: Resource",
  "          resource: { name: cpu, target: { type: Utilization, averageUtilization: 60 } }",
];

function readProbe(lines: readonly string[]): Promise<Sources> {
  return load(PROBE, [], ["duration: 1h", ...lines].join("\n"));
}

/** Guesses each value that manifests cannot hold and that a run cannot do without. `lines` are what gave `sources`. */
async function resolveWithGuesses(
  sources: Sources,
  lines: readonly string[],
  overrides: readonly Override[],
): Promise<Scenario> {
  try {
    return resolve(sources, overrides).scenario;
  } catch (error) {
    const lists = groupedBy(remediesFor(sources, overrides), ({ list }) => list);
    if (lists.size === 0) throw error;
    const guesses = [...lists].map(([list, remedies]) => `${list}: ${flow(remedies.map(({ entry }) => entry))}`);
    return resolve(await readProbe([...lines, ...guesses]), overrides).scenario;
  }
}

export async function summarizeManifests(patterns: readonly string[], spell: PathSpeller): Promise<ManifestSummary> {
  const workloadLines = patterns.length === 0 ? EXAMPLE_WORKLOAD : [];
  try {
    const asGiven = await readProbe([...listingLines(patterns), ...workloadLines]);
    const objects = objectsOf(asGiven);
    const namespace = releaseNamespace(objects);
    const ignored = [...UNSIMULATED_KINDS.keys()].filter((kind) => objects.some((object) => object.kind === kind));
    const standIns = standInLines(objects);
    const isAsGiven = standIns.length === 0 && namespace === undefined;
    const lines = [...listingLines(patterns, namespace), ...standIns];
    const sources = isAsGiven ? asGiven : await readProbe(lines);
    const overrides = [{ path: "ignore", value: flow(ignored) }];
    const scenario = await resolveWithGuesses(sources, lines, overrides);
    return {
      scenario,
      manifestLines: [...listingLines(patterns.map(spell), namespace), ...ignoreLines(ignored), ...standIns],
      workloadLines,
      guessedTargets: new Map(
        scenario.metrics.flatMap((spec) => (spec.kind !== "pods" && spec.target ? [[spec.id, spec.target]] : [])),
      ),
    };
  } catch (error) {
    throw withoutPositionsIn(PROBE, error);
  }
}

function listingLines(patterns: readonly string[], namespace?: string): string[] {
  if (patterns.length === 0) return [];
  const piped = patterns.includes("-") ? comment('"-" is standard input: pipe the manifests in on each run.') : [];
  const placed =
    namespace === undefined ? [] : comment("EDIT: objects that state no namespace are put in that of the others.");
  return [
    ...piped,
    ...placed,
    "manifests:",
    ...patterns.map((file) => `  - ${flow(namespace === undefined ? file : { file, namespace })}`),
  ];
}

function objectsOf({ manifests }: Sources): ManifestObject[] {
  const files = [...manifests.values()].flatMap((reading) => ("value" in reading ? reading.value : []));
  return files.flatMap(({ objects }) => objects);
}

function ignoreLines(kinds: readonly string[]): string[] {
  if (kinds.length === 0) return [];
  const effects = kinds.map((kind) => `a ${kind} ${UNSIMULATED_KINDS.get(kind)}`).join("; ");
  const message = `${effects}. That is not simulated: the scenario runs as if it were not there.`;
  printWarnings([{ position: null, message }]);
  return [...comment(`NOTE: ${message}`), `ignore: ${flow(kinds)}`];
}
