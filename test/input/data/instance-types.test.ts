import { expect, test } from "vitest";
import { findInstanceType, instanceTypeNames } from "../../../src/input/data/instance-types.js";

const MiB = 2 ** 20;

test.each([
  // As Karpenter's table of instance types has it.
  ["g5.xlarge", { cpu: 3920, memory: 14_162 * MiB, pods: 58, "nvidia.com/gpu": 1 }],
  ["e2-standard-4", { cpu: 3920, memory: Math.floor(16_384 - (1024 + 819.2 + 819.2) - 100) * MiB, pods: 110 }],
  ["e2-medium", { cpu: 940, memory: (4096 - 1024 - 100) * MiB, pods: 110 }],
  ["Standard_D8s_v5", { cpu: 8000 - 180, memory: (32_768 - (20 * 110 + 50) - 100) * MiB, pods: 110 }],
  ["standard_b2s", { cpu: 2000 - 100, memory: (4096 - 1024 - 100) * MiB, pods: 110 }],
])("%s leaves pods what its provider does", (name, allocatable) => {
  expect(findInstanceType(name)?.allocatable).toEqual({ ...allocatable, "ephemeral-storage": expect.any(Number) });
});

test("a type has its nominal size, price and labels", () => {
  expect(findInstanceType("m5.xlarge")).toMatchObject({
    capacity: { cpu: 4000, memory: 16_384 * MiB },
    allocatable: { "ephemeral-storage": (20 - 2 - 1) * 1024 * MiB },
    pricePerHour: 0.192,
    labels: { "node.kubernetes.io/instance-type": "m5.xlarge", "kubernetes.io/os": "linux" },
  });
  expect(findInstanceType("constructor")).toBeNull();
});

test("only Graviton and Ampere machines are arm64", () => {
  const arm = instanceTypeNames().filter((name) => findInstanceType(name)?.labels["kubernetes.io/arch"] === "arm64");
  const families = new Set(arm.map((name) => name.replace(/\..*|(?<=_D)\d+/, "")));
  expect([...families].join(" ")).toBe("c6g c7g c8g m6g m7g m8g r6g r7g t4g Standard_Dps_v5");
});

test("every type has a price and room for pods", () => {
  for (const name of instanceTypeNames()) {
    const { allocatable, pricePerHour } = findInstanceType(name)!;
    expect(Math.min(pricePerHour, ...Object.values(allocatable)), name).toBeGreaterThan(0);
  }
});
