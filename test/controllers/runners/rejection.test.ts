import { expect, test } from "vitest";
import { autoscalerRejection } from "../../../src/controllers/runners/model/rejection.js";
import { UNSET_METRIC } from "../../support/runner-pool.js";

const HOUR_MS = 3_600_000;
const metric = (type, fields) => ({ type, ...UNSET_METRIC, ...fields });
const busy = (fields = {}) => metric("PercentageRunnersBusy", fields);
const queue = (fields = {}) => metric("TotalNumberOfQueuedAndInProgressWorkflowRuns", fields);
const daily = (hours) => [{ startEpochMs: 0, endEpochMs: hours * HOUR_MS, frequency: "Daily" }];

function rejection(rules, { kind = "repository", ...fields }) {
  const autoscaler = { minReplicas: 1, maxReplicas: 5, metrics: [], scheduledOverrides: [], ...fields };
  return autoscalerRejection(
    { name: "ci", template: { namespace: "arc" }, scope: { kind, name: "acme" }, autoscaler },
    rules,
  );
}

test.each([
  [{ minReplicas: null, maxReplicas: null }, "minReplicas", "horizontalrunnerautoscaler arc/ci is missing minReplicas"],
  [{ maxReplicas: null }, "maxReplicas", "is missing maxReplicas"],
  [{ metrics: [busy({ scaleUpThreshold: "75%" })] }, "metrics.0.scaleUpThreshold", "cannot be parsed into a float64"],
  [{ metrics: [busy({ scaleDownThreshold: " 1", scaleUpAdjustment: -1 })] }, "metrics.0.scaleDownThreshold", "parsed"],
  [{ metrics: [busy({ scaleDownFactor: "0,5" })] }, "metrics.0.scaleDownFactor", "parsed"],
  [{ metrics: [busy({ scaleUpAdjustment: -1 })] }, "metrics.0.scaleUpAdjustment", "cannot be lower than 0"],
  [{ metrics: [busy({ scaleDownAdjustment: 1, scaleDownFactor: "1" })] }, "metrics.0.scaleDownAdjustment", "together"],
  [{ kind: "organization", metrics: [queue()] }, "metrics.0", "repositoryNames is required"],
  [{ kind: "enterprise", metrics: [queue({ repositoryNames: ["app"] })] }, "metrics.0", "should not be empty"],
])("both rule sets refuse %j", (fields, path, message) => {
  for (const rules of ["v1.34", "classic"]) {
    expect(rejection(rules, fields)).toEqual({ path, message: expect.stringContaining(message) });
  }
});

test.each([
  { metrics: [busy({ scaleUpThreshold: ".5", scaleDownThreshold: "-1", scaleUpFactor: "2e0", scaleDownFactor: "" })] },
  { metrics: [queue(), busy()] },
  { kind: "organization", metrics: [busy(), queue()] },
  { scheduledOverrides: daily(24) },
])("both accept %j, which works on some passes or all", (fields) => {
  expect([rejection("v1.34", fields), rejection("classic", fields)]).toEqual([null, null]);
});

test.each([
  [{ metrics: [busy(), queue(), queue()] }, "It must be 0 to 2, but got 3", undefined],
  [{ scheduledOverrides: daily(25) }, "override's duration 25h0m0s", undefined],
  [{ kind: "organization" }, undefined, "repositoryNames is required"],
  [
    { metrics: [metric("Cpu")] },
    'validating autoscaling metrics: unsupported metric type "Cpu"',
    "validting autoscaling",
  ],
])("the rule sets differ on %j", (fields, current, classic) => {
  expect(rejection("v1.34", fields)?.message).toEqual(current && expect.stringContaining(current));
  expect(rejection("classic", fields)?.message).toEqual(classic && expect.stringContaining(classic));
});
