import type { Clock } from "../../engine/clock.js";
import type { SignalRecorder } from "../../engine/signal-recorder.js";
import type { Scenario } from "../../model/scenario.js";
import type { StepTimer } from "./step-timer.js";

export interface DemandContext {
  scenario: Scenario;
  clock: Clock;
  signals: SignalRecorder;
  steps: StepTimer;
}
