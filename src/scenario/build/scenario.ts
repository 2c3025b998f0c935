import { basename } from "node:path";
import { ALL_INPUTS } from "../../controllers/inputs.js";
import type { Context, Share } from "../../input/build/context.js";
import { replicasShare } from "../../input/build/pod-owner.js";
import { PriceList } from "../../input/catalogue/prices.js";
import type { Place } from "../../input/place.js";
import { once } from "../../input/schema/values.js";
import type { Sources } from "../../input/sources.js";
import { idOf } from "../../input/tree/layout.js";
import { itemsAt, listTree, mapTree, type Tree } from "../../input/tree/tree.js";
import { formatDuration } from "../../model/duration.js";
import type { Scenario, WorldSpec } from "../../model/scenario.js";
import type { Composition } from "../compose.js";
import { topLevel, topLevelFields } from "../schema/scenario.js";
import { buildEvents } from "./events.js";
import { buildExpectations, buildObserved } from "./expectations.js";
import { buildFleet, initialNodeNames } from "./fleet.js";
import { checkMessageLimit, checkPodLimit, checkTickLimit } from "./limits.js";
import { warnOfBareMachines, warnOfUnequalNodes } from "./machine-warnings.js";
import { buildMetrics } from "./metrics.js";
import { warnOfThrottledReplays } from "./replay-warnings.js";
import { SeriesBuilder } from "./series.js";
import { buildTimeline } from "./timeline.js";
import { buildWorkloads } from "./workloads.js";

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
  const prices = new PriceList(root.at("prices"));
  return { root, imported, rules, timeline, prices, ids, series: (input, place) => builder.build(input, place) };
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
  const { pooled, ...fleet } = buildFleet(basics);
  const withNodes = { ...basics, nodeNames: once(() => initialNodeNames(fleet, basics.ids("nodes"))) };
  const { workloads, pdbs } = buildWorkloads(withNodes);
  const specs = workloads.map(({ spec }) => spec);
  const world: WorldSpec = {
    ...buildSettings(basics, sources.file),
    ...fleet,
    machinePools: [],
    currency: null,
    workloads: specs,
    pdbs,
    admission: basics.imported.admission,
    storage: basics.imported.storage,
    metrics: buildMetrics(basics, specs),
    events: [],
    expectations: [],
    observed: [],
  };

  const shares = new Map(
    workloads.map(({ spec, place }) => [`workloads.${spec.id}`, replicasShare(spec.replicas, place)]),
  );
  const wantsPods = (subject: string, share: Share): void => {
    if (share.amount > (shares.get(subject)?.amount ?? 0)) shares.set(subject, share);
  };
  const context = { ...withNodes, world, earlier: world, workloads, wantsPods };
  for (const input of ALL_INPUTS) Object.assign(world, input.build(context));
  const scenario = world as Scenario;
  scenario.nodes = [
    ...fleet.nodes,
    ...pooled.flatMap((entry) => ALL_INPUTS.flatMap((input) => input.poolNode?.(entry, scenario, context) ?? [])),
  ];
  scenario.machinePools = [
    ...fleet.nodeGroups.map(({ name, pricePerHour }) => ({
      name,
      subject: `nodeGroups.${name}`,
      hasPrices: pricePerHour !== null,
    })),
    ...ALL_INPUTS.flatMap((input) => input.machinePools?.(scenario) ?? []),
  ];
  scenario.currency = basics.prices.currency;
  scenario.events = buildEvents(context, scenario);
  scenario.observed = buildObserved(context, scenario);
  scenario.expectations = buildExpectations(context, scenario);

  for (const input of ALL_INPUTS) input.check?.(scenario, context);
  warnOfBareMachines(scenario, root);
  warnOfUnequalNodes(scenario, root);
  if (root.diagnostics.errors.length === 0) warnOfThrottledReplays(scenario, root);
  checkPodLimit(shares.values(), scenario, root);
  checkTickLimit(scenario, root);
  checkMessageLimit(scenario, root);
  return scenario;
}
