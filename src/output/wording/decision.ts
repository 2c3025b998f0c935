import type { Decision } from "../../model/decision.js";
import { describeClusterDecision } from "./cluster.js";
import { describeHpaDecision } from "./hpa.js";
import { describeRunnerDecision } from "./runners.js";
import { describeWorldDecision } from "../../wording/world.js";

/** One line of plain text with the decision's reason and numbers. The caller escapes it for its medium. */
export function describeDecision(decision: Decision): string {
  switch (decision.controller) {
    case "hpa":
      return describeHpaDecision(decision);
    case "cluster":
      return describeClusterDecision(decision);
    case "runners":
      return describeRunnerDecision(decision);
    default:
      return describeWorldDecision(decision);
  }
}
