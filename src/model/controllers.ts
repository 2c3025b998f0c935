/** By the name in its decisions, what a controller adds to a scenario and what it decides. Its `model/` adds the entry. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type -- filled by augmentation
export interface Controllers {}

/** What one controller serves to others in a run, as an API server would. Its `model/` adds the entry. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type -- filled by augmentation
export interface Apis {}

export type ControllerName = keyof Controllers;

export type ControllerSpec<Name extends ControllerName> = Controllers[Name]["spec"];

export type ControllerDecision<Name extends ControllerName = ControllerName> = Controllers[Name]["decision"];

/** The intersection of a union's members. */
export type AllOf<Union> = (Union extends unknown ? (each: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;
