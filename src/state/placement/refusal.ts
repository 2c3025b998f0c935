/** The first of the scheduler's filters that keeps a pod off a node, in the order in which they run. */
export const Refusal = {
  None: 0,
  Cordon: 1,
  Taint: 2,
  NodeAffinity: 3,
  Ports: 4,
  Resources: 5,
  SpreadLabel: 6,
  Spread: 7,
  PodAffinity: 8,
  PodAntiAffinity: 9,
  ExistingAntiAffinity: 10,
} as const;
export type Refusal = (typeof Refusal)[keyof typeof Refusal];
