import type { BlockingReason } from "../../controllers/cluster-autoscaler/model/decisions.js";
import { standingReasons } from "../../controllers/cluster-autoscaler/run/scale-down/drainability.js";
import { groupedBy, isRecord } from "../../engine/collections.js";
import { listIn } from "../../input/manifests/plain.js";
import { labelValue, selects } from "../../model/labels.js";
import { listed } from "../../model/names.js";
import type { Scenario } from "../../model/scenario.js";
import { ANNOTATIONS } from "../../model/well-known.js";
import { comment, flow, type Value } from "../yaml-lines.js";

const NAMES_A_GROUP = /^(summary\.)?(nodeGroups|clusterAutoscaler)\./;

const PROTECTIONS: Partial<Record<BlockingReason, string>> = {
  NotSafeToEvictAnnotation: "annotated safe-to-evict: false",
  LocalStorageRequested: "with local storage",
  NotReplicated: "that no known controller owns",
  UnmovableKubeSystemPod: "in kube-system without a budget",
};

/** The pods and nodes that Cluster Autoscaler leaves alone, and that Karpenter would not. */
export function protectionNotes({ workloads, runners, nodes, pdbs, clusterAutoscaler: flags }: Scenario): string[] {
  if (!flags) return ["Cluster Autoscaler was off, so Karpenter will remove nodes that never went before."];
  const owners = [
    ...workloads.filter(({ kind }) => kind !== "DaemonSet"),
    ...runners.map((pool) => ({ ...pool, controllerKind: "Job" })),
  ];
  const exposed = owners.flatMap(({ id, template, controllerKind }) => {
    if (template.mirror || labelValue(template.annotations, ANNOTATIONS.doNotDisrupt) === "true") return [];
    const hasBudget = pdbs.some(
      ({ namespace, selector }) => namespace === template.namespace && selects(selector, template.labels),
    );
    const [reason] = standingReasons(template, controllerKind, flags).filter(
      (each) => each !== "UnmovableKubeSystemPod" || !hasBudget,
    );
    return reason ? { id, reason } : [];
  });
  const pinned = nodes.filter(
    ({ group, annotations }) => group !== null && labelValue(annotations, ANNOTATIONS.scaleDownDisabled) === "true",
  );
  return [
    ...[...groupedBy(exposed, ({ reason }) => reason)].map(
      ([reason, own]) =>
        `Cluster Autoscaler protects pods ${PROTECTIONS[reason]}, and Karpenter would evict them: ${listed(
          own.map(({ id }) => id),
          20,
        )}. To protect them, annotate them ${ANNOTATIONS.doNotDisrupt}: "true".`,
    ),
    ...(pinned.length > 0
      ? [
          `scale-down-disabled means nothing to Karpenter: ${listed(
            pinned.map(({ name }) => name),
            20,
          )}. Its annotation is ${ANNOTATIONS.doNotDisrupt}.`,
        ]
      : []),
  ];
}

export function settingNotes({ nodeGroups }: Scenario): string[] {
  const floors = nodeGroups.filter(({ minSize }) => minSize > 0).map(({ name, minSize }) => `${minSize} of ${name}`);
  const unpriced = nodeGroups.filter(({ pricePerHour }) => pricePerHour === null).map(({ name }) => name);
  return [
    ...(floors.length > 0
      ? [
          `A pool has no minSize (${listed(floors, 10)}), and shrinks to no node at all. Part of any saving comes from that.`,
        ]
      : []),
    ...(unpriced.length > 0
      ? [`${listed(unpriced, 10)} had no price, and a type needs one: 0 is written. Give it the real one.`]
      : []),
    "Karpenter has no utilization threshold, no delay after a scale-up and no expander. It removes any node whose pods fit elsewhere, up to 10% of a pool at a time.",
  ];
}

/** Null if nothing is left of it. */
function translatedEvent(event: Record<string, unknown>): Record<string, unknown> | null {
  const entries = Object.entries(event).map(([key, value]): [string, unknown] => {
    if (!isRecord(value)) return [key, value];
    if (key === "set")
      return [key, Object.fromEntries(Object.entries(value).filter(([path]) => !NAMES_A_GROUP.test(path)))];
    const { group: pool, ...rest } = value;
    return [key, pool === undefined ? value : { ...rest, pool, ...(rest.mode === "rejected" && { mode: "stockout" }) }];
  });
  return entries.some(([key, value]) => key === "set" && isRecord(value) && Object.keys(value).length === 0)
    ? null
    : Object.fromEntries(entries);
}

/** What the scenario says of node groups outside their own list. `written` is all of it, as plain data. */
export function referenceLines(written: unknown, { expectations, observed }: Scenario): string[] {
  const events = listIn(written, "events").filter(isRecord);
  const translated = events.flatMap((event) => translatedEvent(event) ?? []);
  const dropped = (key: string, signals: string[]): string[] => {
    const named = signals.filter((signal) => NAMES_A_GROUP.test(signal));
    return named.length > 0
      ? [
          ...comment(`Some of these name node groups (${listed(named)}). Copy in those that still apply.`),
          `${key}: null`,
        ]
      : [];
  };
  const eventLines = [
    ...comment("Events now name pools. Those that set a group's size are left out."),
    translated.length > 0 ? "events:" : "events: null",
    ...translated.map((event) => `  - ${flow(event as Value)}`),
  ];
  return [
    ...(JSON.stringify(translated) === JSON.stringify(events) ? [] : eventLines),
    ...dropped(
      "expect",
      expectations.flatMap(({ checks }) => checks.map(({ signal }) => signal)),
    ),
    ...dropped(
      "observed",
      observed.map(({ signal }) => signal),
    ),
  ];
}
