import { expect, test } from "vitest";
import { poolCanRun } from "../../../src/model/github.js";

const pool = { scope: null, labels: ["gpu"], defaultLabels: ["self-hosted", "linux", "x64"], scaleSet: null };
const scoped = (kind, name) => ({ ...pool, scope: { kind, name } });
const scaleSet = (labels) => ({ ...pool, scaleSet: { name: "arc", labels } });

test.each([
  [pool, "acme/app", ["self-hosted", "Linux", "X64", "GPU"], true],
  [pool, "acme/app", ["gpu", "arm64"], false],
  [scoped("repository", "Acme/App"), "acme/app", ["gpu"], true],
  [scoped("repository", "acme/app"), "acme/docs", ["gpu"], false],
  [scoped("repository", "acme/app"), null, ["gpu"], true],
  [scoped("organization", "acme"), "acme/docs", ["gpu"], true],
  [scoped("organization", "acme"), "acme-labs/docs", ["gpu"], false],
  [scoped("enterprise", "megacorp"), "acme/docs", ["gpu"], true],
  [scaleSet([]), null, ["ARC"], true],
  [scaleSet([]), null, ["self-hosted", "arc"], false],
  [scaleSet(["big", "linux"]), null, ["big"], true],
  // The controller registers the name first, then scaleSetLabels.
  [scaleSet(["big", "linux"]), null, ["arc"], true],
])("%j and a job of %s for %j: %s", (spec, repository, runsOn, expected) => {
  expect(poolCanRun(spec, { repository, runsOn })).toBe(expected);
});
