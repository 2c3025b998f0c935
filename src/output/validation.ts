import { Document, isScalar, visit } from "yaml";
import { ALL_INPUTS } from "../controllers/inputs.js";
import { addTo, valueIn } from "../engine/collections.js";
import { formatDiagnostic } from "../model/diagnostics.js";
import { formatDuration } from "../model/duration.js";
import { listed } from "../model/names.js";
import { counted } from "../model/numbers.js";
import { hasUnlimitedCapacity, type Scenario } from "../model/scenario.js";
import type { Default } from "../scenario/defaults.js";
import type { Inspection } from "../scenario/inspect.js";
import { terminalLines, terminalText } from "./escape.js";
import { hanging } from "./terminal/columns.js";

function describeContents(scenario: Scenario): string {
  const { nodeGroups, nodes, workloads, pdbs, metrics, events, expectations } = scenario;
  const parts: [number, string][] = [
    [nodeGroups.length, "node group"],
    [nodeGroups.reduce((sum, { size }) => sum + size, nodes.filter(({ group }) => group === null).length), "node"],
    [workloads.length, "workload"],
    ...ALL_INPUTS.flatMap((input) => input.contents?.(scenario) ?? []),
    [pdbs.length, "PDB"],
    [metrics.length, "metric"],

    [events.length, "event"],
    [expectations.length, "expectation"],
  ];
  const contents = parts.flatMap(([count, noun]) => (count > 0 ? counted(count, noun) : []));
  const capacity = hasUnlimitedCapacity(scenario) ? "; no nodes, so capacity is unlimited" : "";
  return `${formatDuration(scenario.durationMs)} with ${contents.join(", ") || "nothing in it"}${capacity}`;
}

function describeCounts(counts: ReadonlyMap<string, number>): string {
  return [...counts].map(([kind, count]) => `${count} ${kind}`).join(", ");
}

/** An entry of a default list: a pool's budget, or an HPA's metric. */
function spellEntry(metric: unknown): string {
  if (valueIn(metric, "nodes") !== undefined) return `${valueIn(metric, "nodes")} of the nodes`;
  return `${valueIn(metric, "resource", "name")} at ${valueIn(metric, "resource", "target", "averageUtilization")}%`;
}

/** Settings of the whole run on one line, and then a line for each default that entries share. */
function describeDefaults(defaults: readonly Default[]): string[] {
  const settings: string[] = [];
  const sections = new Map<string, string[]>();
  const shared = new Map<string, string[]>();
  for (const { keys, owner, value } of defaults) {
    const [first, , ...field] = keys;
    const spelt = Array.isArray(value) ? value.map(spellEntry).join(", ") : String(value);
    if (owner !== null) addTo(shared, `${first}.*.${field.join(".")} ${spelt}`, owner);
    else if (keys.length === 1) settings.push(`${first} ${spelt}`);
    else addTo(sections, String(first), spelt);
  }
  const controllers = [...sections].map(([section, values]) => `${counted(values.length, "setting")} of ${section}`);
  return [
    settings.join(", "),
    controllers.join(", "),
    ...[...shared].map(([setting, owners]) => `${setting}: ${listed(owners)}`),
  ];
}

/** What a valid scenario was made from, and what of it is left out. */
export function validationLines(
  file: string,
  { scenario, files, inventory, defaults, warnings }: Inspection,
  columns: number,
): string[] {
  const rows: [string, string[]][] = [
    ["runs", [describeContents(scenario)]],
    ["read", [listed(files, 12), describeCounts(inventory.read)]],
    ["defaulted", describeDefaults(defaults)],
    ["skipped", [describeCounts(inventory.skipped)]],
    ["not simulated", [describeCounts(inventory.ignored)]],
  ];
  const lines = rows.flatMap(([label, texts]) =>
    texts
      .filter(Boolean)
      .flatMap((text, index) => hanging(`  ${(index === 0 ? label : "").padEnd(15)}`, terminalText(text), columns)),
  );
  return [
    `${terminalText(file)}: valid${warnings.length > 0 ? `, with ${counted(warnings.length, "warning")}` : ""}`,
    ...lines,
  ];
}

export function validationJson({ files, inventory, defaults, warnings }: Inspection): object {
  return {
    warnings: warnings.map(formatDiagnostic),
    files,
    read: Object.fromEntries(inventory.read),
    skipped: Object.fromEntries(inventory.skipped),
    notSimulated: Object.fromEntries(inventory.ignored),
    defaulted: Object.fromEntries(
      defaults.map(({ keys, owner, value }) => [(owner === null ? keys : keys.with(1, owner)).join("."), value]),
    ),
  };
}

const MOST_ON_ONE_LINE = 4;

/** YAML as people write it: short maps and lists of plain values on one line. */
export function scenarioYaml(resolved: unknown): string {
  const document = new Document(resolved, { aliasDuplicateObjects: false });
  visit(document, {
    Scalar(_, scalar) {
      // Only between double quotes does YAML read an escape back as the character.
      if (typeof scalar.value === "string" && terminalLines(scalar.value) !== scalar.value)
        scalar.type = "QUOTE_DOUBLE";
    },
    Map(_, map) {
      map.flow = map.items.length <= MOST_ON_ONE_LINE && map.items.every((pair) => isScalar(pair.value));
    },
    Seq(_, list) {
      list.flow = list.items.length <= MOST_ON_ONE_LINE && list.items.every(isScalar);
    },
  });
  return terminalLines(document.toString({ lineWidth: 0, doubleQuotedAsJSON: true }));
}
