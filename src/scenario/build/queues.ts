import { given, refersTo, refuseKeys, type Context } from "../../input/build/context.js";
import type { Place } from "../../input/place.js";
import { A_DURATION, readDurationMs } from "../../input/schema/values.js";
import type { Burst, QueueMetricSpec } from "../../model/metrics.js";
import type { WorkloadSpec } from "../../model/workloads.js";
import type { MetricInput } from "../schema/metrics.js";

type QueueInput = NonNullable<MetricInput["queue"]>;
type QueueFields = Pick<QueueMetricSpec, "arrivals" | "bursts" | "workload" | "perPod" | "perJob" | "countInFlight">;

function buildBursts(counts: Record<string, number>, place: Place, { timeline }: Context): Burst[] {
  const bursts = Object.entries(counts).flatMap(([time, count]) => {
    const atMs = readDurationMs(time);
    if (atMs === null) place.at(time).error(`"${time}" is not a time. Each key is ${A_DURATION}.`);
    else if (atMs > timeline.durationMs) place.at(time).warn("is after the end of the run.");
    return atMs === null || count === 0 ? [] : { atMs, count };
  });
  return bursts.sort((first, second) => first.atMs - second.atMs);
}

function checkPace(input: QueueInput, place: Place, takesWholeMessages: boolean): void {
  if (takesWholeMessages) {
    const why = "a ScaledJob's jobs take whole messages. Give perJob here, and runTime on the workload.";
    return refuseKeys(given(input, "perPod"), place, why);
  }
  const misplaced = given(input, "perJob", "countInFlight");
  refuseKeys(misplaced, place, "applies only to a queue that a ScaledJob drains. Other pods take perPod a second.");
  if (input.perPod === undefined && input.perJob === undefined)
    place.at("perPod").error("missing. Say how many messages one ready pod takes each second.");
}

export function buildQueue(
  input: QueueInput,
  place: Place,
  context: Context,
  workloads: ReadonlyMap<string, WorkloadSpec>,
): QueueFields {
  const { arrivals = 0, bursts = {}, workload = "", perPod = null, perJob = 1, countInFlight = null } = input;
  if (workload === "") place.at("workload").error("missing. Name the workload that takes the messages.");
  else if (place.at("workload").tree) refersTo("workload", workload, context.ids("workloads"), place.at("workload"));
  const kind = workloads.get(workload)?.kind;
  if (kind !== undefined) checkPace(input, place, kind === "ScaledJob");
  return {
    arrivals: context.series(arrivals, place.at("arrivals")),
    bursts: buildBursts(bursts, place.at("bursts"), context),
    workload,
    perPod,
    perJob,
    countInFlight,
  };
}
