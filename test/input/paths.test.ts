import { describe, expect, it } from "vitest";
import { attempt, scenarioFrom } from "../support/scenario.js";

const WEB = "duration: 10m\nworkloads: [{ name: web, requests: { cpu: 1, memory: 1Ki } }]\n";

describe("a path", () => {
  it("reaches the container that requests is short for", async () => {
    const { workloads } = await scenarioFrom(WEB, { set: ["workloads.web.containers.web.resources.requests.cpu=2"] });
    expect(workloads[0]?.template.containers).toMatchObject([{ name: "web", requests: { cpu: 2000, memory: 1024 } }]);
  });

  it.each(["containers", "initContainers"])("cannot make up an entry of %s", async (list) => {
    const { errors } = await attempt(WEB, { set: [`workloads.web.${list}.other.resources.requests.cpu=2`] });
    expect(errors).toEqual([expect.stringMatching(new RegExp(`${list} has no entry "?other`))]);
  });

  it("adds a signal to an expectation", async () => {
    const set = ["expect.0.cluster.pendingPods=0", "expect.0.workloads.web.ready.min=1", "expect.0.except.total=1m"];
    const { expectations } = await scenarioFrom(`${WEB}expect: [{ cluster.nodes: 0 }]`, { set });
    expect(expectations[0]).toMatchObject({
      except: { totalMs: 60_000 },
      checks: [
        { signal: "cluster.nodes" },
        { signal: "cluster.pendingPods", wanted: { kind: "equals", value: 0 } },
        { signal: "workloads.web.ready", wanted: { kind: "range", min: 1 } },
      ],
    });
  });

  it.each([
    ["{ 0s: 1, 5m: 2 }", "300s"],
    ["{ ramp: { 0s: 1, 5m: 2 } }", "ramp.300"],
  ])("finds a point of %s under another spelling of its time", async (series, path) => {
    const text = `${WEB}metrics: [{ name: q, value: ${series} }]`;
    const { metrics } = await scenarioFrom(text, { set: [`metrics.q.value.${path}=7`] });
    expect(metrics[0]).toMatchObject({ value: { source: { values: Float64Array.of(1, 7) } } });
  });
});
