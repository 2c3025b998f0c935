import { expect, test } from "vitest";
import { findInstanceType, instanceTypesOf } from "../../../src/input/catalogue/instance-types.js";
import { entriesOfProvider, PROVIDERS } from "../../../src/input/catalogue/table.js";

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

test.each([
  ["m7gd.large", "arm64"],
  ["a1.large", "arm64"],
  ["g4dn.xlarge", "amd64"],
  ["t2a-standard-4", "arm64"],
  ["Standard_D4ps_v5", "arm64"],
])("%s is %s", (name, architecture) => {
  expect(findInstanceType(name)?.labels["kubernetes.io/arch"]).toBe(architecture);
});

test("the tables are whole, and each type is found by its name", () => {
  expect(PROVIDERS.map((provider) => entriesOfProvider(provider).length)).toEqual([1370, 516, 901]);
  for (const entry of PROVIDERS.flatMap(entriesOfProvider)) {
    expect(findInstanceType(entry.name)?.provider, entry.name).toBe(entry.provider);
  }
});

test("every priced type has room for pods, and costs no more on spot", () => {
  for (const { name, allocatable, pricePerHour, spotPricePerHour } of PROVIDERS.flatMap(instanceTypesOf)) {
    expect(Math.min(spotPricePerHour!, ...Object.values(allocatable)), name).toBeGreaterThan(0);
    expect(spotPricePerHour, name).toBeLessThanOrEqual(pricePerHour);
  }
});
