import { formatDuration } from "../../../model/duration.js";
import type { Scenario } from "../../../model/scenario.js";
import type { DraftSection } from "../../../wording/charts.js";
import { letterOf } from "../../experiments/comparison.js";
import { fitSections } from "../charts/sections.js";
import type { ReportedRun } from "../inputs.js";
import { buildLanes } from "../lanes.js";
import { buildLog } from "../log.js";
import type { Span, TimelineData } from "../page-data.js";
import { buildSpans, subjectOfResult } from "../spans.js";
import { card, notes, runName } from "./blocks.js";
import { markup, type Content, type Markup } from "./markup.js";

const SPAN_KEYS: [Span["kind"], string][] = [
  ["unmeasured", "before measureFrom"],
  ["fault", "fault"],
  ["change", "scheduled change"],
  ["failure", "failed expectation"],
];

export function describeSetting({ durationMs, measureFromMs, startEpochMs, rules, seed }: Scenario): string {
  const start = new Date(startEpochMs).toISOString().slice(0, 16).replace("T", " ");
  const measured = measureFromMs > 0 ? `, measured from ${formatDuration(measureFromMs)}` : "";
  return `${formatDuration(durationMs)} from ${start} UTC${measured} · rules ${rules} · seed ${seed}`;
}

function notableSubjects({ findings, evaluation }: ReportedRun): string[] {
  const failed = evaluation.expectations.filter(({ passed }) => !passed);
  return [...failed.map(subjectOfResult), ...findings.flatMap(({ affected }) => affected)];
}

function hint(spans: readonly Span[], runs: readonly string[]): Markup {
  const glyph = (tone: string, shape: string, label: string): Markup =>
    markup`<li><i class="glyph tone-${runs.length > 0 ? "other" : tone}">${shape}</i>${label}</li>`;
  const spanKeys = SPAN_KEYS.filter(([kind]) => spans.some((span) => span.kind === kind)).map(
    ([kind, label]) => markup`<li><i class="swatch area tone-${kind}"></i>${label}</li>`,
  );
  return markup`<div class="hint">
    ${runs.length > 0 && markup`<ul class="legend runs">${runs.map((label, index) => markup`<li>${runName(label, index)}</li>`)}</ul>`}
    <ul class="legend">${glyph("up", "▲", "scale-up")}${glyph("down", "▼", "scale-down")}${glyph("other", "●", "other decision")}${spanKeys}</ul>
    <p>Drag to zoom, double-click to reset. Keys: ← → cursor, + − zoom, Shift ← → pan.</p>
  </div>`;
}

/** Everything that shares the time axis. Only a single run has lanes, as runs do not have the same nodes. */
export function timeline(
  runs: readonly (ReportedRun & { label?: string })[],
  drafts: readonly DraftSection[],
): { data: TimelineData; content: Content } {
  const durationMs = Math.max(...runs.map(({ scenario }) => scenario.durationMs));
  const [first] = runs;
  const labels = runs.flatMap(({ label }) => label ?? []);
  const charts = fitSections(drafts, runs.flatMap(notableSubjects));
  const spans = buildSpans(runs);
  const lanes = first && runs.length === 1 ? buildLanes(first.evaluation.run, durationMs) : null;
  const log = buildLog(runs.map(({ decisions }) => decisions));
  const data: TimelineData = {
    page: "timeline",
    durationMs,
    startEpochMs: first?.scenario.startEpochMs ?? 0,
    runs: labels.map((_, index) => letterOf(index)),
    sections: charts.sections,
    spans: spans.spans,
    flagged: [...new Set(runs.flatMap(({ findings }) => findings.flatMap(({ affected }) => affected)))],
    lanes: lanes?.lanes ?? { phases: [], nodes: [] },
    log: log.log,
  };
  const content = markup`<div>
    <div class="toolbar" data-slot="toolbar" role="group" aria-label="Time axis"></div>
    ${hint(data.spans, labels)}
    <div data-slot="charts"></div>
    <div class="notes">${notes([...charts.notes, ...spans.notes])}</div>
    ${data.lanes.nodes.length > 0 && card("Node lives", [markup`<div data-slot="lanes"></div>`, notes(lanes?.notes ?? [])])}
    ${card("Decision log", [markup`<div data-slot="log"></div>`, notes(log.notes)])}
  </div>`;
  return { data, content };
}
