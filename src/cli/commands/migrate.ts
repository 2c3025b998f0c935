import type { Command } from "commander";
import { valueIn } from "../../engine/collections.js";
import { instanceTypeOf } from "../../input/build/machines.js";
import { findEntry } from "../../input/catalogue/table.js";
import { listIn } from "../../input/manifests/plain.js";
import { usageError } from "../../model/diagnostics.js";
import type { NodeGroupSpec } from "../../model/nodes.js";
import type { Scenario } from "../../model/scenario.js";
import { inspect, type Inspection } from "../../scenario/inspect.js";
import { load } from "../../scenario/load.js";
import { resolve } from "../../scenario/resolve.js";
import { withoutPositionsIn } from "../errors.js";
import { protectionNotes, referenceLines, settingNotes } from "../migrate/leftovers.js";
import { type Freedom, groupsOf, nodeLines, poolLines, providerOfGroup, typeLines } from "../migrate/pools.js";
import { helpExample } from "../options.js";
import { print } from "../streams.js";
import { checkWritable, spelledFrom, writeWholeFile } from "../write-file.js";
import { comment, flow, joinSections } from "../yaml-lines.js";

interface MigrateOptions extends Freedom {
  output?: string;
}

/** The catalogue will do unless a group has a price of its own, or a machine that is not in it. */
function fitsCatalogue({ nodeGroups }: Scenario, written: unknown): boolean {
  const isListed = ({ machine }: NodeGroupSpec): boolean =>
    Boolean(findEntry(instanceTypeOf(machine.labels) ?? "")?.pricePerHour);
  const statesMachine = listIn(written, "nodeGroups").some((group) => valueIn(group, "pricePerHour") !== undefined);
  return nodeGroups.every(isListed) && !statesMachine && valueIn(written, "instanceTypes") === undefined;
}

function sectionsFor(base: string, { scenario, resolved }: Inspection, freedom: Freedom): string[][] {
  const written = resolved();
  const usesCatalogue = fitsCatalogue(scenario, written);
  if (!usesCatalogue && (freedom.anyType || freedom.spot)) {
    throw usageError(
      "--any-type and --spot choose from the built-in catalogue. Give each node group an instanceType from it, and no pricePerHour.",
    );
  }
  const groups = groupsOf(scenario, usesCatalogue);
  const kinds = new Set(usesCatalogue ? groups.flatMap((group) => providerOfGroup(group)?.kind ?? []) : []);
  const nodes = groups.flatMap(nodeLines);
  const types = freedom.anyType
    ? "may choose any type for general use"
    : "keeps its group's type (--any-type lifts that)";
  return [
    [
      ...comment(
        `${base} with a Karpenter pool in place of each node group. Each pool ${types}${freedom.spot ? ", and prefers spot" : ""}. Run simulate compare on the two files.`,
      ),
      "version: 1",
      `extends: ${flow([base])}`,
      `name: ${flow(`${scenario.name ?? base} on Karpenter`)}`,
    ],
    [...protectionNotes(scenario), ...settingNotes(scenario)].flatMap((note) => comment(`NOTE: ${note}`)),
    ["nodeGroups: null", "clusterAutoscaler: false"],
    ["nodePools:", ...groups.flatMap((group) => poolLines(group, scenario, freedom, usesCatalogue))],
    usesCatalogue
      ? ["nodeClasses:", ...[...kinds].map((kind) => `  - ${flow({ name: kind.toLowerCase(), kind })}`)]
      : ["instanceTypes:", ...typeLines(groups, scenario)],
    nodes.length > 0 ? ["# The same nodes at the start.", "nodes:", ...nodes] : [],
    referenceLines(written, scenario),
  ];
}

async function migrate(file: string, options: MigrateOptions): Promise<void> {
  const { output: savedAs } = options;
  const inspection = inspect(await load(file, []), []);
  if (savedAs !== undefined) await checkWritable(savedAs);
  if (inspection.scenario.nodeGroups.length === 0) throw usageError(`${file} has no node group to turn into a pool.`);
  const text = joinSections(sectionsFor(spelledFrom(savedAs ?? null, file), inspection, options));
  // What is printed is known to load.
  const name = savedAs ?? "<migrate>";
  try {
    resolve(await load(name, [], text));
  } catch (error) {
    throw withoutPositionsIn(name, error);
  }
  await (savedAs === undefined ? print(text) : writeWholeFile(savedAs, text));
}

export function define(program: Command): void {
  program
    .command("migrate")
    .description("print a scenario that extends FILE, with a Karpenter pool in place of each node group")
    .argument("<FILE>", "a scenario with node groups")
    .option("--any-type", "let each pool choose among the provider's types for general use")
    .option("--spot", "let each pool buy spot")
    .option("-o, --output <FILE>", "save it there, with file names relative to that folder")
    .addHelpText(
      "after",
      helpExample("simulate migrate scenario.yaml > karpenter.yaml", "simulate compare scenario.yaml karpenter.yaml"),
    )
    .action(migrate);
}
