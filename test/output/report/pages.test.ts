import { describe, expect, it } from "vitest";
import { evaluateScenario } from "../../../src/analysis/evaluate.js";
import { trackValueAt } from "../../../src/engine/track.js";
import { BUDGET } from "../../../src/output/report/budget.js";
import { fromGaps } from "../../../src/output/report/packing.js";
import type { SweepData, TimelineData } from "../../../src/output/report/page-data.js";
import { comparisonPage } from "../../../src/output/report/pages/comparison.js";
import { renderPage } from "../../../src/output/report/pages/frame.js";
import { runPage } from "../../../src/output/report/pages/run.js";
import { sweepPage } from "../../../src/output/report/pages/sweep.js";
import { recordForReport } from "../../../src/output/report/recording.js";
import { scenarioFrom } from "../../support/scenario.js";
import { manyWorkloads, ODD_TEXT, rush } from "./scenarios.js";

const MINUTE_MS = 60_000;
const htmlOf = (page) => renderPage(page, { script: "", style: "" });

async function report(written: object, ...plans) {
  const scenario = await scenarioFrom(written);
  const { plan, finish } = recordForReport(scenario);
  return { ...finish(evaluateScenario(scenario, plan, ...plans)), findings: [], warnings: [] };
}

const dataOf = async (written: object) => runPage(await report(written)).data as TimelineData;
const chartsOf = ({ sections }: TimelineData) =>
  sections.flatMap(({ charts, subjects }) => [...charts, ...subjects.flatMap((subject) => subject.charts)]);

/** What the legend of a chart shows with the cursor at that minute. */
function legendAt(data: TimelineData, title: string, minute: number) {
  const { lines, gapsSeconds } = chartsOf(data).find((chart) => chart.title === title)!;
  const timesMs = fromGaps(gapsSeconds);
  return Object.fromEntries(
    lines.map(({ label, values }) => [label, trackValueAt({ timesMs, values }, minute * MINUTE_MS)]),
  );
}

