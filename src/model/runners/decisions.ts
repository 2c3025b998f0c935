import type { DecisionOf } from "../decision-shape.js";

export type RunnerDecision = DecisionOf<"runners", string, string, object>;
