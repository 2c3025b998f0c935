import { formatDuration } from "../model/duration.js";
import { isTerminal } from "./terminal.js";

/** Work that ends sooner than this shows no bar. */
const QUIET_START_MS = 1500;
const REDRAW_MS = 100;
const BAR_WIDTH = 20;
const ERASE_LINE = "\r\u001b[K";

let barIsShown = false;

export interface Progress {
  /** Cheap enough to call often. `detail` is our own text, such as `12 of 200`. */
  update(fractionDone: number, detail?: string): void;
  stop(): void;
}

/** Takes the bar off the screen, so that other text can have its line. */
export function clearProgress(): void {
  if (barIsShown) process.stderr.write(ERASE_LINE);
  barIsShown = false;
}

function barLine(label: string, fractionDone: number, detail: string, elapsedMs: number): string {
  const bar = "█".repeat(Math.round(fractionDone * BAR_WIDTH)).padEnd(BAR_WIDTH, "░");
  const leftMs = Math.ceil((elapsedMs / fractionDone - elapsedMs) / 1000) * 1000;
  const left = fractionDone > 0 ? `${formatDuration(leftMs)} left` : "";
  return [label, bar, `${Math.floor(fractionDone * 100)}%`, detail, left].filter(Boolean).join("  ");
}

/** A bar with the time left, on standard error, and only if that is a terminal. */
export function startProgress(label: string): Progress {
  const startMs = performance.now();
  let nextDrawMs = isTerminal(process.stderr) ? startMs + QUIET_START_MS : Infinity;
  return {
    update(fractionDone, detail = "") {
      const nowMs = performance.now();
      if (nowMs < nextDrawMs) return;
      nextDrawMs = nowMs + REDRAW_MS;
      const line = barLine(label, Math.min(1, fractionDone), detail, nowMs - startMs);
      process.stderr.write(ERASE_LINE + line.slice(0, (process.stderr.columns || 80) - 1));
      barIsShown = true;
    },
    stop: clearProgress,
  };
}
