import { SignalRecorder } from "../engine/signal-recorder.js";
import type { DecisionLog } from "../model/decision.js";
import type { RecordingPlan } from "../model/run.js";

/** Records whatever any of the plans asks for. A routine decision goes only to those that trace its subject. */
export function recordFor(plans: readonly RecordingPlan[]): { signals: SignalRecorder; log: DecisionLog } {
  const tracersBySubject = new Map<string, RecordingPlan[]>();
  const tracing = plans.filter((plan) => plan.traces);
  const tracersOf = (subject: string): RecordingPlan[] => {
    let tracers = tracersBySubject.get(subject);
    if (!tracers) tracersBySubject.set(subject, (tracers = tracing.filter((plan) => plan.traces?.(subject))));
    return tracers;
  };
  return {
    signals: new SignalRecorder(
      (signal) => plans.some((plan) => plan.records?.(signal)),
      (signal) => plans.flatMap((plan) => plan.follows?.(signal) ?? []),
    ),
    log: {
      traces: (subject) => tracing.length > 0 && tracersOf(subject).length > 0,
      record: (decision) => {
        for (const plan of decision.routine ? tracersOf(decision.subject) : plans) plan.onDecision?.(decision);
      },
    },
  };
}