describe("a run's page", () => {
  it("charts demand against what the ready pods can serve, and the nodes that they take", async () => {
    const data = await dataOf(rush());
    expect(legendAt(data, "Demand against capacity: cpu", 25)).toEqual({
      demand: 12,
      "ready pods can serve": 8,
      unmet: 4,
    });
    expect(legendAt(data, "Replicas", 25)).toEqual({ ready: 8, wanted: 8, pending: 0, maxReplicas: 8 });
    expect(legendAt(data, "Nodes by group", 25)).toEqual({ nodes: 2, target: 2, maxSize: 5 });
    expect(legendAt(data, "Cost per hour", 25)).toEqual({ cost: 2 });
    expect(data.lanes.nodes.map(({ name }) => name)).toEqual(["general-1", "general-2"]);
  });

  it("has only the charts that apply", async () => {
    const data = await dataOf({
      duration: "10m",
      runners: [{ name: "ci", repository: "acme/app", replicas: 1 }],
      jobs: [{ at: "1m", count: 3, duration: "5m" }],
    });
    expect(chartsOf(data).map(({ title }) => title)).toEqual(["Runners", "Job queue"]);
    expect(legendAt(data, "Job queue", 2)).toEqual({ queued: 2 });
  });

  it("moves a limit when an event sets it", async () => {
    const data = await dataOf(rush({ events: [{ at: "20m", set: { "workloads.web.hpa.maxReplicas": 9 } }] }));
    expect([19, 20].map((minute) => legendAt(data, "Replicas", minute).maxReplicas)).toEqual([8, 9]);
  });

  it("marks a readiness failure as a fault of its workload, and names the pool of a drain", async () => {
    const { spans } = await dataOf({
      duration: "3m",
      instanceTypes: [
        {
          name: "t",
          capacity: { cpu: 4, memory: "16Gi", pods: 58 },
          offerings: [{ zone: "zone-a", capacityType: "on-demand", pricePerHour: 1 }],
        },
      ],
      nodePools: [{ name: "general" }],
      workloads: [{ name: "web" }],
      events: [
        { at: "1m", readinessFailure: { workload: "web", count: 1, for: "1m" } },
        { at: "2m", drain: { pool: "general", count: 1 } },
      ],
    });
    expect(spans).toMatchObject([
      { kind: "fault", subject: "workloads.web", fromMs: MINUTE_MS, toMs: 2 * MINUTE_MS },
      { label: "Drain: 1 node of general" },
    ]);
  });

  it("marks an outage in a run so long that its metrics are thinned", async () => {
    const { spans } = await dataOf({
      duration: "7d",
      workloads: [{ name: "web" }],
      metrics: [{ name: "load", value: { "0s": 1, "40m": null, "45m": 1 } }],
    });
    expect(spans).toMatchObject([{ kind: "fault", fromMs: 40 * MINUTE_MS, toMs: 45 * MINUTE_MS }]);
  });

  it("marks faults, outages and the stretches in which an expectation failed", async () => {
    const { spans } = await dataOf(
      rush({
        metrics: [{ workload: "web", name: "cpu", total: { "0s": 1, "10m": 12, "30m": 1, "40m": null, "45m": 1 } }],
        events: [{ at: "55m", provisioningFailure: { group: "general", mode: "stockout" } }],
        expect: [{ to: "35m", "metrics.web:cpu.value": { max: 5 } }, { "cluster.nodes": { max: 9 } }],
      }),
    );
    expect(
      spans.map(({ kind, subject, fromMs, toMs }) => [kind, subject, fromMs / MINUTE_MS, toMs / MINUTE_MS]),
    ).toEqual([
      ["fault", null, 55, 60],
      ["fault", "workloads.web", 40, 45],
      ["failure", "metrics.web:cpu", 10, 30],
    ]);
  });

  it("plots what was observed over the run", async () => {
    const data = await dataOf(
      rush({ observed: [{ signal: "workloads.web.replicas", series: { "0s": 2, "12m": 7 } }] }),
    );
    expect(legendAt(data, "Simulated against observed", 25)).toEqual({ observed: 7, simulated: 8 });
  });

  it("stacks the largest of many groups, and the rest as one", async () => {
    const nodeGroups = Array.from({ length: 10 }, (_, index) => ({
      name: `g${index + 1}`,
      minSize: index + 1,
      maxSize: 10,
      allocatable: { cpu: 1, memory: "1Gi" },
    }));
    const legend = legendAt(await dataOf({ duration: "1m", nodeGroups }), "Nodes by group", 0);
    expect(legend).toEqual({ g10: 10, g9: 9, g8: 8, g7: 7, g6: 6, g5: 5, "4 other groups": 10, nodes: 55 });
  });

  it("totals many workloads, leads with one that failed, and says which have no chart", async () => {
    const count = BUDGET.subjectsPerSection + 1;
    const page = runPage(
      await report({ ...manyWorkloads(count, "1m"), expect: [{ [`workloads.app-${count}.ready`]: 3 }] }),
    );
    const data = page.data as TimelineData;
    expect(legendAt(data, "Replicas of all workloads", 0)).toEqual({ ready: 2 * count, wanted: 2 * count });
    expect(data.sections[0]!.subjects[0]!.label).toBe(`app-${count}`);
    expect(htmlOf(page)).toContain(`Only ${count - 1} of the ${count} workloads have charts`);
  });

  it("thins a day of many noisy workloads to its budget, and keeps their peaks", async () => {
    const reported = await report(manyWorkloads(60, "1d"));
    const data = runPage(reported).data as TimelineData;
    const cells = chartsOf(data).reduce(
      (sum, { gapsSeconds, lines }) => sum + gapsSeconds.length * (lines.length + 1),
      0,
    );
    expect(cells).toBeLessThanOrEqual(BUDGET.chartCells);
    const [chart] = data.sections[0]!.subjects.find(({ label }) => label === "app-9")!.charts;
    const peakOf = (values) => Math.max(...values);
    expect(chart!.thinnedToMs).not.toBeNull();
    expect(peakOf(chart!.lines[0]!.values)).toBe(
      Number(peakOf(reported.evaluation.run.signals.get("metrics.app-9:cpu.value")!.values).toPrecision(4)),
    );
  });

  it("names the settings that were changed on the command line", async () => {
    const set = [{ path: "seed", value: "7" }];
    expect(runPage({ ...(await report(rush())), set }).intro).toContain("With --set seed=7");
  });

  it("gives the same bytes again, whatever else is recorded", async () => {
    const everything = { records: () => true, traces: () => true };
    expect(htmlOf(runPage(await report(rush(), everything)))).toBe(htmlOf(runPage(await report(rush()))));
  });

  it("keeps odd text as text in findings and warnings", async () => {
    const texts = Object.fromEntries(
      ["subject", "title", "evidence", "cost", "suggestion"].map((key) => [key, ODD_TEXT]),
    );
    const focus = { subjects: [ODD_TEXT], spans: [], atMs: 0 };
    const findings = [{ kind: "Odd", atMs: 0, ...texts, focus, affected: [ODD_TEXT] }] as never;
    const warnings = [{ position: { file: ODD_TEXT }, message: ODD_TEXT }];
    const html = htmlOf(runPage({ ...(await report(rush())), findings, warnings }));
    expect(html.match(/&lt;img/g)).toHaveLength(7);
    expect(html).not.toMatch(/<img|<!--|(?!\n)\p{Cc}|\u2028/u);
  });
});

