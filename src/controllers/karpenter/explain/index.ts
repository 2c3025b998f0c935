import type { Explainer } from "../../../wording/explainer.js";
import { KARPENTER_REASONS, KEPT_BY_KARPENTER_REASONS, type KarpenterDecision } from "../model/decisions.js";

const MEANINGS = { ...KEPT_BY_KARPENTER_REASONS, ...KARPENTER_REASONS };

export const KARPENTER_EXPLAINER: Explainer<KarpenterDecision> = {
  describe: ({ reason }) => MEANINGS[reason],
  explain: () => null,
  detectors: [],
};
