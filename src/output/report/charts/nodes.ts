import type { Track } from "../../../engine/track.js";
import { counted } from "../../../model/numbers.js";
import { hasUnlimitedCapacity, type MachinePoolSpec } from "../../../model/scenario.js";
import { inCurrency, type Unit } from "../../../model/signals.js";
import { scopeOf } from "../../../model/subject.js";
import {
  type ChartSource,
  type DraftChart,
  type DraftLine,
  type DraftSection,
  signalTrack,
  unlessEmpty,
  unlessFlat,
} from "../../../wording/charts.js";
import { peakOf, scaledTrack, settingTrack, sumTracks } from "../../../wording/tracks.js";

/** More colours than this cannot be told apart. */
const STACKED_GROUPS = 6;
const ABOUT_NODES = ["cluster", "nodeGroups", "nodes"];

interface Group {
  spec: MachinePoolSpec;
  nodes: Track;
}

function goalLines(source: ChartSource, { name }: MachinePoolSpec): DraftLine[] {
  const maxSize = source.scenario.nodeGroups.find((group) => group.name === name)?.maxSize;
  if (maxSize === undefined) return [];
  const changes = source.scenario.events.filter((event) => event.kind === "setGroupSize");
  const limit = settingTrack(
    maxSize,
    changes.filter(({ group }) => group === name).map((event) => [event.atMs, event.maxSize]),
  );
  return [
    { label: "target", tone: "wanted", style: "dashed", track: signalTrack(source, `nodeGroups.${name}.target`) },
    { label: "maxSize", tone: "neutral", style: "limit", track: limit },
  ];
}

function stackedLines(groups: readonly Group[], all: Track): DraftLine[] {
  const shown = groups.length > STACKED_GROUPS + 1 ? groups.slice(0, STACKED_GROUPS) : groups;
  const others = groups.slice(shown.length).map(({ nodes }) => nodes);
  const ungrouped = sumTracks([all, ...groups.map(({ nodes }) => scaledTrack(nodes, -1))]);
  const stacks: Omit<DraftLine, "style">[] = [
    { label: "in no group", tone: "neutral", track: ungrouped },
    ...shown.map(({ spec, nodes }, index) => ({ label: spec.name, tone: index, track: nodes })),
    { label: counted(others.length, "other group"), tone: STACKED_GROUPS, track: sumTracks(others) },
  ];
  return stacks.flatMap((stack) => unlessFlat({ ...stack, style: "stack" }));
}

function nodesChart(source: ChartSource, groups: readonly Group[], onlyGroup: Group | undefined): DraftChart {
  const all = signalTrack(source, "cluster.nodes");
  const total: DraftLine = { label: "nodes", tone: "neutral", style: "line", track: all, compared: true };
  const lines: DraftLine[] = onlyGroup
    ? [{ ...total, tone: 0, style: "area" }, ...goalLines(source, onlyGroup.spec)]
    : [...stackedLines(groups, all), total];
  const about = new Set([...ABOUT_NODES, ...groups.map(({ spec }) => scopeOf(spec.subject))]);
  return { title: "Nodes by group", unit: "count", about: [...about], lines };
}

function levelChart(title: string, unit: Unit, line: Omit<DraftLine, "style">): DraftChart {
  return { title, unit, about: ["cluster"], lines: [{ ...line, style: "area", compared: true }] };
}

function requestsChart(source: ChartSource, resource: "cpu" | "memory", unit: Unit): DraftChart {
  const trackOf = (field: string): Track => signalTrack(source, `cluster.${resource}${field}`);
  return {
    title: `Requested against allocatable: ${resource}`,
    unit,
    about: ["cluster"],
    lines: [
      { label: "requested", tone: "demand", style: "area", track: trackOf("Requested") },
      { label: "allocatable", tone: "supply", style: "line", track: trackOf("Allocatable"), compared: true },
    ],
  };
}

/** Of cpu and memory, the one that fills the nodes more. */
function fullestResourceCharts(source: ChartSource): DraftChart[] {
  const peak = (signal: string): number => peakOf(signalTrack(source, `cluster.${signal}`));
  const isMemory = peak("memoryRequested") / peak("memoryAllocatable") > peak("cpuRequested") / peak("cpuAllocatable");
  const [cpu, memory] = [requestsChart(source, "cpu", "cores"), requestsChart(source, "memory", "bytes")];
  return [...unlessEmpty(isMemory ? memory : cpu), { ...(isMemory ? cpu : memory), isDispensable: true }];
}

function groupChart(source: ChartSource, { spec, nodes }: Group): DraftChart {
  const registered: DraftLine = { label: "nodes", tone: "supply", style: "area", track: nodes, compared: true };
  const lines = [registered, ...goalLines(source, spec)];
  return { title: "Nodes", unit: "count", about: [spec.subject], lines };
}

export function nodeSection(source: ChartSource): DraftSection {
  const { scenario } = source;
  const section = { title: "Nodes", noun: "node group" };
  if (hasUnlimitedCapacity(scenario)) return { ...section, charts: [], subjects: [] };
  const groups = scenario.machinePools
    .map((spec) => ({ spec, nodes: signalTrack(source, `${spec.subject}.nodes`) }))
    .sort((a, b) => peakOf(b.nodes) - peakOf(a.nodes));
  const onlyGroup = groups.length === 1 && scenario.nodes.every(({ pool }) => pool !== null) ? groups[0] : undefined;
  const pending = signalTrack(source, "cluster.pendingPods");
  const cost = signalTrack(source, "cluster.costPerHour");
  return {
    ...section,
    charts: [
      nodesChart(source, groups, onlyGroup),
      ...unlessEmpty(levelChart("Pending pods", "count", { label: "pending", tone: "trouble", track: pending })),
      ...fullestResourceCharts(source),
      ...unlessEmpty(
        levelChart("Cost per hour", inCurrency("money", scenario.currency), {
          label: "cost",
          tone: "wanted",
          track: cost,
        }),
      ),
    ],
    subjects: (onlyGroup ? [] : groups).map((group) => ({
      subject: group.spec.subject,
      label: group.spec.name,
      charts: [groupChart(source, group)],
    })),
  };
}
