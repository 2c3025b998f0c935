import { workerData } from "node:worker_threads";
import { TASKS, type TaskInput, type TaskKind, type TaskOutput, type TaskShared } from "./tasks.js";

/** What a thread of the pool does with each task that it is handed. */
export default async function perform<Kind extends TaskKind>(input: TaskInput<Kind>): Promise<TaskOutput<Kind>> {
  const { kind, shared }: { kind: Kind; shared: TaskShared<Kind> } = workerData;
  return TASKS[kind](input, shared);
}