describe("a comparison's page", () => {
  async function compare(...scenarios: object[]) {
    const reports = await Promise.all(scenarios.map((scenario) => report(scenario)));
    return comparisonPage({
      runs: reports.map((run, index) => ({ ...run, label: `run ${index}`, partsAtMs: null })),
      notes: [],
    });
  }

  it("overlays what differs, and draws what does not once", async () => {
    const [web] = rush().workloads;
    const page = await compare(rush(), rush({ workloads: [{ ...web, hpa: { ...web!.hpa, maxReplicas: 10 } }] }));
    expect(legendAt(page.data as TimelineData, "Demand against capacity: cpu", 25)).toEqual({
      "demand, the same in every run": 12,
      "A: ready pods can serve": 8,
      "B: ready pods can serve": 10,
    });
    expect(htmlOf(page)).toContain("<b>10</b> <small>+2 (+25%)</small>");
  });

  it("ends a shorter run's lines where it ends", async () => {
    const { data } = await compare(rush({ duration: "20m" }), rush());
    expect(legendAt(data as TimelineData, "Replicas", 20)).toEqual({ "A: ready": 8, "B: ready": 8 });
    expect(legendAt(data as TimelineData, "Replicas", 21)).toEqual({ "A: ready": null, "B: ready": 8 });
  });
});

describe("a sweep's page", () => {
  const sweepOf = (count: number) => ({
    name: "Rush",
    paths: ["seed"],
    set: [],
    figures: ["summary.cost", "summary.workloads.web.secondsUnmet"],
    rows: Array.from({ length: count }, (_, index) => ({
      values: [String(index)],
      figures: [index, count - index],
      passed: index >= 2,
      onFront: index % 1000 === 999,
      problem: null,
    })),
    notes: [],
  });

  it("names the cheapest combination that meets the expectations", () => {
    expect(htmlOf(sweepPage(sweepOf(5)))).toContain("<b>2.00</b><small>--set seed=2</small>");
  });

  it("keeps the whole front of a sweep that is too large, and says what it left out", () => {
    const page = sweepPage(sweepOf(200_000));
    const { rows } = page.data as SweepData;
    const html = htmlOf(page);
    expect(rows.filter(({ onFront }) => onFront)).toHaveLength(200);
    expect(html).toContain(`hold ${rows.length} of 200000 combinations`);
    expect(html.length).toBeLessThan(10e6);
  });
});
