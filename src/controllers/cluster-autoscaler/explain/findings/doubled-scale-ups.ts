import { remembered } from "../../../../engine/collections.js";
import type { DecisionFor } from "../../../../model/decision.js";
import { formatDuration, MINUTE_MS } from "../../../../model/duration.js";
import type { NodeGroupSpec } from "../../../../model/nodes.js";
import { counted } from "../../../../model/numbers.js";
import type { Scenario } from "../../../../model/scenario.js";
import { subjectName } from "../../../../model/subject.js";
import type { Detector, FindingKinds, Symptom } from "../../../../wording/symptom.js";

type ScaleUp = DecisionFor<"ScaledUpGroup">;

/** A spare node is found empty well within this time of turning ready. */
const FOUND_EMPTY_MS = 15 * MINUTE_MS;

function heldBackMs({ startupTaints, devicePluginMs }: NodeGroupSpec): number {
  return Math.max(devicePluginMs, ...startupTaints.map(({ forMs }) => forMs));
}

/** A second node for the same pods, asked for while the first was ready but could not take them yet, and left empty. */
export function detectDoubledScaleUps({ nodeGroups, measureFromMs }: Scenario): Detector {
  const slow = new Map(nodeGroups.filter((group) => heldBackMs(group) > 0).map((group) => [group.name, group]));
  const boughtBy = new Map<string, ScaleUp>();
  let fresh: { node: string; group: NodeGroupSpec; readyAtMs: number }[] = [];
  const suspects = new Map<string, Symptom<"ScaleUpDoubled">>();
  const symptoms = new Map<string, Symptom<"ScaleUpDoubled">>();

  const noteScaleUp = (decision: ScaleUp): void => {
    const { atMs, details } = decision;
    fresh = fresh.filter(({ group, readyAtMs }) => atMs <= readyAtMs + heldBackMs(group));
    const isForSamePods = (earlier?: ScaleUp): boolean =>
      details.pods.some(({ subject }) => earlier?.details.pods.some((owner) => owner.subject === subject));
    const first = fresh.find(({ node }) => isForSamePods(boughtBy.get(node)));
    for (const node of details.nodes) {
      boughtBy.set(node, decision);
      if (!first || atMs < measureFromMs) continue;
      const taint = first.group.startupTaints.find(({ forMs }) => atMs <= first.readyAtMs + forMs)?.taint.key ?? null;
      suspects.set(node, {
        kind: "ScaleUpDoubled",
        variant: taint ?? "",
        subject: `nodeGroups.${first.group.name}`,
        atMs,
        lastedMs: 0,
        first: first.node,
        taint,
        spares: [],
      });
    }
  };

  const noteEmpty = (node: string, atMs: number): void => {
    const suspect = suspects.get(node);
    suspects.delete(node);
    if (!suspect || atMs > suspect.atMs + FOUND_EMPTY_MS) return;
    remembered(symptoms, suspect.subject, () => suspect).spares.push(node);
  };

  return {
    hears: slow.size > 0 ? ["cluster", "cloud"] : [],
    onDecision(decision) {
      const { subject, atMs } = decision;
      if (decision.reason === "ScaledUpGroup") noteScaleUp(decision);
      else if (decision.reason === "NodeEmpty") noteEmpty(subjectName(subject), atMs);
      const group = decision.reason === "NodeReady" && slow.get(decision.details.group);
      if (group) fresh.push({ node: subjectName(subject), group, readyAtMs: atMs });
    },
    finish: () => [...symptoms.values()],
  };
}

declare module "../../../../wording/symptom.js" {
  interface Facts {
    ScaleUpDoubled: { first: string; taint: string | null; spares: string[] };
  }
}

export const DOUBLED_FINDINGS: FindingKinds<"ScaleUpDoubled"> = {
  ScaleUpDoubled: {
    rank: 256,
    meaning: "A new node is ready before it can take pods, so a second one is bought",
    words: ({ subject, atMs, first, taint, spares }) => ({
      title: `${subjectName(subject)} got ${counted(spares.length, "node")} too many, because new nodes are ready before they can take pods`,
      evidence: `At ${formatDuration(atMs)}, ${first} was ready, but ${taint === null ? "did not offer its devices yet" : `still had the taint ${taint}`}. It no longer counted as on its way, so ${spares[0]} was added for the same pods, and stayed empty.`,
      cost: "Each such node is paid for until its scale-down timers run out.",
      suggestion:
        taint === null
          ? "Give the group the provider's accelerator label, such as k8s.amazonaws.com/accelerator, so that the autoscaler waits for the devices."
          : `Set startup-taint to ${taint}, so that the autoscaler waits for it to go.`,
    }),
  },
};
