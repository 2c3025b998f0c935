import { isTimeZone, parseCron } from "../../../model/cron.js";
import { type RunnerRegistration, type RunnerScope, SELF_HOSTED } from "../../../model/github.js";
import type { Requirement } from "../../../model/labels.js";
import type { QueueMetricSpec, ValueMetricSpec } from "../../../model/metrics.js";
import { KAFKA_SCALERS, PARTITIONED_SCALERS, type PartitionCap, type TriggerSource } from "../model/spec.js";
import type { Metadata } from "./metadata.js";
import { QUEUE_SCALERS } from "./scaler-table.js";

type Outside = ValueMetricSpec | QueueMetricSpec;

const ALWAYS_COUNT_HELD = [...KAFKA_SCALERS, "azure-eventhub", "azure-servicebus", "nats-jetstream", "selenium-grid"];
/** Azure's peek shows no more messages than this, and then the scaler asks for the whole count. */
const AZURE_PEEK_LIMIT = 32;

function countsHeldFrom(type: string, metadata: Metadata): number | null {
  if (type === "azure-queue")
    return metadata.text("queueLengthStrategy")?.toLowerCase() === "visibleonly" ? AZURE_PEEK_LIMIT : 0;
  if (type === "aws-sqs-queue") return metadata.flag("scaleOnInFlight", true) ? 0 : null;
  if (type !== "rabbitmq") return ALWAYS_COUNT_HELD.includes(type) ? 0 : null;
  const protocol = metadata.text("protocol") ?? "auto";
  const isHttp = (protocol === "auto" ? (metadata.text("host") ?? "") : protocol).startsWith("http");
  return isHttp && !metadata.flag("excludeUnacknowledged") ? 0 : null;
}

function partitionCap(type: string, metadata: Metadata, entry: Outside | undefined): PartitionCap | null {
  const isKafka = KAFKA_SCALERS.includes(type);
  if (!PARTITIONED_SCALERS.includes(type) || (isKafka && metadata.flag("allowIdleConsumers"))) return null;
  for (const key of isKafka ? ["limitToPartitionsWithLag", "excludePersistentLag"] : []) {
    if (metadata.flag(key))
      metadata.place.at(key).warn("not simulated: it needs each partition's lag. The whole lag counts.");
  }
  const evenly = isKafka && metadata.flag("ensureEvenDistributionOfPartitions");
  if (entry?.partitions === null) {
    const message = `${type} asks for at most one pod for each partition, and the run has no such cap. Give partitions in metrics.${entry.id}.`;
    metadata.place.warn(message, "triggers with no partitions");
  }
  return entry?.partitions ? { partitions: entry.partitions, evenly, boundsActivity: type === "liiklus" } : null;
}

export function entrySource(type: string, metadata: Metadata, entry: Outside | undefined): TriggerSource {
  const stated = entry?.kind === "queue" ? entry.countInFlight : null;
  const own = countsHeldFrom(type, metadata);
  if (type === "external-push")
    metadata.place.warn("a push between polls is not simulated: only a poll wakes the workload.");
  return {
    kind: "entry",
    metricId: entry?.id ?? null,
    cap: partitionCap(type, metadata, entry),
    mostValue: type === "gcp-storage" ? (metadata.number("maxBucketItemsToScan", true) ?? 1000) : null,
    countsHeldFrom: stated === null ? own : stated ? 0 : null,
    isQueue: QUEUE_SCALERS.test(type) && (type !== "rabbitmq" || !/Rate|Time/.test(metadata.text("mode") ?? "")),
  };
}

function needed(metadata: Metadata, key: string, example: string): string {
  const written = metadata.text(key);
  if (written === undefined) metadata.neverReady(key, "missing", `Give one such as "${example}".`);
  return written ?? example;
}

function cronSource(metadata: Metadata): TriggerSource {
  const [start, end] = [needed(metadata, "start", "0 8 * * *"), needed(metadata, "end", "0 18 * * *")];
  const timeZone = needed(metadata, "timezone", "Etc/UTC");
  needed(metadata, "desiredReplicas", "2");
  const desiredReplicas = metadata.number("desiredReplicas", true) ?? 1;
  if (!isTimeZone(timeZone))
    metadata.neverReady("timezone", `"${timeZone}" is not a time zone`, "Write a name such as Europe/Berlin.");
  if (start === end) metadata.neverReady("end", "is the same as start", "Change one.");
  if (desiredReplicas === 0)
    metadata.neverReady("desiredReplicas", "is 0", "Describe the hours in which pods are wanted instead.");
  for (const [key, schedule] of Object.entries({ start, end })) {
    const parsed = parseCron(schedule, { descriptors: false });
    if ("problem" in parsed) metadata.neverReady(key, parsed.problem, 'Write a schedule such as "30 8 * * 1-5".');
  }
  return { kind: "cron", start, end, timeZone, desiredReplicas };
}

/** One clause of a selector as kubectl takes it; null if it is none. */
function requirementOf(clause: string): Requirement | null {
  const [, not, key, sign, value = "", word, values = ""] =
    /^(!\s*)?([\w./-]+)(?:\s*(==?|!=)\s*([\w.-]*)|\s+(in|notin)\s*\(([^()]*)\))?$/.exec(clause.trim()) ?? [];
  if (key === undefined || (not && (sign ?? word))) return null;
  if (sign) return { key, operator: sign === "!=" ? "NotIn" : "In", values: [value] };
  if (word)
    return { key, operator: word === "in" ? "In" : "NotIn", values: values.split(",").map((each) => each.trim()) };
  return { key, operator: not ? "DoesNotExist" : "Exists", values: [] };
}

function podsSource(metadata: Metadata, namespace: string): TriggerSource {
  const written = needed(metadata, "podSelector", "app=web");
  const clauses = written.split(/,(?![^()]*\))/).map(requirementOf);
  if (clauses.includes(null))
    metadata.neverReady("podSelector", `"${written}" is not a selector`, 'Write one such as "app=web,tier in (a,b)".');
  return {
    kind: "pods",
    namespace,
    selector: clauses.filter((each) => each !== null),
    groupByNode: metadata.flag("groupByNode"),
  };
}

function githubSource(metadata: Metadata, id: string): TriggerSource {
  const owner = metadata.text("owner");
  const repositories = owner === undefined ? [] : metadata.list("repos").map((repo) => `${owner}/${repo}`);
  const [only] = repositories.length === 1 ? repositories : [];
  const ofOwner: RunnerScope | null =
    owner === undefined
      ? null
      : { kind: metadata.text("runnerScope") === "ent" ? "enterprise" : "organization", name: owner };
  const pool: RunnerRegistration = {
    id,
    scope: only === undefined ? ofOwner : { kind: "repository", name: only },
    labels: metadata.list("labels"),
    defaultLabels: metadata.flag("noDefaultLabels") ? [] : [SELF_HOSTED, "linux", "x64"],
    scaleSet: null,
  };
  if (metadata.text("labelsFromEnv"))
    metadata.place.at("labelsFromEnv").warn("the variable is not read. Give labels here.");
  return { kind: "github", pool, repositories: repositories.length > 0 ? repositories : null };
}

/** Null for a type that reads an entry of `metrics`. */
export function ownSource(type: string, metadata: Metadata, id: string, namespace: string): TriggerSource | null {
  if (type === "cron") return cronSource(metadata);
  if (type === "kubernetes-workload") return podsSource(metadata, namespace);
  return type === "github-runner" ? githubSource(metadata, id) : null;
}
