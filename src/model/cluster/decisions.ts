import type { DecisionOf } from "../decision-shape.js";

export type ClusterDecision = DecisionOf<"cluster", string, string, object>;
