import type { Clock } from "../../engine/clock.js";
import type { SignalRecorder } from "../../engine/signal-recorder.js";
import type { SamplingRules } from "../../model/metrics-api.js";
import type { Recorder } from "../../model/recorder.js";
import type { Scenario } from "../../model/scenario.js";
import type { StepTimer } from "./step-timer.js";

export interface DemandContext {
  scenario: Scenario;
  sampling: SamplingRules;
  clock: Clock;
  signals: SignalRecorder;
  recorder: Recorder;
  steps: StepTimer;
}
