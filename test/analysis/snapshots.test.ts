import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { firstDivergence } from "../../src/analysis/divergence.js";
import { formatSnapshot, parseSnapshot } from "../../src/analysis/snapshots/format.js";
import { findMismatch } from "../../src/analysis/snapshots/mismatch.js";

const decision = (seconds, to, subject = "workloads.web") => ({
  atMs: seconds * 1000,
  subject,
  action: "scale-up",
  from: 1,
  to,
  reason: "AboveTarget",
});
const figure = (name, value) => ({ name, value, unit: "number" });
const DECISIONS = [decision(15, 2), decision(30, 3), decision(30, 4, "workloads.api")];
const FIGURES = [figure("summary.cost", 1 / 3), figure("summary.workloads.web.scaleUps", 2)];
const TEXT = formatSnapshot(DECISIONS, FIGURES);
const mismatchWith = (decisions, figures) => findMismatch(parseSnapshot(TEXT, "a.snap"), decisions, figures);

describe("the format", () => {
  it("reads back whatever it writes, one decision to a line", () => {
    const count = fc.option(fc.nat());
    const name = fc.string({ unit: "binary", minLength: 1 });
    fc.assert(
      fc.property(
        fc.nat(),
        name,
        count,
        count,
        fc.double({ noNaN: true, min: 0, max: 1e22 }),
        (atMs, subject, from, to, value) => {
          const decisions = [{ ...decision(0, to, subject), atMs, from }];
          const figures = [figure(subject, value)];
          const snapshot = parseSnapshot(formatSnapshot(decisions, figures), "a.snap");
          expect(snapshot.decisions).toEqual([{ ...decisions[0], line: 4 }]);
          expect(findMismatch(snapshot, decisions, figures)).toBeNull();
        },
      ),
      { seed: 1 },
    );
  });

  it("survives a checkout on Windows", () => {
    expect(parseSnapshot(`\ufeff${TEXT.replaceAll("\n", "\r\n")}`, "a.snap")).toEqual(parseSnapshot(TEXT, "a.snap"));
  });

  it.each([
    ["an empty file", "", "a.snap:1: the snapshot is damaged"],
    [
      "a merge conflict",
      TEXT.replace("decisions:\n", "decisions:\n<<<<<<< HEAD\n"),
      "a.snap:4: the snapshot is damaged",
    ],
    ["a file cut short", TEXT.slice(0, TEXT.indexOf("summary:")), 'expected "summary:"'],
    ["a newer version", TEXT.replace("version 1", "version 2"), "Upgrade autoscale-sim"],
  ])("refuses %s", (_, text, message) => {
    expect(() => parseSnapshot(text, "a.snap")).toThrow(message);
  });
});

describe("a mismatch", () => {
  it("is not made by the order within an instant, nor by a figure that a later release adds", () => {
    const [first, second, third] = DECISIONS;
    expect(mismatchWith([first, third, second], [...FIGURES, figure("summary.workloads.web.novel", 7)])).toBeNull();
  });

  it("gives the first instant that differs, with the snapshot's line", () => {
    expect(mismatchWith([DECISIONS[0], decision(30, 9), DECISIONS[2], decision(45, 9)], FIGURES)).toMatchObject({
      line: 5,
      divergence: { atMs: 30_000, onlyLeft: [{ to: 3 }], onlyRight: [{ to: 9 }] },
      lastShared: { atMs: 15_000 },
      decisionsGone: 1,
      decisionsNew: 2,
    });
  });

  it("is made by a figure that moved, one that went, or a new workload", () => {
    const { figures, divergence } = mismatchWith(DECISIONS, [
      figure("summary.cost", 0.33334),
      figure("summary.workloads.api.scaleUps", 0),
    ]);
    expect(divergence).toBeNull();
    expect(figures.map(({ before, after }) => [before, after])).toEqual([
      [0.3333333, 0.33334],
      [undefined, 0],
      [2, undefined],
    ]);
  });

  it("counts a decision that is made twice", () => {
    expect(firstDivergence([DECISIONS[0]], [DECISIONS[0], DECISIONS[0]]).onlyRight).toHaveLength(1);
  });
});
