import { format } from "prettier";
import { expect, it } from "vitest";
import { ADDED_SIGNALS, SCOPES } from "../../src/scenario/scopes.js";

const DECISION_MODULES = import.meta.glob("../../src/**/model/*decisions.ts", { eager: true });

const INTRODUCTION = `# Signals, summary figures and reason codes

<!-- Generated from the declarations in src/. To refresh it: npx vitest run test/docs --update -->

These names are what [expectations](ci.md#expectations), \`--signals\`, JSON, CSV and sweeps refer to. Later releases may
add names, and never remove or rename one.

A workload's or a pool's ID is its name, or \`namespace/name\` outside \`default\`. In JSON, CSV and expectations, cpu is in
cores, memory is in bytes, a fraction is 1 for 100%, and money is in the currency of \`pricePerHour\`.`;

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

/** `SCALE_UP_REASONS` is headed "Scale up". */
function reasonTable([exportName, reasons]) {
  const words = exportName.replace("_REASONS", "").replaceAll("_", " ");
  const heading = words === "HPA" ? words : words[0] + words.slice(1).toLowerCase();
  const rows = Object.entries(reasons).map(([reason, meaning]) => [code(reason), meaning]);
  return table(heading, ["Reason", "Meaning"], rows);
}

it("keeps docs/signals.md true to the declarations", async () => {
  const reasonTables = Object.values(DECISION_MODULES)
    .flatMap((module) => Object.entries(module))
    .filter(([name]) => name.endsWith("_REASONS"));
  const page = [
    INTRODUCTION,
    "## Signals\n\nA signal is a value over time. Its value at an instant is what it holds once everything in that instant has happened.",
    ...[...SCOPES].flatMap(([scope, { signals }]) => {
      const added = ADDED_SIGNALS.filter((each) => each.scope === scope).map((each) => each.signals);
      return signals ? fieldTable(PREFIXES[scope], Object.assign({}, signals, ...added)) : [];
    }),
    "## Summary figures\n\nA figure covers the run from `measureFrom` to its end. A ratio or a percentile over nothing is null.",
    ...[...SCOPES].flatMap(([scope, { figures }]) =>
      figures ? fieldTable(scope === "cluster" ? "summary." : `summary.${PREFIXES[scope]}`, figures) : [],
    ),
    "## Reason codes\n\nEach decision has one, in JSON and in snapshots. The wording of its message may change between releases; the code does not. The first two tables are also the values of a node's `unremovable` and `blockingReason` signals.",
    ...reasonTables.map(reasonTable),
  ].join("\n\n");
  await expect(await format(page, { parser: "markdown" })).toMatchFileSnapshot("../../docs/signals.md");
});
