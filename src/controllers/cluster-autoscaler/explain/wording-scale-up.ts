import { formatDuration } from "../../../model/duration.js";
import { listed } from "../../../model/names.js";
import { counted, rounded } from "../../../model/numbers.js";
import { describePods, describeRefusals, shortRefusal } from "../../../wording/world.js";
import type { GroupRefusal, Misjudgement, ScaleUpDetails } from "../model/decisions.js";

function describeMisjudgement(misjudged: Misjudgement): string {
  return "templateLacks" in misjudged
    ? `, since its template lacks ${listed(misjudged.templateLacks)}, which its nodes have`
    : `, since it is judged by one of its zones; a node in ${misjudged.fittingZone} would fit`;
}

function describeCause(refusal: GroupRefusal): string {
  switch (refusal.cause) {
    case "unhealthy":
      return "is unhealthy";
    case "backoff":
      return `is backed off until ${formatDuration(refusal.untilMs)}`;
    case "max-size":
      return `is at its maxSize of ${refusal.maxSize}`;
    case "max-nodes-total":
      return `grows only as a whole, past max-nodes-total ${refusal.limit}`;
    case "resource-limit":
      return `would pass the cluster's limit on ${refusal.resources.join(" and ")}`;
    case "no-fit":
      return `does not fit (${refusal.reasons.map(shortRefusal).join(", ")})${refusal.misjudged ? describeMisjudgement(refusal.misjudged) : ""}`;
  }
}

export function describeGroupRefusals(refusals: readonly GroupRefusal[], most = 3): string {
  return listed(
    refusals.map((refusal) => `${refusal.group} ${describeCause(refusal)}`),
    most,
    "; ",
  );
}

function describeChoice({ options, chosen, decidedBy, balancedOver }: ScaleUpDetails): string | null {
  if (balancedOver.length > 0) return `balanced over ${listed(balancedOver)}`;
  if (decidedBy === null) return null;
  const rivals = options.filter(({ group }) => group !== chosen);
  if (decidedBy === "tie" || decidedBy === "random") {
    const how = decidedBy === "tie" ? "a tie drew" : "random chose";
    return `${how} ${chosen} over ${listed(rivals.map(({ group }) => group))}`;
  }
  const scored = (group: string): string => {
    const score = options.find((option) => option.group === group)?.scores[decidedBy];
    return score === undefined || score === null ? group : `${group} (${rounded(score)})`;
  };
  return `${decidedBy} chose ${scored(chosen)} over ${listed(rivals.map(({ group }) => scored(group)))}`;
}

function describeLimit({ limitedBy, unschedulable, pods }: ScaleUpDetails): string | null {
  if (limitedBy === null) return null;
  const helped = pods.reduce((sum, owner) => sum + owner.pods, 0);
  const limit = /^max/.test(limitedBy) ? limitedBy : `the cluster's limit on ${limitedBy}`;
  return `limited by ${limit}${unschedulable > helped ? `, leaving ${counted(unschedulable - helped, "pod")}` : ""}`;
}

export function describeScaleUp(details: ScaleUpDetails): string {
  const { pods, refusals, refused } = details;
  const why = refusals.length > 0 ? ` (${describeRefusals(refusals)})` : "";
  // That other groups are of the wrong kind is no surprise; that one could have served but may not grow is.
  const heldBack = refused.filter(({ cause }) => cause !== "no-fit");
  const parts = [
    `no room for ${describePods(pods)}${why}`,
    describeChoice(details),
    describeGroupRefusals(heldBack, 2),
    describeLimit(details),
  ];
  return parts.filter(Boolean).join("; ");
}
