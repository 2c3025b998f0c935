import type { Command } from "commander";
import { compileHistory } from "../../analysis/explain/history.js";
import { findSubjects, listedSubjects } from "../../analysis/explain/subject.js";
import { usageError } from "../../model/diagnostics.js";
import { formatDuration } from "../../model/duration.js";
import { listed, nearestName, suggestion } from "../../model/names.js";
import { nodeName } from "../../model/nodes.js";
import type { Scenario } from "../../model/scenario.js";
import { type Subject, subjectIn } from "../../model/subject.js";
import { explanationJson, explanationLines } from "../../output/explanation.js";
import { SCOPES_AS_SHOWN } from "../../scenario/scopes.js";
import type { SubjectHistory } from "../../wording/history.js";
import { formatOption, helpExample, parseTimeMs, setOption, type SetOptions } from "../options.js";
import { startProgress } from "../progress.js";
import { withScenario } from "../scenario-file.js";
import { printJson, printLines } from "../streams.js";
import { terminalStyle } from "../terminal.js";

interface ExplainOptions extends SetOptions {
  at?: number;
  format: "table" | "json";
}

function subjectFor(scenario: Scenario, written: string): Subject {
  const [subject, ...rivals] = findSubjects(scenario, written);
  if (subject && rivals.length === 0) return subject;
  if (subject)
    throw usageError(`"${written}" is ambiguous. Write ${[subject, ...rivals].map(({ name }) => name).join(" or ")}.`);
  const number = /-([1-9]\d*)$/.exec(written)?.[1] ?? "1";
  const known = [
    ...listedSubjects(scenario),
    ...scenario.machinePools.map(({ name }) => subjectIn("nodes", nodeName(name, number))),
  ];
  const nearestId = nearestName(
    written.replace(/^\w+\./, ""),
    known.map(({ id }) => id),
  );
  const meant = known.find(({ id }) => id === nearestId);
  const fix = meant
    ? `Did you mean "${meant.name}"?`
    : suggestion(
        written,
        known.map(({ name }) => name),
      );
  const nouns = SCOPES_AS_SHOWN.flatMap(([, { noun }]) => noun ?? []);
  throw usageError(`the scenario has no ${nouns.slice(0, -1).join(", ")} or ${nouns.at(-1)} "${written}". ${fix}`);
}

function investigate(scenario: Scenario, written: string, atMs: number): SubjectHistory {
  if (atMs > scenario.durationMs) {
    const end = formatDuration(scenario.durationMs);
    throw usageError(
      `--at ${formatDuration(atMs)} is after the end of the run. Choose a time from 0s to ${end}, or add --set duration=${formatDuration(atMs)}.`,
    );
  }
  const subject = subjectFor(scenario, written);
  const progress = startProgress("Simulating");
  const history = compileHistory(scenario, subject, atMs, (timeMs) => progress.update(timeMs / atMs));
  progress.stop();
  if (history.isInRun) return history;
  const nodes = listed(history.nodes, 8) || "none";
  throw usageError(`the run never has a node "${subject.id}". At ${formatDuration(atMs)} its nodes are: ${nodes}.`);
}

export function define(program: Command): void {
  program
    .command("explain")
    .summary("say why a node, node group, node pool, workload or runner pool is as it is")
    .description(
      "Plays a scenario up to a time, and says from the controllers' own records why one subject is as it is.",
    )
    .argument("<FILE>", "the scenario")
    .argument(
      "<SUBJECT>",
      "nodes.NAME, nodeGroups.NAME, nodePools.NAME, workloads.ID or runners.ID; the name alone will do",
    )
    .option("--at <TIME>", "the time to explain, such as 12m30s (default: the end)", parseTimeMs)
    .addOption(setOption())
    .addOption(formatOption())
    .addHelpText(
      "after",
      helpExample("simulate explain scenario.yaml nodes.general-3", "simulate explain scenario.yaml web --at 12m"),
    )
    .action((file: string, written: string, options: ExplainOptions) =>
      withScenario(file, options, ({ scenario }) => {
        const history = investigate(scenario, written, options.at ?? scenario.durationMs);
        return options.format === "json"
          ? printJson(explanationJson(history))
          : printLines(explanationLines(history, terminalStyle()));
      }),
    );
}
