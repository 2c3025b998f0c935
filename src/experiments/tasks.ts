import {
  type ScenarioTest,
  type TestRequest,
  testScenario,
  type TestSettings,
  unplayedTest,
} from "../analysis/suite/test-scenario.js";
import type { Sources } from "../input/sources.js";
import { invalidTrial, runTrial, type Trial, type TrialResult } from "./trial.js";

/** By kind: what all tasks of a pool share, what one is given, and what it returns. All of it is plain data. */
export interface TaskShapes {
  scenarioTest: { shared: TestSettings; input: TestRequest; output: ScenarioTest };
  trial: { shared: Sources; input: Trial; output: TrialResult };
}

export type TaskKind = keyof TaskShapes;
export type TaskInput<Kind extends TaskKind> = TaskShapes[Kind]["input"];
export type TaskOutput<Kind extends TaskKind> = TaskShapes[Kind]["output"];
export type TaskShared<Kind extends TaskKind> = TaskShapes[Kind]["shared"];

/** Bad input belongs in the output: an error that is thrown counts as the task's death. */
export const TASKS: {
  [Kind in TaskKind]: (
    input: TaskInput<Kind>,
    shared: TaskShared<Kind>,
  ) => TaskOutput<Kind> | Promise<TaskOutput<Kind>>;
} = {
  scenarioTest: testScenario,
  trial: runTrial,
};

/** What stands for the output of a task whose thread died. */
export const DEAD_TASKS: { [Kind in TaskKind]: (input: TaskInput<Kind>, cause: string) => TaskOutput<Kind> } = {
  scenarioTest: ({ file }, message) => ({
    ...unplayedTest(file, "invalid", [{ position: { file }, message }]),
    died: true,
  }),
  trial: (_, cause) => ({ ...invalidTrial(cause), died: true }),
};
