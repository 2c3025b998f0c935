import type { PodTemplate } from "../../model/pod-template.js";
import type { Recorder, Topic } from "../../model/recorder.js";
import type { Admission } from "./admission.js";
import type { CreationRetry } from "./creation-retry.js";

/** One owner's dealings with admission: it reports a refusal when that begins, and counts the pods that are refused. */
export class AdmissionGate {
  /** The sum over its controllers' last tries. */
  refused = 0;
  private topic: Topic | null = null;

  constructor(
    private readonly subject: string,
    private readonly admission: Admission,
    private readonly recorder: Recorder,
    private readonly onChange: () => void,
  ) {}

  admits(template: PodTemplate): boolean {
    const refusal = this.admission.refusal(template);
    if (!refusal) return true;
    const { subject } = this;
    this.topic ??= this.recorder.topic(subject);
    const state = "key" in refusal.details ? refusal.details.key : refusal.details.rule;
    this.topic.recordOnce(state, () => ({ controller: "workload", subject, action: "refuse", ...refusal }));
    return false;
  }

  /** Ends one controller's try, in which `refused` pods could not be made. */
  tried(retry: CreationRetry, refused: number): void {
    const change = refused - retry.refused;
    retry.tried(refused);
    if (change === 0) return;
    this.refused += change;
    if (this.refused === 0) this.topic?.enter(null);
    this.onChange();
  }
}
