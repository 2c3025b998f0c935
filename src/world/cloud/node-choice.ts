import type { NodeChoice, NodeEventKind } from "../../model/events.js";
import { HOSTNAME_LABEL, selects } from "../../model/labels.js";
import type { Recorder } from "../../model/recorder.js";
import type { Node } from "../../state/node.js";

/** The nodes that an event strikes. A `count` takes the oldest of the ready ones. */
function chooseNodes(nodes: readonly Node[], { names, group, pool, selector, count }: NodeChoice): Node[] {
  const named = names && new Set(names);
  const matching = nodes.filter(
    (node) =>
      (named === null || named.has(node.name)) &&
      (group === null || node.group === group) &&
      (pool === null || node.pool === pool) &&
      (selector === null || selects(selector, { ...node.machine.labels, [HOSTNAME_LABEL]: node.host.hostname })),
  );
  return count === null ? matching : matching.filter((node) => node.condition === "ready").slice(0, count);
}

/** The same, and a decision says so if the event finds fewer than it names. */
export function struckNodes(
  among: readonly Node[],
  event: { kind: NodeEventKind; nodes: NodeChoice },
  recorder: Recorder,
): Node[] {
  const nodes = chooseNodes(among, event.nodes);
  const wanted = event.nodes.count ?? event.nodes.names?.length ?? 1;
  if (nodes.length < wanted) {
    const details = { event: event.kind, wanted, found: nodes.length };
    recorder.record({ controller: "event", subject: "cluster", action: "none", reason: "NoNodeMatched", details });
  }
  return nodes;
}
