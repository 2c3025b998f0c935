import type { Decision } from "../model/decision.js";
import type { Finding } from "../model/finding.js";
import type { Run } from "../model/run.js";
import type { Scenario } from "../model/scenario.js";
import type { Span } from "./spans.js";

/** By kind of finding, what its detector knows. Each detector's file adds its own. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type -- filled by augmentation
export interface Facts {}

export type FindingKind = keyof Facts;

export type FindingKinds<Kinds extends FindingKind> = {
  [Kind in Kinds]: {
    /** The gravest are lowest: work that is never done, then work that waits, then waste. */
    rank: number;
    meaning: string;
    /** It is the cause of everybody's waits meanwhile, or of its own subject's, so those need no finding. */
    explainsWaits?: "all" | "own";
    /** Whether the other symptoms of its owner say it all. */
    isEcho?(symptom: Symptom<Kind>, others: readonly Symptom[]): boolean;
    words(symptom: Symptom<Kind>, setting: Setting): Words;
  };
};

/** The facts behind one finding about one subject, before they are put into words. */
export type Symptom<Kind extends FindingKind = FindingKind> = {
  [Each in Kind]: {
    kind: Each;
    /** Symptoms of one kind are merged unless they differ in this, which stands for a different fix. */
    variant?: string;
    subject: string;
    atMs: number;
    /** How long it lasted in all. Of like symptoms, the longest speaks for the rest. */
    lastedMs: number;
    /** When it held, if not for `lastedMs` from `atMs` on. */
    spans?: readonly Span[];
    /** The subjects whose charts or lanes hold its evidence, if its own do not. */
    shownOn?: readonly string[];
  } & Facts[Each];
}[Kind];

/** Looks for a family of symptoms. It sees no routine decision, and keeps no more than it must. */
export interface Detector {
  records?(signal: string): boolean;
  metersCpuOf?(instanceType: string): boolean;
  /** Whose decisions it is told of. */
  hears: readonly Decision["controller"][];
  onDecision?(decision: Decision): void;
  finish(run: Run): Symptom[];
}

export function spansOf({ spans, atMs, lastedMs }: Symptom): readonly Span[] {
  return spans ?? [{ fromMs: atMs, toMs: atMs + lastedMs }];
}

export type Words = Pick<Finding, "title" | "evidence" | "cost" | "suggestion">;

export interface Setting {
  scenario: Scenario;
  run: Run;
  describe(decision: Decision): string;
}
