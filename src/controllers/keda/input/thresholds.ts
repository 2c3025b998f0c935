// Upstream: keda/pkg/scalers/, for the scalers whose keys do not fit a row of the table.

import type { Metadata } from "./metadata.js";
import { FRACTIONAL_SCALERS, type ScalerRow, WHOLE_SCALERS } from "./scaler-table.js";

/** One metric of a trigger. A value is undefined where the manifest must give it and does not. */
export interface Thresholds {
  /** Null where no key of the manifest holds the target. */
  targetKey: string | null;
  target: number | undefined;
  activationKey: string | null;
  activation: number | undefined;
}

type Reader = (metadata: Metadata) => Thresholds[];

/** Below any value. */
const ALWAYS_ACTIVE = -1;

function fromRow(
  [targetKey, target, activationKey, activation = 0]: ScalerRow,
  isWhole: boolean,
  metadata: Metadata,
): Thresholds {
  const isElsewhere = metadata.text(`${targetKey}FromEnv`) !== undefined;
  return {
    targetKey,
    target: metadata.number(targetKey, isWhole) ?? (isElsewhere ? undefined : (target ?? undefined)),
    activationKey,
    activation: metadata.number(activationKey, isWhole) ?? activation ?? undefined,
  };
}

function fixed(target: number | undefined, activation = 0): Thresholds[] {
  return [{ targetKey: null, target, activationKey: null, activation }];
}

function rabbitmq(metadata: Metadata): Thresholds[] {
  const [mode, value, length] = ["mode", "value", "queueLength"].map((key) => metadata.text(key));
  if (length !== undefined && (mode ?? value) !== undefined)
    metadata.neverReady("queueLength", "stands beside mode and value", "Keep one form.");
  else if ((mode === undefined) !== (value === undefined))
    metadata.neverReady(mode ? "value" : "mode", "missing, though mode and value go together", "Give both.");
  return [fromRow([length === undefined ? "value" : "queueLength", 20, "activationValue"], false, metadata)];
}

function datadog(metadata: Metadata): Thresholds[] {
  const targetKey =
    metadata.text("targetValue") === undefined && metadata.text("queryValue") ? "queryValue" : "targetValue";
  const activationKey = metadata.flag("useClusterAgentProxy") ? "activationTargetValue" : "activationQueryValue";
  return [fromRow([targetKey, null, activationKey], false, metadata)];
}

function redisStreams(metadata: Metadata): Thresholds[] {
  const hasLag = (metadata.text("lagCount") ?? "0") !== "0";
  const key =
    metadata.text("consumerGroup") === undefined ? "streamLength" : hasLag ? "lagCount" : "pendingEntriesCount";
  return [fromRow([key, 5, "activationLagCount"], true, metadata)];
}

/** One metric for each target that is set. */
function solace(keys: string[], metadata: Metadata): Thresholds[] {
  const set = keys.filter((key) => (metadata.text(key) ?? "0") !== "0");
  return (set.length > 0 ? set : keys.slice(0, 1)).map((key) =>
    fromRow([key, null, `activation${key.charAt(0).toUpperCase()}${key.slice(1)}`], true, metadata),
  );
}

function githubRunner(metadata: Metadata): Thresholds[] {
  const thresholds = fromRow(["targetWorkflowQueueLength", 1, ""], true, metadata);
  // It counts whole jobs, and is active from the target up.
  return [{ ...thresholds, activationKey: null, activation: (thresholds.target ?? 1) - 1 }];
}

function rowReaders(rows: Record<string, ScalerRow>, isWhole: boolean): [string, Reader][] {
  return Object.entries(rows).map(([type, row]) => [type, (metadata) => [fromRow(row, isWhole, metadata)]]);
}

const DIRECT_MESSAGING_RATES = ["TxByte", "AverageTxByte", "TxMsg", "AverageTxMsg"];

const READERS = new Map<string, Reader>([
  ...rowReaders(WHOLE_SCALERS, true),
  ...rowReaders(FRACTIONAL_SCALERS, false),
  ...Object.entries<Reader>({
    rabbitmq,
    datadog,
    "redis-streams": redisStreams,
    "redis-cluster-streams": redisStreams,
    "redis-sentinel-streams": redisStreams,
    "github-runner": githubRunner,
    cron: () => fixed(1),
    "forgejo-runner": () => fixed(1),
    "selenium-grid": (metadata) => fixed(1, metadata.number("activationThreshold", true)),
    external: () => fixed(undefined),
    "external-push": () => fixed(undefined),
    "solace-event-queue": (metadata) =>
      solace(["messageCountTarget", "messageSpoolUsageTarget", "messageReceiveRateTarget"], metadata),
    "solace-direct-messaging": (metadata) =>
      solace(
        DIRECT_MESSAGING_RATES.map((rate) => `aggregatedClient${rate}RateTarget`),
        metadata,
      ).map((each) => ({ ...each, activation: ALWAYS_ACTIVE })),
  }),
]);

export const SCALER_TYPES: readonly string[] = [...READERS.keys(), "cpu", "memory"];

export function readThresholds(type: string, metadata: Metadata): Thresholds[] {
  return READERS.get(type)?.(metadata) ?? fixed(undefined);
}
