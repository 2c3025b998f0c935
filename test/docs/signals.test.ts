import { format } from "prettier";
import { expect, it } from "vitest";
import { ADDED_SIGNALS, SCOPES } from "../../src/scenario/scopes.js";

const DECISION_MODULES = import.meta.glob("../../src/**/model/*decisions.ts", { eager: true });

const INTRODUCTION = `# Signals, summary figures and reason codes

<!-- Generated from the declarations in src/. To refresh it: npx vitest run test/docs/signals --update -->

[Expectations](ci.md#expectations), \`--signals\`, JSON, CSV and sweeps use these names. No release removes or renames one.

An ID is a name, or \`namespace/name\` outside \`default\`. Cpu is in cores, memory is in bytes, a fraction is 1 for 100%, and
money is in the currency of \`pricePerHour\`.`;

const PREFIXES = {
  cluster: "cluster.",
  nodeGroups: "nodeGroups.NAME.",
  nodePools: "nodePools.NAME.",
  nodes: "nodes.NAME.",
  workloads: "workloads.ID.",
  runners: "runners.ID.",
  metrics: "metrics.ID.",
  observed: "observed.SIGNAL.",
};

const code = (text) => `\`${text}\``;

function table(heading, header, rows) {
  const lines = [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  return `### ${heading}\n\n${lines.join("\n")}`;
}

function fieldTable(prefix, fields) {
  const rows = Object.entries(fields).map(([field, { unit, meaning, values }]) => [
    code(field),
    unit,
    values ? `${meaning}: ${values.map(code).join(", ")}` : meaning,
  ]);
  return table(code(prefix), ["Field", "Unit", "Meaning"], rows);
}

const HEADINGS = {
  UNREMOVABLE_REASONS: "Kept by Cluster Autoscaler",
  BLOCKING_REASONS: "Blocking pod",
  CLUSTER_REASONS: "Cluster Autoscaler",
  KEPT_BY_KARPENTER_REASONS: "Kept by Karpenter",
  HPA_REASONS: "HPA",
  KEDA_REASONS: "KEDA",
};

/** Unless it is in `HEADINGS`, `DRAIN_EVENT_REASONS` is headed "Drain event". */
function reasonTable([exportName, reasons]) {
  const words = exportName.replace("_REASONS", "").replaceAll("_", " ");
  const heading = HEADINGS[exportName] ?? words[0] + words.slice(1).toLowerCase();
  const rows = Object.entries(reasons).map(([reason, meaning]) => [code(reason), meaning]);
  return table(heading, ["Reason", "Meaning"], rows);
}

it("keeps docs/signals.md true to the declarations", async () => {
  const reasonTables = Object.values(DECISION_MODULES)
    .flatMap((module) => Object.entries(module))
    .filter(([name]) => name.endsWith("_REASONS"));
  const page = [
    INTRODUCTION,
    "## Signals\n\nA signal is a value over time, read at the end of each instant.",
    ...[...SCOPES].flatMap(([scope, { signals }]) => {
      const added = ADDED_SIGNALS.filter((each) => each.scope === scope).map((each) => each.signals);
      return signals ? fieldTable(PREFIXES[scope], Object.assign({}, signals, ...added)) : [];
    }),
    "## Summary figures\n\nA figure covers the run from `measureFrom` to its end. A ratio or a percentile over nothing is null.",
    ...[...SCOPES].flatMap(([scope, { figures }]) =>
      figures ? fieldTable(scope === "cluster" ? "summary." : `summary.${PREFIXES[scope]}`, figures) : [],
    ),
    "## Reason codes\n\nEach decision has one, in JSON and in snapshots. A node's `unremovable` signal takes the values under “Kept by”, and `blockingReason` those under “Blocking pod”.",
    ...reasonTables.map(reasonTable),
  ].join("\n\n");
  await expect(await format(page, { parser: "markdown" })).toMatchFileSnapshot("../../docs/signals.md");
});
