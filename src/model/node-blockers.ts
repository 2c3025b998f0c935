/** By controller, what may keep one of its nodes. Its `model/` adds the entry. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type -- filled by augmentation
export interface NodeBlockers {}

/** A controller stops at the first thing that keeps a node, but the node goes only once all of them are lifted. */
export type NodeBlocker = {
  [Name in keyof NodeBlockers]: { controller: Name } & NodeBlockers[Name];
}[keyof NodeBlockers];
