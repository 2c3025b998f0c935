import { type Clock, Phase, type Timer } from "../../../engine/clock.js";

const AGAIN_AFTER_MS = 1000;

/** Runs a pass on demand, but at most once an instant: a second call in the same instant gets its pass 1s later. */
export class Pacer {
  lastPassMs = -Infinity;
  private dueMs = Infinity;
  private timer: Timer | null = null;

  constructor(
    private readonly clock: Clock,
    private readonly pass: () => void,
  ) {}

  wake(): void {
    const { nowMs } = this.clock;
    const atMs = nowMs === this.lastPassMs ? nowMs + AGAIN_AFTER_MS : nowMs;
    if (atMs >= this.dueMs) return;
    this.timer?.cancel();
    this.dueMs = atMs;
    this.timer = this.clock.at(atMs, Phase.RunnerAutoscaler, this.run);
  }

  private readonly run = (): void => {
    this.dueMs = Infinity;
    this.lastPassMs = this.clock.nowMs;
    this.pass();
  };
}
