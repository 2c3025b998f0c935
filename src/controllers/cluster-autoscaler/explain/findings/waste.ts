import { trackValueAt, type Track } from "../../../../engine/track.js";
import { MINUTE_MS } from "../../../../model/duration.js";
import type { Run } from "../../../../model/run.js";
import type { Scenario } from "../../../../model/scenario.js";
import { figuresOf } from "../../../../wording/figures.js";
import type { NodeWaste } from "../../../../wording/phrases.js";
import type { Span } from "../../../../wording/spans.js";
import { instantsOf, sumTracks, trackOf } from "../../../../wording/tracks.js";
import type { Usage } from "../../model/decisions.js";

interface Overstay {
  group: string;
  /** One for each node and time that it stayed in vain. */
  spans: readonly Span[];
  /** Nodes that the group needs whatever its minSize. */
  needed: number;
}

/** `wasteIn` reads these. */
export function isTargetSignal(signal: string): boolean {
  return signal.startsWith("nodeGroups.") && signal.endsWith(".target");
}

/** How many of the spans are under way at each time. */
function depthOf(spans: readonly Span[]): Track {
  return sumTracks(spans.map(({ fromMs, toMs }) => ({ timesMs: [fromMs, toMs], values: [1, 0] })));
}

export function groupNodeMs(run: Run, group: string): number {
  return (figuresOf(run, "nodeGroups", `nodeGroups.${group}`).nodeHours ?? 0) * 60 * MINUTE_MS;
}

/** The node time that could have been saved without going below the group's minimum, at its nodes' average price. */
export function wasteIn({ nodeGroups, durationMs }: Scenario, run: Run, { group, spans, needed }: Overstay): NodeWaste {
  const held = depthOf(spans);
  const target = trackOf(run.signals, `nodeGroups.${group}.target`);
  const floor = Math.max(needed, nodeGroups.find(({ name }) => name === group)?.minSize ?? 0);
  const instantsMs = instantsOf([held.timesMs, target.timesMs], 0, durationMs);
  const nodeMs = instantsMs.reduce((sumMs, atMs, index) => {
    const nodes = Math.min(Number(trackValueAt(held, atMs)), Number(trackValueAt(target, atMs)) - floor);
    return sumMs + Math.max(0, nodes) * ((instantsMs[index + 1] ?? atMs) - atMs);
  }, 0);
  const cost = figuresOf(run, "nodeGroups", `nodeGroups.${group}`).cost ?? null;
  return { nodeMs, money: cost && (cost * nodeMs) / groupNodeMs(run, group) };
}

export interface KeptNodes extends NodeWaste {
  /** The one that was kept longest comes first. The rest of the facts are about it. */
  nodes: string[];
  group: string;
  spans: Span[];
  usage: Usage;
}

/** Where the report shows them. */
export function evidenceOf({ nodes, spans }: KeptNodes): { spans: Span[]; shownOn: string[] } {
  return { spans, shownOn: nodes.map((node) => `nodes.${node}`) };
}
