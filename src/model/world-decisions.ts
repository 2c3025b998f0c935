import type { DecisionOf } from "./decision-shape.js";

export type WorldDecision = DecisionOf<"scheduler" | "workload" | "event", string, string, object>;
