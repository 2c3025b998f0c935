import { expect, test } from "vitest";
import { inspect } from "../../../src/scenario/inspect.js";
import { attempt } from "../../support/scenario.js";

test.each([
  ["v1", "ResourceQuota", { spec: { hard: { "requests.cpu": "2" } } }, true],
  ["v1", "LimitRange", { spec: { limits: [{ type: "Container", max: { cpu: "2" } }] } }, true],
  ["v1", "PersistentVolumeClaim", { spec: {} }, true],
  ["storage.k8s.io/v1", "StorageClass", { volumeBindingMode: "WaitForFirstConsumer" }, true],
  ["v1", "Service", { spec: {} }, false],
])("a resolved scenario keeps a %s %s only if its own keys cannot say it", async (apiVersion, kind, body, isKept) => {
  const manifests = [{ apiVersion, kind, metadata: { name: "x" }, ...body }];
  const { sources } = await attempt({ duration: "1m", manifests, workloads: [{ name: "web" }] });
  expect(Object.hasOwn(inspect(sources, []).resolved(), "manifests")).toBe(isKept);
});
