import { checkTotal, type Context, type Entry, refuseKeys } from "../../input/build/context.js";
import type { Place } from "../../input/place.js";
import { child, itemsAt } from "../../input/tree/tree.js";
import type { BatchSpec, CronJobSpec, DisruptionAction, JobSpec } from "../../model/batch.js";
import { type CronSchedule, isTimeZone, parseCron } from "../../model/cron.js";
import { DAY_MS, MINUTE_MS } from "../../model/duration.js";
import { LIMITS } from "../../model/limits.js";
import { cronJobKeys, jobKeys } from "../schema/batch.js";
import type { WorkloadInput } from "../schema/workloads.js";

function inMs(seconds: number | undefined): number | null {
  return seconds === undefined ? null : seconds * 1000;
}

function disruptionAction({ podFailurePolicy }: WorkloadInput): DisruptionAction {
  const rule = podFailurePolicy?.rules.find(({ onPodConditions = [] }) =>
    onPodConditions.some(({ type, status = "True" }) => type === "DisruptionTarget" && /^true$/i.test(status)),
  );
  return rule === undefined || rule.action === "FailIndex" ? "Count" : rule.action;
}

function buildJob(input: WorkloadInput, place: Place): JobSpec {
  const { parallelism = 1, completions = null, backoffLimit = 6, podFailurePolicy, podReplacementPolicy } = input;
  if (podFailurePolicy && podReplacementPolicy === "TerminatingOrFailed") {
    place.at("podReplacementPolicy").error("must be Failed beside a podFailurePolicy. Remove one of the two.");
  }
  if (Math.min(parallelism, completions ?? Infinity) > LIMITS.pods) {
    place.at("parallelism").error(`is above the limit of ${LIMITS.pods} pods at once. Lower it.`);
  }
  if ((completions ?? 0) > LIMITS.jobs) {
    place.at("completions").error(`is above the limit of ${LIMITS.jobs}. Use fewer and longer pods.`);
  }
  return {
    parallelism,
    completions,
    backoffLimit,
    activeDeadlineMs: inMs(input.activeDeadlineSeconds),
    onDisruption: disruptionAction(input),
    replacesOnceGone: podFailurePolicy !== undefined || podReplacementPolicy === "Failed",
  };
}

/** No schedule is faster than once a minute, so only a very long run needs the count; four weeks stand for it. */
function checkRunCount(schedule: CronSchedule, place: Place, { startEpochMs, durationMs }: Context["timeline"]): void {
  if (durationMs / MINUTE_MS <= LIMITS.eventFirings) return;
  const sampleMs = 28 * DAY_MS;
  let runs = 0;
  for (let atMs = schedule.nextAfter(startEpochMs); atMs < startEpochMs + sampleMs; atMs = schedule.nextAfter(atMs))
    runs++;
  checkTotal([{ amount: (runs * durationMs) / sampleMs, place }], LIMITS.eventFirings, "runs", "Shorten the duration.");
}

function checkSchedule({ schedule, timeZone }: CronJobSpec, place: Place, { timeline }: Context): void {
  const parsed = parseCron(schedule, { timeZone });
  if ("problem" in parsed) return place.error(`${parsed.problem}. Write a schedule such as "30 2 * * MON-FRI".`);
  const firstMs = parsed.nextAfter(timeline.startEpochMs - 1);
  checkRunCount(parsed, place, timeline);
  if (firstMs > timeline.startEpochMs + timeline.durationMs) {
    const next =
      firstMs === Infinity
        ? "it never comes"
        : `it next comes at ${new Date(firstMs).toISOString().replace(".000", "")}`;
    return place.warn(
      `no time of the run is on this schedule: ${next}. To see a Job, move start.`,
      "CronJobs that never run",
    );
  }
  // Only `@every` can be more frequent than once a minute, which the longest duration keeps within the limit.
  const gapMs = parsed.nextAfter(firstMs) - firstMs;
  if (gapMs < MINUTE_MS && timeline.durationMs / gapMs > LIMITS.jobs) {
    place.error(`would start more than the limit of ${LIMITS.jobs} Jobs. Run it less often, or shorten the duration.`);
  }
}

