// Upstream: karpenter/pkg/controllers/disruption/validation.go

import type { DecisionFor } from "../../../../model/decision.js";
import type { Budgets } from "./budgets.js";
import type { Survey } from "./candidates.js";
import type { Command } from "./simulation.js";

export const VALIDATION_MS = 15_000;

type Rejection = DecisionFor<"ConsolidationRejected">["details"]["cause"];

/** What still holds of a command after the wait, or why nothing does. */
export function validate(budgets: Budgets, command: Command, survey: Survey): Command | Rejection {
  const isEmptiness = command.reason === "Empty";
  const candidates = new Set(isEmptiness ? survey.empty : survey.consolidatable);
  const standing = command.nodes.filter((node) => candidates.has(node));
  const needed = isEmptiness ? 1 : command.nodes.length;
  if (standing.length < needed) return "churn";
  const nodes = budgets.within(standing, command.reason);
  if (nodes.length < needed) return "budget";
  if (isEmptiness) return { ...command, nodes };

  const results = survey.simulator.without(nodes, {});
  if ("reason" in results || results.claims.length !== command.replacements.length) return "scheduling";
  const possible = new Set(results.claims[0]?.finalTypes().map(({ spec }) => spec.name));
  return command.replacements.every(({ types }) => types.every(({ name }) => possible.has(name)))
    ? command
    : "scheduling";
}
