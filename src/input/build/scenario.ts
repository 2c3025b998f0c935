import { basename } from "node:path";
import { formatDuration } from "../../model/duration.js";
import type { Scenario } from "../../model/scenario.js";
import type { Composition } from "../compose.js";
import type { Place } from "../place.js";
import { topLevel, topLevelFields } from "../schema/scenario.js";
import { once } from "../schema/values.js";
import type { Sources } from "../sources.js";
import { idOf } from "../tree/layout.js";
import { itemsAt, listTree, mapTree, type Tree } from "../tree/tree.js";
import type { Context } from "./context.js";
import { buildEvents } from "./events.js";
import { buildExpectations, buildObserved } from "./expectations.js";
import { buildClusterFlags } from "./flags.js";
import { buildFleet, initialNodeNames } from "./fleet.js";
import { warnOfIdleHpas } from "./hpa-warnings.js";
import { buildHpaController } from "./hpa.js";
import { buildJobs } from "./jobs.js";
import { checkJobLimit, checkTickLimit } from "./limits.js";
import { buildMetrics } from "./metrics.js";
import { warnOfBareMachines } from "./machine-warnings.js";
import { buildPodOwners } from "./pod-owners.js";
import { buildRunnerController } from "./runners.js";
import { SeriesBuilder } from "./series.js";
import { buildTimeline } from "./timeline.js";

/** Checks the top level's keys and the kinds of its values. What is inside its lists is parsed entry by entry. */
function checkOutline(root: Place): void {
  if (root.tree?.kind !== "map") return;
  const hollow = (key: string, tree: Tree): Tree => {
    if (tree.kind === "list" && key !== "ignore") return listTree(tree.at, []);
    return key === "series" ? mapTree(tree.at) : tree;
  };
  const entries = new Map([...root.tree.entries].map(([key, tree]) => [key, hollow(key, tree)]));
  root.holding({ ...root.tree, entries }).parse(topLevel());
}

function makeContext({ root, imported }: Composition, sources: Sources): Context {
  const timeline = buildTimeline(root, sources);
  const builder = new SeriesBuilder(root.at("series"), timeline);
  const idsByList = new Map<string, Set<string>>();
  const ids = (listKey: string): Set<string> => {
    const known =
      idsByList.get(listKey) ?? new Set(itemsAt(root.tree, listKey).flatMap((item) => idOf(listKey, item) ?? []));
    idsByList.set(listKey, known);
    return known;
  };
  const rules = root.at("rules").parse(topLevelFields().rules) ?? "v1.34";
  return { root, imported, rules, timeline, ids, series: (input, place) => builder.build(input, place) };
}

type Settings = Pick<
  Scenario,
  "name" | "description" | "durationMs" | "measureFromMs" | "startEpochMs" | "seed" | "rules" | "scheduler"
>;

function buildSettings({ root, rules, timeline: { durationMs, startEpochMs } }: Context, file: string): Settings {
  const fields = topLevelFields();
  const measureFromMs = root.at("measureFrom").parse(fields.measureFrom) ?? 0;
  if (measureFromMs > durationMs) {
    root
      .at("measureFrom")
      .error(`is after the end of the run, ${formatDuration(durationMs)}. Lower it, or raise duration.`);
  }
  return {
    name: root.at("name").parse(fields.name) ?? basename(file),
    description: root.at("description").parse(fields.description) ?? "",
    durationMs,
    measureFromMs,
    startEpochMs,
    seed: root.at("seed").parse(fields.seed) ?? 0,
    rules,
    scheduler: { scoringStrategy: root.at("scheduler").parse(fields.scheduler)?.scoringStrategy ?? "LeastAllocated" },
  };
}

/** Builds all that can be built, so that every error is found. The result is sound only if there was none. */
export function buildScenario(composition: Composition, sources: Sources): Scenario {
  const { root } = composition;
  checkOutline(root);
  const basics = makeContext(composition, sources);
  const hpaController = buildHpaController(root.at("hpaController"));
  const fleet = buildFleet(basics);
  const context = { ...basics, nodeNames: once(() => initialNodeNames(fleet, basics.ids("nodes"))) };
  const { workloads, runners, hpas, pdbs } = buildPodOwners(context, hpaController, fleet);
  const jobs = buildJobs(context, runners);
  const scenario: Scenario = {
    ...buildSettings(context, sources.file),
    ...fleet,
    workloads,
    hpas: hpas.map(({ spec }) => spec),
    pdbs,
    metrics: buildMetrics(context, workloads),
    runners,
    jobs: jobs.map(({ spec }) => spec),
    events: [],
    expectations: [],
    observed: [],
    clusterAutoscaler: buildClusterFlags(root.at("clusterAutoscaler"), context),
    hpaController,
    runnerController: buildRunnerController(root.at("runnerController"), context.rules),
  };
  scenario.events = buildEvents(context, scenario);
  scenario.observed = buildObserved(context, scenario);
  scenario.expectations = buildExpectations(context, scenario);
  warnOfIdleHpas(hpas, workloads, scenario.metrics);
  warnOfBareMachines(scenario, root);
  checkJobLimit(jobs, scenario);
  checkTickLimit(scenario, root);
  return scenario;
}
