import { labelValue, selectorOf, selects, ZONE_LABEL, type Labels } from "../../model/labels.js";
import { listed } from "../../model/names.js";
import { counted } from "../../model/numbers.js";
import type { Run } from "../../model/run.js";
import type { Scenario } from "../../model/scenario.js";
import { subjectName } from "../../model/subject.js";
import type { WorkloadSpec } from "../../model/workloads.js";
import type { Detector, FindingKinds, Symptom } from "../../wording/symptom.js";

function lopsided({ id, template }: WorkloadSpec, scenario: Scenario, run: Run): Symptom | [] {
  const constraint = template.spread.find(
    ({ topologyKey, whenUnsatisfiable }) => topologyKey === ZONE_LABEL && whenUnsatisfiable === "DoNotSchedule",
  );
  if (!constraint) return [];
  const subject = `workloads.${id}`;
  const suits = (labels: Labels): boolean =>
    selects(selectorOf(template.nodeSelector), labels) &&
    (template.nodeAffinity.required.length === 0 ||
      template.nodeAffinity.required.some((term) => selects(term.labels, labels)));
  const offered = scenario.nodeGroups
    .filter(({ maxSize }) => maxSize > 0)
    .flatMap(({ zones, machine }) => {
      const own = zones.length > 0 ? zones : [labelValue(machine.labels, ZONE_LABEL) ?? []].flat();
      return own.filter((zone) => suits({ ...machine.labels, [ZONE_LABEL]: zone }));
    });
  // Counting its pods visits those of the whole cluster, so it waits until a zone is known to be empty.
  const empty = [...new Set(offered)].filter(
    (zone) => !run.nodesAtEnd.some(({ labels }) => labelValue(labels, ZONE_LABEL) === zone && suits(labels)),
  );
  if (empty.length === 0) return [];
  const podsByZone = new Map<string, number>();
  for (const { labels, owners } of run.nodesAtEnd) {
    const zone = labelValue(labels, ZONE_LABEL);
    if (zone !== undefined && suits(labels))
      podsByZone.set(zone, (podsByZone.get(zone) ?? 0) + owners.filter((owner) => owner === subject).length);
  }
  if (podsByZone.size < constraint.minDomains || Math.max(0, ...podsByZone.values()) <= constraint.maxSkew) return [];
  const { durationMs: atMs } = scenario;
  return {
    kind: "SpreadIgnoresEmptyZones",
    subject,
    atMs,
    lastedMs: 0,
    podsByZone: [...podsByZone],
    empty,
    maxSkew: constraint.maxSkew,
  };
}

/** Workloads that end in fewer zones than their spread seems to promise. */
export function detectLopsidedSpreads(scenario: Scenario): Detector {
  return { hears: [], finish: (run) => scenario.workloads.flatMap((workload) => lopsided(workload, scenario, run)) };
}

declare module "../../wording/symptom.js" {
  interface Facts {
    SpreadIgnoresEmptyZones: { podsByZone: [zone: string, pods: number][]; empty: string[]; maxSkew: number };
  }
}

export const SPREAD_FINDINGS: FindingKinds<"SpreadIgnoresEmptyZones"> = {
  SpreadIgnoresEmptyZones: {
    rank: 208,
    meaning: "A spread over zones leaves out zones that have no node",
    words: ({ subject, podsByZone, empty, maxSkew }) => ({
      title: `The spread of ${subjectName(subject)} ignores ${listed(empty)}, where there is no node`,
      evidence: `At the end it has ${listed(podsByZone.map(([zone, pods]) => `${counted(pods, "pod")} in ${zone}`))}, with a maxSkew of ${maxSkew}. The scheduler counts only zones that have a node, so no pod waits, and no node is added there.`,
      cost: "The loss of one zone takes more of its pods than the constraint suggests.",
      suggestion: `Set minDomains: ${podsByZone.length + empty.length} on the constraint, or keep a node in each zone.`,
    }),
  },
};
