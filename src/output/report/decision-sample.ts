import type { Decision } from "../../model/decision.js";
import { BUDGET, evenSample, fairShare } from "./budget.js";

interface Kind {
  seen: number;
  /** One decision in this many is kept. */
  stride: number;
  kept: { order: number; decision: Decision }[];
}

/** A run's decisions in bounded memory. Only the commonest kinds are thinned, so a rare one is never lost. */
export class DecisionSample {
  count = 0;
  private held = 0;
  private readonly kinds = new Map<string, Kind>();

  constructor(private readonly capacity = 2 * BUDGET.logRows) {}

  add(decision: Decision): void {
    const name = `${decision.controller} ${decision.action} (${decision.reason})`;
    const kind = this.kinds.get(name) ?? { seen: 0, stride: 1, kept: [] };
    this.kinds.set(name, kind);
    const order = this.count++;
    if (kind.seen++ % kind.stride !== 0) return;
    kind.kept.push({ order, decision });
    if (++this.held > this.capacity) this.halveCommonest();
  }

  /** At most `limit` decisions in the order that they were made, and the kinds of which some are missing. */
  take(limit: number): { decisions: Decision[]; thinnedKinds: string[] } {
    const sizes = [...this.kinds.values()].map(({ kept }) => kept.length);
    const share = fairShare(sizes, limit);
    const samples = [...this.kinds].map(([name, { seen, kept }]) => ({ name, seen, kept: evenSample(kept, share) }));
    const entries = samples.flatMap(({ kept }) => kept).sort((a, b) => a.order - b.order);
    return {
      decisions: entries.map(({ decision }) => decision),
      thinnedKinds: samples.filter(({ seen, kept }) => kept.length < seen).map(({ name }) => name),
    };
  }

  private halveCommonest(): void {
    const kind = [...this.kinds.values()].reduce((most, each) => (each.kept.length > most.kept.length ? each : most));
    this.held -= Math.floor(kind.kept.length / 2);
    kind.kept = kind.kept.filter((_, index) => index % 2 === 0);
    kind.stride *= 2;
  }
}
