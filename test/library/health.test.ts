import { describe, expect, test } from "vitest";
import { hpaHealth } from "../../src/library/health.js";

/** Each condition is written `Type Status Reason`, and has its reason as its message. */
const conditionsOf = (lines) =>
  lines.map((line) => line.split(" ")).map(([type, status, reason]) => ({ type, status, reason, message: reason }));
const object = (version, rest = {}) => ({
  apiVersion: `autoscaling/${version}`,
  kind: "HorizontalPodAutoscaler",
  ...rest,
});
const withStatus = (version, ...lines) => object(version, { status: { conditions: conditionsOf(lines) } });
const annotated = (json) =>
  object("v1", { metadata: { annotations: { "autoscaling.alpha.kubernetes.io/conditions": json } } });
const classic = (hpa) => hpaHealth(hpa, { rules: "classic" });

describe("conditions", () => {
  test.each([
    ["Degraded", "Degraded", ["AbleToScale True SucceededGetScale", "ScalingActive False FailedGetResourceMetric"]],
    ["Healthy", "Degraded", ["AbleToScale True SucceededRescale", "ScalingActive False FailedGetResourceMetric"]],
    [
      "Progressing",
      "Healthy",
      ["AbleToScale True ReadyForNewScale", "ScalingActive True ValidMetricFound", "ScalingLimited True ScaleUpLimit"],
    ],
    ["Healthy", "Progressing", ["ScalingLimited False DesiredWithinRange"]],
    ["Degraded", "Degraded", ["AbleToScale True FailedGetScale"]],
    ["Degraded", "Degraded", ["AbleToScale False FailedUpdateScale"]],
    ["Degraded", "Degraded", ["ScalingActive False InvalidSelector"]],
    ["Progressing", "Degraded", ["ScalingActive False FailedGetObjectMetric"]],
    ["Progressing", "Degraded", ["ScalingActive False FailedGetPodsMetric"]],
    ["Progressing", "Degraded", ["ScalingActive False FailedGetExternalMetric"]],
    ["Progressing", "Degraded", ["ScalingActive False FailedComputeMetricsReplicas"]],
    ["Progressing", "Progressing", ["ScalingActive False FailedGetContainerResourceMetric"]],
    ["Progressing", "Progressing", ["ScalingActive False AmbiguousSelector"]],
    ["Healthy", "Progressing", ["AbleToScale False SucceededRescale"]],
    ["Healthy", "Healthy", ["ScalingLimited True TooFewReplicas"]],
    ["Healthy", "Healthy", ["ScalingLimited True TooManyReplicas"]],
    ["Healthy", "Healthy", ["ScalingLimited True ScaleDownLimit"]],
    ["Healthy", "Progressing", ["ScalingActive False ScalingDisabled"]],
    ["Progressing", "Progressing", ["ScalingActive True ValidMetricFound"]],
    ["Progressing", "Progressing", ["constructor True FailedGetScale"]],
  ])("classic says %s and v1.34 says %s for %j", (older, current, lines) => {
    const hpa = withStatus("v2beta2", ...lines);
    expect([classic(hpa).status, hpaHealth(hpa).status]).toEqual([older, current]);
  });

  test("the condition that decides gives the message", () => {
    const hpa = withStatus(
      "v2beta1",
      "AbleToScale True SucceededRescale",
      "ScalingActive False FailedGetResourceMetric",
    );
    expect([classic(hpa).message, hpaHealth(hpa).message]).toEqual(["SucceededRescale", "FailedGetResourceMetric"]);
    expect(hpaHealth(object("v2"))).toEqual({ status: "Progressing", message: "Waiting to Autoscale" });
  });
});

describe("objects", () => {
  test("classic cannot read autoscaling/v2", () => {
    const hpa = withStatus("v2", "AbleToScale True SucceededRescale");
    expect(hpaHealth(hpa).status).toBe("Healthy");
    expect(classic(hpa)).toEqual({
      status: "Unknown",
      message: "unsupported HPA GVK: autoscaling/v2, Kind=HorizontalPodAutoscaler",
    });
  });

  test("deletion comes before everything", () => {
    const hpa = {
      ...withStatus("v2", "AbleToScale False FailedGetScale"),
      metadata: { deletionTimestamp: "2026-01-05T00:00:00Z" },
    };
    for (const health of [classic(hpa), hpaHealth(hpa)])
      expect(health).toEqual({ status: "Progressing", message: "Pending deletion" });
  });

  test("v1 has its conditions only in the annotation, whose keys may be in any case", () => {
    const json = '[{"TYPE":"AbleToScale","Status":"False","Reason":"FailedGetScale","message":"gone"}]';
    expect(classic(annotated(json))).toEqual({ status: "Degraded", message: "gone" });
    for (const hpa of [withStatus("v1", "AbleToScale False FailedGetScale"), annotated("[]"), annotated("null")]) {
      expect(hpaHealth(hpa).status).toBe("Progressing");
    }
  });

  test.each(["", "[{", "{}", "[1]", '[{"status":true}]'])("the annotation %s is Unknown", (json) => {
    const message = expect.stringMatching(/^failed to convert conditions annotation to typed: ./);
    expect(hpaHealth(annotated(json))).toEqual({ status: "Unknown", message });
  });

  test.each([null, "text", { apiVersion: "apps/v1", kind: "Deployment" }, object("v2", { status: { conditions: 3 } })])(
    "%j is Unknown",
    (hpa) => expect(hpaHealth(hpa).status).toBe("Unknown"),
  );

  test("an unknown rule set is refused", () => {
    expect(() => hpaHealth(object("v2"), { rules: "toString" })).toThrow("rules must be v1.34 or classic");
  });
});
