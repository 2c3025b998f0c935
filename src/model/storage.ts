import { ZONE_LABEL } from "./labels.js";
import type { NodeSelectorTerm } from "./pod-template.js";

/** A node must match one of the terms. */
export interface VolumeRule {
  /** A volume's `nodeAffinity`, a volume's zone label, or the `allowedTopologies` of an unbound claim's class. */
  source: "affinity" | "zone-label" | "class";
  terms: readonly NodeSelectorTerm[];
}

/** What a claim that has no volume yet asks for. */
export interface ClaimRequest {
  /** Null for the default class. */
  storageClass: string | null;
  /** It may be mounted on many nodes, as a network file system is. */
  isShared: boolean;
}

/** One of a StatefulSet's `volumeClaimTemplates`. */
export interface ClaimTemplate extends ClaimRequest {
  name: string;
}

export interface ClaimSpec extends ClaimRequest {
  namespace: string;
  name: string;
  /** Those of its volume; null while it has none. */
  rules: readonly VolumeRule[] | null;
}

export interface StorageClassSpec {
  name: string;
  isDefault: boolean;
  waitsForFirstConsumer: boolean;
  /** Empty for all nodes. */
  allowedTopologies: readonly NodeSelectorTerm[];
}

export interface StorageSpec {
  claims: readonly ClaimSpec[];
  classes: readonly StorageClassSpec[];
}

export function classOf({ storageClass }: ClaimRequest, { classes }: StorageSpec): StorageClassSpec | undefined {
  return classes.findLast(({ name, isDefault }) => (storageClass === null ? isDefault : name === storageClass));
}

/** Whether its new volume will belong to the zone of the first node that uses it. */
export function isZonal(request: ClaimRequest, storage: StorageSpec): boolean {
  return !request.isShared || (classOf(request, storage)?.waitsForFirstConsumer ?? false);
}

export function inZones(zones: readonly string[]): NodeSelectorTerm {
  return { labels: [{ key: ZONE_LABEL, operator: "In", values: zones }], fields: [] };
}

/** The zones that the rules name. */
export function zonesNamed(rules: readonly VolumeRule[]): string[] {
  const requirements = rules.flatMap(({ terms }) => terms).flatMap(({ labels }) => labels);
  const named = requirements.filter(({ key, operator }) => key === ZONE_LABEL && operator === "In");
  return [...new Set(named.flatMap(({ values }) => values))];
}
