import type { ManifestObject } from "../../input/manifests/objects.js";
import { UNSIMULATED_KINDS } from "../../input/manifests/unsimulated-kinds.js";
import type { Sources } from "../../input/sources.js";
import { InputError } from "../../model/diagnostics.js";
import type { Scenario } from "../../model/scenario.js";
import { load } from "../../scenario/load.js";
import { resolve } from "../../scenario/resolve.js";
import { printWarnings } from "../streams.js";
import { standInLines } from "./stand-ins.js";
import { comment, flow } from "./yaml-lines.js";

/** What the manifests hold, and the lines of a scenario that bring it in. */
export interface ManifestSummary {
  scenario: Scenario;
  manifestLines: string[];
  /** An example, where there are no manifests. */
  workloadLines: string[];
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

export async function summarizeManifests(patterns: readonly string[]): Promise<ManifestSummary> {
  const workloadLines = patterns.length === 0 ? EXAMPLE_WORKLOAD : [];
  const listing = listingLines(patterns);
  try {
    const probe = (...more: string[]): Promise<Sources> =>
      load(PROBE, [], ["duration: 1h", ...listing, ...workloadLines, ...more].join("\n"));
    const asGiven = await probe();
    const objects = objectsOf(asGiven);
    const ignored = [...UNSIMULATED_KINDS.keys()].filter((kind) => objects.some((object) => object.kind === kind));
    const standIns = standInLines(objects);
    const sources = standIns.length === 0 ? asGiven : await probe(...standIns);
    const { scenario } = resolve(sources, [{ path: "ignore", value: flow(ignored) }]);
    return { scenario, manifestLines: [...listing, ...ignoreLines(ignored), ...standIns], workloadLines };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(
      error.diagnostics.map((each) => (each.position?.file === PROBE ? { ...each, position: null } : each)),
    );
  }
}

function listingLines(patterns: readonly string[]): string[] {
  if (patterns.length === 0) return [];
  const piped = patterns.includes("-") ? comment('"-" is standard input: pipe the manifests in on each run.') : [];
  return [...piped, "manifests:", ...patterns.map((pattern) => `  - ${flow(pattern)}`)];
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
