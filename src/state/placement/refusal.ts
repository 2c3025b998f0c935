/** The first of the scheduler's filters that keeps a pod off a node, in the order in which they run. */
export const Refusal = {
  None: 0,
  Cordon: 1,
  Taint: 2,
  NodeAffinity: 3,
  Ports: 4,
  Resources: 5,
  VolumeAffinity: 6,
  VolumeClass: 7,
  VolumeZone: 8,
  SpreadLabel: 9,
  Spread: 10,
  PodAffinity: 11,
  PodAntiAffinity: 12,
  ExistingAntiAffinity: 13,
  /** Found before any filter runs. */
  MissingClaim: 14,
} as const;
export type Refusal = (typeof Refusal)[keyof typeof Refusal];
