import { trackValueAt } from "../../../../engine/track.js";
import type { Decision, DecisionFor } from "../../../../model/decision.js";
import { amountOf } from "../../../../model/resources.js";
import type { Run } from "../../../../model/run.js";
import type { Scenario } from "../../../../model/scenario.js";
import { effectiveRequest } from "../../../../state/placement/pod-requests.js";
import { lengthMs, measuredSpan, overlap, spansWhere, totalMs, type Span } from "../../../../wording/spans.js";
import { trackOf } from "../../../../wording/tracks.js";
import { lastingMs } from "../../../../wording/episodes.js";

type Keeper = DecisionFor<"BlockedByPod" | "NotUnderutilized">;

/** One cause that kept one node for long. */
export interface Hold {
  decision: Keeper;
  spans: Span[];
}

/** Whether all DaemonSets together could lift an empty node of some group over its threshold. */
function hasHeavyDaemonSets({ workloads, nodeGroups, nodes, clusterAutoscaler }: Scenario): boolean {
  const daemonSets = workloads.filter(({ kind }) => kind === "DaemonSet");
  const threshold = Math.min(
    clusterAutoscaler?.["scale-down-utilization-threshold"] ?? Infinity,
    ...nodeGroups.map(({ options }) => options.scaleDownUtilizationThreshold ?? Infinity),
  );
  return ["cpu", "memory"].some((resource) => {
    const requested = daemonSets.reduce((sum, { template }) => sum + effectiveRequest(template, resource), 0);
    return [...nodeGroups, ...nodes].some(
      ({ machine }) => requested > threshold * amountOf(machine.allocatable, resource),
    );
  });
}

/** Follows the nodes that a pod, or their DaemonSets, keep. A decision tells when that begins, and signals when it lapses. */
export class Holds {
  private readonly open = new Map<string, Keeper>();
  private readonly long: { decision: Keeper; span: Span }[] = [];
  private readonly countsPods: boolean;

  constructor(private readonly scenario: Scenario) {
    this.countsPods = hasHeavyDaemonSets(scenario);
  }

  records(signal: string): boolean {
    return (
      signal.startsWith("nodes.") && (signal.endsWith(".unremovable") || (this.countsPods && signal.endsWith(".pods")))
    );
  }

  onDecision(decision: Decision): void {
    const { action, reason, subject, atMs } = decision;
    if (action !== "keep" && action !== "unneeded" && reason !== "NodeLost") return;
    this.close(subject, atMs);
    const byDaemonSets = decision.reason === "NotUnderutilized" && decision.details.onlyDaemonSets && this.countsPods;
    if (decision.reason === "BlockedByPod" || byDaemonSets) this.open.set(subject, decision);
  }

  finish(run: Run): Hold[] {
    for (const subject of [...this.open.keys()]) this.close(subject, this.scenario.durationMs);
    return this.long
      .map(({ decision, span }) => ({ decision, spans: heldSpans(decision, span, run) }))
      .filter(({ spans }) => totalMs(spans) >= lastingMs(this.scenario));
  }

  private close(subject: string, atMs: number): void {
    const decision = this.open.get(subject);
    if (!decision) return;
    this.open.delete(subject);
    const span = overlap({ fromMs: decision.atMs, toMs: atMs }, measuredSpan(this.scenario));
    if (lengthMs(span) >= lastingMs(this.scenario)) this.long.push({ decision, span });
  }
}

function heldSpans({ subject, reason, atMs }: Keeper, span: Span, { signals }: Run): Span[] {
  const kept = spansWhere(trackOf(signals, `${subject}.unremovable`), span, (value) => value === reason);
  if (reason === "BlockedByPod") return kept;
  const pods = trackOf(signals, `${subject}.pods`);
  const daemons = Number(trackValueAt(pods, atMs));
  return kept.flatMap((part) => spansWhere(pods, part, (count) => Number(count) <= daemons));
}
