import FlatQueue from "flatqueue";

/** The order of work within one instant. Work for an earlier phase always runs before what is left of later ones. */
export const Phase = {
  /** Events, series steps and job arrivals. */
  Scenario: 0,
  /** Nodes register or vanish, pods turn ready or vanish, jobs end. */
  Completion: 1,
  Hpa: 2,
  /** Polls of what lies outside the cluster. */
  Poll: 3,
  RunnerAutoscaler: 4,
  /** Controllers create and delete pods. */
  Workloads: 5,
  Scheduler: 6,
  /** Idle runners and jobs take queued work. */
  Dispatch: 7,
  /** Steps of the node deletions that are under way. */
  Drain: 8,
  ClusterAutoscaler: 9,
  /** The passes of an autoscaler that reacts to changes in `Drain`: each sees all that the reactions did. */
  Provisioning: 10,
} as const;
export type Phase = (typeof Phase)[keyof typeof Phase];

export interface Timer {
  cancel(): void;
}

class Appointment implements Timer {
  /** In its line of this instant; before that, in a run that was made for one time. */
  next: Appointment | null = null;

  constructor(
    readonly timeMs: number,
    readonly phase: Phase,
    readonly sequence: number,
    public action: (() => void) | null,
  ) {}

  cancel(): void {
    this.action = null;
  }
}

/** Far more than the largest allowed cluster needs; reaching it means that two actors undo each other for ever. */
const MAX_STEPS_PER_INSTANT = 50_000_000;

/** The virtual clock, in whole milliseconds from 0, and everything that is due on it. */
export class Clock {
  nowMs = 0;
  private sequence = 0;
  private readonly later = new FlatQueue<Appointment>();
  /** What is due in this instant: a line for each phase, and a bit for each line that is not empty. */
  private readonly firsts: (Appointment | null)[] = Object.values(Phase).map(() => null);
  private readonly lasts: (Appointment | null)[] = Object.values(Phase).map(() => null);
  private busyPhases = 0;
  /** The last that was made for a later time. Pods that start together turn ready together, and share a place in `later`. */
  private latest: Appointment | null = null;

  at(timeMs: number, phase: Phase, action: () => void): Timer {
    if (!(timeMs >= this.nowMs)) throw new Error(`cannot schedule for ${timeMs} ms at ${this.nowMs} ms`);
    const appointment = new Appointment(timeMs, phase, this.sequence++, action);
    if (timeMs === this.nowMs) this.enqueue(appointment);
    else if (timeMs !== Infinity) {
      if (this.latest?.timeMs === timeMs) this.latest.next = appointment;
      else this.later.push(appointment, timeMs);
      this.latest = appointment;
    }
    return appointment;
  }

  after(delayMs: number, phase: Phase, action: () => void): Timer {
    return this.at(this.nowMs + delayMs, phase, action);
  }

  /** Runs `pass` now and then once each period. */
  every(periodMs: number, phase: Phase, pass: () => void): void {
    const passAndRepeat = (): void => {
      this.after(periodMs, phase, passAndRepeat);
      pass();
    };
    this.after(0, phase, passAndRepeat);
  }

  /** Returns a function that marks `reconcile` as due in this instant; many marks make one run. */
  reconciler(phase: Phase, reconcile: () => void): () => void {
    let due = false;
    const run = (): void => {
      due = false;
      reconcile();
    };
    return () => {
      if (due) return;
      due = true;
      this.after(0, phase, run);
    };
  }

  /** Plays every instant up to and including `endMs`, and calls `onSettled` at the end of each. */
  runUntil(endMs: number, onSettled: () => void): void {
    if (this.nowMs <= endMs && this.busyPhases !== 0) this.settle(onSettled);
    for (let next = this.later.peek(); next && next.timeMs <= endMs; next = this.later.peek()) {
      this.nowMs = next.timeMs;
      this.later.pop();
      if (this.later.peekValue() !== next.timeMs) this.enqueueRun(next);
      else for (const first of this.withOthersOfItsTime(next)) this.enqueueRun(first);
      this.settle(onSettled);
    }
    this.nowMs = Math.max(this.nowMs, endMs);
  }

  /** In the order in which they were made. */
  private withOthersOfItsTime(one: Appointment): Appointment[] {
    const { later } = this;
    const all = [one];
    for (let next = later.peek(); next?.timeMs === one.timeMs; next = later.peek()) {
      later.pop();
      all.push(next);
    }
    return all.sort((a, b) => a.sequence - b.sequence);
  }

  private enqueueRun(first: Appointment): void {
    for (let appointment: Appointment | null = first; appointment;) {
      const next: Appointment | null = appointment.next;
      appointment.next = null;
      this.enqueue(appointment);
      appointment = next;
    }
  }

  private enqueue(appointment: Appointment): void {
    const { phase } = appointment;
    const last = this.lasts[phase];
    if (last) last.next = appointment;
    else this.firsts[phase] = appointment;
    this.lasts[phase] = appointment;
    this.busyPhases |= 1 << phase;
  }

  private dequeue(): Appointment | null {
    const lowestBit = this.busyPhases & -this.busyPhases;
    const phase = 31 - Math.clz32(lowestBit);
    const first = this.firsts[phase] ?? null;
    this.firsts[phase] = first?.next ?? null;
    if (first?.next) first.next = null;
    else {
      this.lasts[phase] = null;
      this.busyPhases ^= lowestBit;
    }
    return first;
  }

  private settle(onSettled: () => void): void {
    for (let steps = 0; this.busyPhases !== 0; steps++) {
      if (steps === MAX_STEPS_PER_INSTANT) throw new Error(`the instant at ${this.nowMs} ms never settles`);
      this.dequeue()?.action?.();
    }
    onSettled();
  }
}
