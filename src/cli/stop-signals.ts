import { constants } from "node:os";

const STOP_SIGNALS = ["SIGINT", "SIGTERM"] as const;
/** npx passes on a Ctrl-C that the terminal has also sent, so two that come this close are one. */
const ECHO_MS = 100;

/** Calls `listener` with the exit status that a shell expects. Returns a function that stops listening. */
export function onStopSignal(listener: (status: number) => void): () => void {
  const hear = (name: (typeof STOP_SIGNALS)[number]): void => listener(128 + constants.signals[name]);
  for (const name of STOP_SIGNALS) process.on(name, hear);
  return () => STOP_SIGNALS.forEach((name) => process.off(name, hear));
}

/** Runs `work` with a signal that the first Ctrl-C aborts. A second one ends the process. */
export async function untilInterrupted(work: (signal: AbortSignal) => Promise<void>): Promise<void> {
  const controller = new AbortController();
  let first: { status: number; atMs: number } | undefined;
  const stopListening = onStopSignal((status) => {
    first ??= { status, atMs: performance.now() };
    if (performance.now() - first.atMs > ECHO_MS) process.exit(status);
    controller.abort();
  });
  try {
    await work(controller.signal);
  } finally {
    stopListening();
  }
  if (first) process.exitCode = first.status;
}
