import * as z from "zod";
import { isRecord } from "../../engine/collections.js";
import { fileOptions, series } from "./series.js";
import { checkedBy, object, oneOrMore, optional, required } from "./structures.js";
import { amount, count, duration, name, once, period, text, type Parsed } from "./values.js";

const jobDuration = once(() => {
  const spread = object({
    median: required(period(), "Half of the jobs take less."),
    p95: required(period(), "95% of the jobs take less."),
  }).transform(({ median, p95 }, context) => {
    if (p95 < median) context.addIssue("p95 is below median. Swap them.");
    return { medianMs: median, p95Ms: p95 };
  });
  return checkedBy(
    () => z.union([duration(), spread]),
    (value, parse) => (isRecord(value) ? parse(spread, value) : { fixedMs: parse(duration(), value) }),
  );
});

const jobColumns = once(() =>
  object({
    at: optional(text(), "The field that holds when a job arrives."),
    duration: optional(text(), "The field that holds how long it runs."),
    end: optional(text(), "The field that holds when it ends."),
    runsOn: optional(text(), "The field that holds its labels."),
    repository: optional(text(), "The field that holds its repository."),
  }),
);

export const jobSource = once(() =>
  object({
    id: optional(name(), "Names the entry in paths. Default: its index."),
    at: optional(duration(), "When one workflow run arrives."),
    count: optional(count(), "The jobs in that run. Default: 1."),
    perHour: optional(series(), "The rate of random arrivals."),
    duration: optional(jobDuration(), "How long each job runs: a duration, or { median, p95 }."),
    file: optional(name(), "A history: GitHub's job or run lists, workflow_job webhooks, or any CSV or JSON list."),
    columns: optional(jobColumns(), "The file's own names for its fields."),
    ...fileOptions(),
    repository: optional(name(), "owner/name. Default: the file's, else the only pool's."),
    runsOn: optional(oneOrMore(name()), "The labels that a runner needs. Default: the file's, else the only pool's."),
    cancelAfter: optional(
      period(),
      "Each job is cancelled this long after it arrives, queued or running. Default: never.",
    ),
    scale: optional(amount(), "Multiplies the number of jobs. Default: 1."),
  }),
);
export type JobSourceInput = Parsed<typeof jobSource>;
