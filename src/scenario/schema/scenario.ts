import * as z from "zod";
import { gatherInputs } from "../../controllers/inputs.js";
import { pricesSchema } from "../../input/catalogue/prices.js";
import { series } from "../../input/schema/series.js";
import { entries, mapOf, object, oneOrMore, optional, parsedApart, required } from "../../input/schema/structures.js";
import { duration, integer, name, once, oneOf, scalar, text, timestamp } from "../../input/schema/values.js";
import { event } from "./events.js";
import { expectation, observation } from "./expectations.js";
import { metric } from "./metrics.js";
import { node, nodeGroup } from "./nodes.js";
import { workload } from "./workloads.js";

const FORMAT_VERSION = 1;

const version = once(() =>
  scalar(
    `${FORMAT_VERSION}, the newest format that this release reads; a later one needs an upgrade`,
    { const: FORMAT_VERSION },
    (value) => (String(value) === String(FORMAT_VERSION) ? FORMAT_VERSION : null),
  ),
);

export const manifestFile = once(() =>
  object({
    file: required(name(), "A file, a folder, a glob, or - for standard input."),
    namespace: optional(name(), "The namespace of the objects that state none."),
  }),
);

const scheduler = once(() =>
  object({
    scoringStrategy: optional(oneOf("LeastAllocated", "MostAllocated"), "Spread or pack. Default: LeastAllocated."),
  }),
);

export const topLevelFields = once(() => ({
  version: optional(version(), "The version of this format. Default: 1."),
  name: optional(text(), "Free text. Default: the file's name."),
  description: optional(text(), "Free text."),
  duration: optional(duration(), "Simulated time. Default: to the end of the series and job files."),
  measureFrom: optional(duration(), "The lead-in before this is left out of summaries and untimed expectations."),
  start: optional(timestamp(), "Wall-clock time at 0s. Default: the files' earliest, else 2026-01-05T00:00:00Z."),
  extends: optional(oneOrMore(name()), "Scenario files that this one overrides, in order."),
  seed: optional(integer(-Number.MAX_SAFE_INTEGER, Number.MAX_SAFE_INTEGER), "Seeds all randomness. Default: 0."),
  rules: optional(oneOf("v1.34", "classic"), "The controllers' rule set. Default: v1.34."),
  manifests: optional(
    parsedApart(() => oneOrMore(z.union([name(), manifestFile(), z.record(z.string(), z.unknown())]))),
    "Kubernetes objects: files, folders, globs, - for standard input, { file, namespace }, or objects inline.",
  ),
  ignore: optional(oneOrMore(name()), "Kinds in `manifests` to leave out."),
  nodeGroups: entries(nodeGroup, "Sets of like nodes. With no group, node pool or node, capacity is unlimited."),
  nodes: entries(node, "Single nodes that exist at 0s."),
  prices: optional(parsedApart(pricesSchema), "Discounts on the built-in catalogue's prices."),
  workloads: entries(workload, "Deployments and their like, or overrides for those in `manifests`."),
  metrics: entries(metric, "The load, and the values that HPAs read."),
  series: optional(
    parsedApart(() => mapOf(series)),
    "Series by name, for `use`.",
  ),

  events: entries(event, "Changes and faults at set times."),
  expect: entries(expectation, "What must hold for the run to pass."),
  observed: entries(observation, "What a real cluster did, to hold the run against."),
  ...gatherInputs((input) => input.fields()),
  scheduler: optional(scheduler(), "Settings of kube-scheduler."),
}));

export const topLevel = once(() =>
  object(topLevelFields(), {
    hpa: "It belongs inside an entry of workloads.",
    deployments: 'Did you mean "workloads"?',
    expectations: 'Did you mean "expect"?',
  }),
);
