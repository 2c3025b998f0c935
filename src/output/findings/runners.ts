import { subjectName } from "../../model/subject.js";
import { blindSpotMend } from "../wording/mends.js";
import { counted } from "../../wording/numbers.js";
import { jobWaits, lasting, quoted, type Wording } from "./phrases.js";

const LOSS_MENDS = new Map([
  ["evicted", 'Annotate the runners\' pods cluster-autoscaler.kubernetes.io/safe-to-evict: "false".'],
  ["preempted", "Give the runners a priority as high as that of the pods that preempt them."],
]);

export const RUNNER_WORDING: Wording<
  | "JobsFitNoPool"
  | "JobsNotCounted"
  | "PoolStuckAtZero"
  | "RunnerAutoscalerFails"
  | "PinnedAtMaxRunners"
  | "JobsLost"
  | "JobsWaitLong"
> = {
  JobsFitNoPool: ({ subject, decision }) => ({
    title: `No pool can run the jobs of ${subject}`,
    evidence: quoted(decision),
    cost: "They never start, and no pool's figures count them.",
    suggestion: "Correct the jobs' runs-on, or add the missing labels to a pool that serves their repository.",
  }),
  JobsNotCounted: ({ subject, decision }, { run }) => ({
    title: `${subjectName(subject)} does not scale up for some jobs that it could run`,
    evidence: quoted(decision),
    cost: `Such jobs start only on a runner that is there for another reason. ${jobWaits(run, subject)}`,
    suggestion: blindSpotMend(decision.details),
  }),
  PoolStuckAtZero: ({ subject, lastedMs, decision }, { run }) => {
    const [overlooked] = "uncounted" in decision.details ? decision.details.uncounted : [];
    return {
      title: `${subjectName(subject)} stayed at zero runners for ${lasting(lastedMs)} while jobs queued`,
      evidence: quoted(decision),
      cost: jobWaits(run, subject),
      suggestion: overlooked
        ? blindSpotMend(overlooked)
        : decision.reason === "FixedReplicas"
          ? "Raise its replicas, or give it an autoscaler."
          : "Set minReplicas to 1, and see that maxReplicas and a trigger's duration cover the jobs.",
    };
  },
  RunnerAutoscalerFails: ({ subject, decision }, { run }) => ({
    title: `The autoscaler of ${subjectName(subject)} failed, and left the count as it was`,
    evidence: quoted(decision),
    cost: jobWaits(run, subject),
    suggestion:
      "Mend what the error names. A workflowJob trigger or a scale set does not depend on listing runs or runners.",
  }),
  PinnedAtMaxRunners: ({ subject, decision }, { run }) => {
    const setting = decision.reason === "MaxRunners" ? "maxRunners" : "maxReplicas";
    return {
      title: `Jobs queued while ${subjectName(subject)} was at ${setting} ${decision.to}`,
      evidence: quoted(decision),
      cost: jobWaits(run, subject),
      suggestion: `Raise ${setting}.`,
    };
  },
  JobsLost: ({ subject, lastedMs, jobs, decision }) => ({
    title: `${subjectName(subject)} lost ${counted(jobs, "running job")}`,
    evidence: quoted(decision),
    cost: `${lasting(lastedMs)} of work has to be done again.`,
    suggestion:
      LOSS_MENDS.get(decision.details.cause) ??
      "Run long jobs on nodes that are not taken away, such as on-demand ones.",
  }),
  JobsWaitLong: ({ subject, decision }, { run }) => ({
    title: `Jobs wait long for a runner of ${subjectName(subject)}`,
    evidence: decision ? quoted(decision) : "The pool's count never changed, while its queue grew.",
    cost: jobWaits(run, subject),
    suggestion:
      "Keep more runners (replicas, minReplicas or minRunners), or scale on the queue or on webhooks rather than on the busy share.",
  }),
};