function buildCronJob(input: WorkloadInput, place: Place, context: Context): CronJobSpec {
  const { schedule = "", concurrencyPolicy = "Allow" } = input;
  const timeZone = input.timeZone ?? "UTC";
  const cron = { schedule, timeZone, concurrencyPolicy, startingDeadlineMs: inMs(input.startingDeadlineSeconds) };
  if (input.schedule === undefined) place.at("schedule").error('missing. A CronJob needs one, such as "0 * * * *".');
  else if (!isTimeZone(timeZone))
    place.at("timeZone").error(`"${timeZone}" is not a time zone. Write a name such as Europe/Berlin.`);
  else if (input.timeZone !== undefined && schedule.includes("TZ="))
    place.at("timeZone").error("the schedule names a zone too. Keep one of the two.");
  else if (input.suspend !== true || "problem" in parseCron(schedule))
    checkSchedule(cron, place.at("schedule"), context);
  return cron;
}

/** The first `set` event that changes a path. */
function placeInEvent(path: string, { root }: Context): Place | undefined {
  const event = itemsAt(root.tree, "events").findIndex((each) => child(each, "set", path));
  return event < 0 ? undefined : root.at("events", event, "set", path);
}

/** Where the scenario gives a Job a count of pods, in its entry or by an event. */
function placeOfReplicas({ id, place }: Entry<WorkloadInput>, context: Context): Place | undefined {
  return place.at("replicas").tree ? place.at("replicas") : placeInEvent(`workloads.${id}.replicas`, context);
}

/** The pods that a Job runs at first. */
export function firstPods({ parallelism = 1, completions = Infinity, suspend }: WorkloadInput): number {
  return suspend ? 0 : Math.min(parallelism, completions);
}

/** Null for any other kind, and for a Job that simply runs `replicas` pods once. */
export function buildBatch(entry: Entry<WorkloadInput>, context: Context): BatchSpec | null {
  const { id, input, place } = entry;
  const { kind, suspend = false } = input;
  const written = (keys: string[]): string[] => keys.filter((key) => place.at(key).tree);
  if (kind !== "CronJob")
    refuseKeys(written(cronJobKeys()), place, "only a CronJob has this. Add kind: CronJob, or remove it.");
  if (kind === "ScaledJob") {
    const several = (["parallelism", "completions"] as const).filter((key) => (input[key] ?? 1) > 1);
    refuseKeys(several, place, "a ScaledJob's job of several pods is not simulated. Set it to 1.");
    return null;
  }
  if (kind !== "Job" && kind !== "CronJob") {
    refuseKeys(written(jobKeys()), place, "only a Job or a CronJob has this. Add kind: Job, or remove it.");
    return null;
  }
  const replicas = placeOfReplicas(entry, context);
  const isSuspendedLater = placeInEvent(`workloads.${id}.suspend`, context) !== undefined && !replicas;
  if (kind === "Job" && written(jobKeys()).length === 0 && !isSuspendedLater) return null;
  if (replicas && kind === "Job" && context.imported.workloads.has(id)) {
    const message = "the Job simply runs this many pods once, without its completions, back-off or deadline.";
    replicas.warn(`${message} To keep those, use parallelism and suspend.`, "Jobs with replicas");
    return null;
  }
  replicas?.error(
    `a ${kind} like this one has no replicas. Use parallelism for its size, and suspend to start or stop it.`,
  );
  if (kind === "CronJob")
    refuseKeys(written(["placement"]), place, "a CronJob has no pods at 0s to place. Remove this.");
  return {
    job: buildJob(input, place),
    cron: kind === "CronJob" ? buildCronJob(input, place, context) : null,
    suspend,
  };
}
