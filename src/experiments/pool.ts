import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { valueIn } from "../engine/collections.js";
import { DEAD_TASKS, type TaskInput, type TaskKind, type TaskOutput, TASKS, type TaskShared } from "./tasks.js";

/** Tasks handed out per thread and not yet reported: enough that one slow task does not leave the others idle. */
const LOOK_AHEAD = 16;

/** More threads than this would only use up memory. */
const MOST_WORKERS_PER_CORE = 4;

export function usefulWorkers(wanted: number, runs: number): number {
  return Math.min(wanted, runs, MOST_WORKERS_PER_CORE * availableParallelism());
}

export interface PoolOptions {
  /** With 0, tasks run in this thread, where nothing can stop one or outlive it. */
  workers: number;
  /** Once aborted, `run` gives what has finished and ends. */
  signal?: AbortSignal;
}

export interface Pool<Kind extends TaskKind> {
  /** Gives each input with its output, in the inputs' order. It reads only a little ahead, so memory stays flat. */
  run<Input extends TaskInput<Kind>>(inputs: Iterable<Input>): AsyncGenerator<[Input, TaskOutput<Kind>]>;
  close(): Promise<void>;
}

/** `shared` is copied to each thread once. The caller closes the pool. */
export async function openPool<Kind extends TaskKind>(
  kind: Kind,
  shared: TaskShared<Kind>,
  { workers, signal }: PoolOptions,
): Promise<Pool<Kind>> {
  if (workers === 0) return poolOfThisThread(kind, shared, signal);
  const { Piscina } = await import("piscina");
  const threads = new Piscina<TaskInput<Kind>, TaskOutput<Kind>>({
    filename: workerBundle(),
    workerData: { kind, shared },
    minThreads: workers,
    maxThreads: workers,
    recordTiming: false,
  });
  // A thread that dies also fails its task, and is replaced.
  threads.on("error", () => undefined);
  return {
    run: (inputs) =>
      inOrder(
        inputs,
        (input) => threads.run(input).catch((error: unknown) => DEAD_TASKS[kind](input, causeOfDeath(error))),
        workers * LOOK_AHEAD,
        signal,
      ),
    close: () => threads.destroy(),
  };
}

function causeOfDeath(error: unknown): string {
  if (valueIn(error, "code") !== "ERR_WORKER_OUT_OF_MEMORY")
    return `its thread stopped unexpectedly (${String(error)}).`;
  return "its thread ran out of memory. Give Node more, with NODE_OPTIONS=--max-old-space-size=8192, or make the run smaller.";
}

function workerBundle(): string {
  const manifest = createRequire(import.meta.url).resolve("autoscale-sim/package.json");
  return new URL("dist/worker.js", pathToFileURL(manifest)).href;
}

function poolOfThisThread<Kind extends TaskKind>(
  kind: Kind,
  shared: TaskShared<Kind>,
  signal?: AbortSignal,
): Pool<Kind> {
  return {
    async *run(inputs) {
      for (const input of inputs) {
        // Ctrl-C is only heard when the event loop turns.
        await setImmediate();
        if (signal?.aborted) return;
        yield [input, await TASKS[kind](input, shared)];
      }
    },
    close: () => Promise.resolve(),
  };
}

interface Started<Input, Output> {
  input: Input;
  result: { output: Output } | { error: unknown } | null;
}

export async function* inOrder<Input, Output>(
  inputs: Iterable<Input>,
  perform: (input: Input) => Promise<Output>,
  lookAhead: number,
  signal?: AbortSignal,
): AsyncGenerator<[Input, Output]> {
  const waiting = inputs[Symbol.iterator]();
  const started: Started<Input, Output>[] = [];
  let wake = (): void => undefined;
  const notify = (): void => wake();
  const startMore = (): void => {
    while (started.length < lookAhead && !signal?.aborted) {
      const next = waiting.next();
      if (next.done) return;
      const task: Started<Input, Output> = { input: next.value, result: null };
      started.push(task);
      void perform(task.input)
        .then(
          (output) => (task.result = { output }),
          (error: unknown) => (task.result = { error }),
        )
        .then(notify);
    }
  };
  signal?.addEventListener("abort", notify);
  try {
    for (startMore(); started[0]; startMore()) {
      const task = started[0];
      while (!task.result && !signal?.aborted) await new Promise<void>((resolve) => (wake = resolve));
      started.shift();
      if (task.result && "error" in task.result) throw task.result.error;
      if (task.result) yield [task.input, task.result.output];
    }
  } finally {
    signal?.removeEventListener("abort", notify);
  }
}
