import type { DecisionOf } from "../decision-shape.js";

export type HpaDecision = DecisionOf<"hpa", string, string, object>;
