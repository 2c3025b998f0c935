import { expect, it } from "vitest";
import { describeDecision } from "../../../src/controllers/explainers.js";
import { unpackLog } from "../../../src/output/report/browser/decisions.js";
import { BUDGET } from "../../../src/output/report/budget.js";
import { DecisionSample } from "../../../src/output/report/decision-sample.js";
import { buildLog } from "../../../src/output/report/log.js";

const failure = (atMs: number, reason = "FailedUpdateScale", subject = "workloads.web") =>
  ({
    atMs,
    controller: "hpa",
    subject,
    action: "fail",
    from: 3,
    to: 3,
    reason,
    details: { desired: atMs, rivals: [] },
    routine: false,
  }) as never;

function sampleOf(decisions, capacity?: number) {
  const sample = new DecisionSample(capacity);
  for (const decision of decisions) sample.add(decision);
  return sample;
}

it("gives the browser every decision in the terminal's words, runs merged by time", () => {
  const [early, middle, late] = [failure(0), failure(1500), failure(60_000)];
  const { log, notes } = buildLog([sampleOf([early, late]), sampleOf([middle])]);
  expect(unpackLog(log)).toMatchObject([
    { atMs: 0, run: 0, subject: "workloads.web", message: describeDecision(early) },
    { atMs: 1500, run: 1, message: describeDecision(middle) },
    { atMs: 60_000, run: 0, message: describeDecision(late) },
  ]);
  expect(notes).toEqual([]);
});

it("thins only the commonest kind, over the whole run, and says which", () => {
  const decisions = Array.from({ length: 10_000 }, (_, at) => failure(at, at === 777 ? "InvalidSelector" : undefined));
  const { log, notes } = buildLog([sampleOf(decisions, 400)], 101);
  const kept = unpackLog(log);
  expect(kept).toHaveLength(101);
  expect(kept.filter(({ reason }) => reason === "InvalidSelector")).toMatchObject([{ atMs: 777 }]);
  expect(kept.at(-1)!.atMs).toBeGreaterThan(9800);
  expect(notes).toEqual([expect.stringMatching(/101 of 10000 decisions.*: hpa fail \(FailedUpdateScale\)\. /)]);
});

it("holds no more than its capacity while the run goes on", () => {
  const decisions = Array.from({ length: 10_000 }, (_, at) => failure(at));
  expect(sampleOf(decisions, 400).take(Infinity).decisions.length).toBeLessThanOrEqual(400);
});

it("stays within its bytes when names are long", () => {
  const decisions = Array.from({ length: 5000 }, (_, at) =>
    failure(at, undefined, `workloads.${at}${"x".repeat(1000)}`),
  );
  const { log, notes } = buildLog([sampleOf(decisions)]);
  expect(JSON.stringify(log).length).toBeLessThanOrEqual(BUDGET.logBytes);
  expect(notes[0]).toContain(`${log.rows.length} of 5000`);
});
