import { describe, expect, it } from "vitest";
import { attempt, scenarioFrom } from "../support/scenario.js";

/** Past a million characters a scenario goes to the faster parser. */
const PADDING = `# ${"-".repeat(1_000_000)}\n`;

describe("a large scenario", () => {
  const points = Object.fromEntries(Array.from({ length: 12_000 }, (_, index) => [`${11_999 - index}s`, index]));
  const scenario = { duration: "1h", metrics: [{ name: "q", value: points }] };

  it("gives what a small one gives", async () => {
    const { metrics } = await scenarioFrom(PADDING + JSON.stringify(scenario, null, "\t"));
    const timesMs = Float64Array.from({ length: 12_000 }, (_, index) => index * 1000);
    const values = timesMs.map((timeMs) => 11_999 - timeMs / 1000);
    expect(metrics[0]).toMatchObject({ value: { source: { timesMs, values } } });
  });

  it("takes a change to one point of a long series", async () => {
    const { metrics } = await scenarioFrom(PADDING + JSON.stringify(scenario), { set: ["metrics.q.value.0s=5"] });
    expect(metrics[0]?.kind === "value" && metrics[0].value.source).toHaveProperty("values.0", 5);
  });

  it.each([
    ["---\nduration: 1h\nseed: x\n---\n", /^scenario.yaml:4:1: seed: found "x"/],
    ["duration: 1h\n---\nseed: 1\n", /^scenario.yaml:3: a scenario is one YAML document/],
    ["", /the scenario is empty/],
  ])("has its errors placed: %j", async (text, error) => {
    expect((await attempt(PADDING + text)).errors).toEqual([expect.stringMatching(error)]);
  });

  it("is refused at the limit on its values", async () => {
    const { errors } = await attempt(`duration: 1h\nx-list: [${"a,".repeat(3_000_000)}]`);
    expect(errors).toEqual([expect.stringMatching(/^scenario.yaml:2: .* limit of 3000000 keys and values/)]);
  });
});

describe("DaemonSets count towards the limit on pods", () => {
  const cluster = (count: number, more = {}) => ({
    duration: "1h",
    nodeGroups: [{ name: "all", minSize: 50_000, maxSize: 50_000, allocatable: { cpu: 1 } }],
    workloads: Array.from({ length: count }, (_, index) => ({ name: `agent-${index}`, kind: "DaemonSet", ...more })),
  });

  it("on every node, unless they pick some", async () => {
    expect((await attempt(cluster(20))).errors).toEqual([]);
    expect((await attempt(cluster(21))).errors).toEqual([expect.stringContaining("1050000 pods at 0s")]);
    expect((await attempt(cluster(21, { nodeSelector: { disk: "ssd" } }))).errors).toEqual([]);
  });
});
