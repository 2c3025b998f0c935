import { groupedBy } from "../../../engine/collections.js";
import { listed } from "../../../model/names.js";
import { counted, percent } from "../../../model/numbers.js";
import { amountOf, type Resources } from "../../../model/resources.js";
import type { Scenario } from "../../../model/scenario.js";
import { activeFault, countOf, type Explanation, present, quote } from "../../../wording/explanation.js";
import type { Note, SubjectHistory } from "../../../wording/history.js";
import { KEPT_BY_KARPENTER_REASONS } from "../model/decisions.js";
import { describeAmount } from "../model/obstacle-text.js";
import type { NodePoolSpec } from "../model/spec.js";
import { allowedTypes } from "../model/type-list.js";
import { perHour } from "./gates.js";

/** As the events up to then have left it. */
export function poolAt({ nodePools, events }: Scenario, name: string, atMs: number): NodePoolSpec | undefined {
  const edits = events.flatMap((event) => (event.kind === "setNodePool" && event.atMs <= atMs ? event.pool : []));
  return [...nodePools, ...edits].findLast((pool) => pool.name === name);
}

function limitsNote(history: SubjectHistory, { limits }: NodePoolSpec): Note {
  const used: Resources = {
    cpu: countOf(history, "cpu") * 1000,
    memory: countOf(history, "memory"),
    nodes: countOf(history, "claims") - countOf(history, "disrupting"),
  };
  const parts = Object.entries(limits).map(([resource, limit]) => {
    const share =
      Object.hasOwn(used, resource) && limit > 0 ? ` (${percent(amountOf(used, resource) / limit)} used)` : "";
    return describeAmount(resource, limit) + share;
  });
  return { topic: "limits", text: parts.join(", ") || "none" };
}

function typesNote(pool: NodePoolSpec): Note {
  const types = allowedTypes(pool);
  return { topic: "types", text: `its requirements allow ${types.length} of ${pool.instanceTypes.length}` };
}

function keptNotes({ members }: SubjectHistory): Note[] {
  const meanings: Record<string, string> = KEPT_BY_KARPENTER_REASONS;
  const byReason = groupedBy(
    members.flatMap((member) => member.get("unremovable")?.value ?? []),
    String,
  );
  return [...byReason]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([reason, { length }]) => ({
      topic: "kept",
      text: `${counted(length, "node")}, ${reason}: ${meanings[reason]?.replaceAll("`", "")}`,
    }));
}

export function explainPool(history: SubjectHistory, pool: NodePoolSpec): Explanation {
  const { signals, about, related, pendingPods } = history;
  const [claims, disrupting, price] = [
    countOf(history, "claims"),
    countOf(history, "disrupting"),
    signals.get("costPerHour")?.value,
  ];
  const mix = listed(String(signals.get("mix")?.value).split(","), 6);
  const has =
    claims === 0
      ? "has no claim"
      : `has ${counted(claims, "claim")} (${mix})${typeof price === "number" ? ` at ${perHour(price)}` : ""}`;
  const refused = related.all().filter(({ reason, subject }) => reason === "NoPoolFits" && pendingPods.has(subject));
  return {
    answer: `${pool.name} ${has}${disrupting > 0 ? `; ${disrupting} on the way out` : ""}.`,
    notes: present(
      typesNote(pool),
      limitsNote(history, pool),
      ...keptNotes(history),
      quote("launched", about.latest("Launched"), history),
      quote("removed", about.latest("Empty", "Underutilized", "Drifted"), history),
      quote("failed", about.latest("InsufficientCapacity", "DisruptionAbandoned"), history),
      ...refused.map((decision) => quote("refused", decision, history)),
      activeFault(about.latest("ProvisioningFailure"), history),
    ),
  };
}
