import type { Clock } from "../engine/clock.js";
import type { Decision, DecisionLog } from "./decision.js";

type Optional = "from" | "to";

/** A decision as its maker states it: without the time, and without the fields that it has no use for. */
export type Draft<Full extends Decision = Decision> = Full extends Decision
  ? Omit<Full, "atMs" | "routine" | Optional> & Partial<Pick<Full, Optional>>
  : never;

/** Where every decision is recorded. One that only repeats what is known is routine, and is made only if its subject is traced. */
export class Recorder {
  constructor(
    private readonly clock: Clock,
    private readonly log: DecisionLog,
  ) {}

  traces(subject: string): boolean {
    return this.log.traces(subject);
  }

  record({ controller, subject, action, from = null, to = null, reason, details }: Draft, routine = false): void {
    // Field by field, as spreading takes several times as long. That hides from the compiler that they belong together.
    this.log.record({
      atMs: this.clock.nowMs,
      controller,
      subject,
      action,
      from,
      to,
      reason,
      details,
      routine,
    } as Decision);
  }

  topic(subject: string, state: string | null = null): Topic {
    return new Topic(this, this.traces(subject), state);
  }
}

/** One lasting state of one subject, which is recorded when it begins. */
export class Topic {
  constructor(
    private readonly recorder: Recorder,
    readonly traced: boolean,
    public state: string | null,
  ) {}

  /** Returns whether the state is new. */
  enter(state: string | null): boolean {
    const isNew = state !== this.state;
    this.state = state;
    return isNew;
  }

  /** `draft` is called only if someone will read the decision. */
  record(isNew: boolean, draft: () => Draft): void {
    if (isNew || this.traced) this.recorder.record(draft(), !isNew);
  }

  recordOnce(state: string, draft: () => Draft): void {
    this.record(this.enter(state), draft);
  }
}

/** What a `set` event did to a setting that has limits. */
export function settingChanged(subject: string, setting: string, min: number | null, max: number | null): Draft {
  return { controller: "event", subject, action: "set", reason: "SettingChanged", details: { setting, min, max } };
}
