import { expect, it } from "vitest";
import { summaryFigure } from "../../src/analysis/summary-figures.js";
import { nameMatcher } from "../../src/model/names.js";
import { subjectOf } from "../../src/model/subject.js";

it.each([
  ["*", "workloads.shop/web.ready", true],
  ["workloads.*.ready", "workloads.a.b.ready", true],
  ["workloads.*.ready", "workloads.ready", false],
  ["*a*a*", "ba", false],
  ["*a*a*", "aba", true],
  ["web", "web2", false],
  ["a.c", "abc", false],
  ["[x]+", "[x]+", true],
])("the glob %s against %s is %s", (glob, name, verdict) => {
  expect(nameMatcher([glob])(name)).toBe(verdict);
});

it.each([
  ["cluster.nodes", "cluster"],
  ["workloads.a.b.ready", "workloads.a.b"],
  ["summary.cost", "cluster"],
  ["summary.runners.ci.jobs", "runners.ci"],
  ["summary.observed.workloads.web.ready.maxError", "workloads.web"],
])("%s is about %s", (signal, subject) => {
  expect(subjectOf(signal)).toBe(subject);
});

it("finds a summary figure by its own name only", () => {
  const summary = { cost: null, workloads: Object.fromEntries([["__proto__", { podHours: 2 }]]) };
  expect(summaryFigure(summary, "summary.cost")).toBeNull();
  expect(summaryFigure(summary, "summary.workloads.__proto__.podHours")).toBe(2);
  expect(summaryFigure(summary, "summary.workloads.constructor.length")).toBeUndefined();
  expect(summaryFigure(summary, "cost")).toBeUndefined();
});
