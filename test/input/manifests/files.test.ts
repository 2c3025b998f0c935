import { describe, expect, it } from "vitest";
import { attempt, scenarioFrom } from "../../support/scenario.js";

function job(name: string, spec = {}, resources = {}) {
  const template = { spec: { containers: [{ name: "main", resources }] } };
  return { apiVersion: "batch/v1", kind: "Job", metadata: { name }, spec: { template, ...spec } };
}

describe("files of manifests", () => {
  it("are matched below a folder whose name looks like a pattern", async () => {
    const files = {
      "shop (copy) [2]/base.yaml": { duration: "1m", manifests: ["k8s/*.yaml", "../*/more/**/*.yaml"] },
      "shop (copy) [2]/k8s/a.yaml": job("a"),
      "shop (copy) [2]/more/deep/b.yaml": job("b"),
    };
    const { workloads } = await scenarioFrom({ extends: "shop (copy) [2]/base.yaml" }, { files });
    expect(workloads.map(({ id }) => id)).toEqual(["a", "b"]);
  });

  it.each(['{"apiVersion": "v1", "items": [], "kind": "List"}', "apiVersion: v1\nitems: []\nkind: List\n"])(
    "may hold the empty List that kubectl prints: %j",
    async (list) => {
      const { errors } = await attempt({ duration: "1m", manifests: ["hpas"] }, { files: { hpas: list } });
      expect(errors).toEqual([]);
    },
  );

  it.each(["", "# nothing\n", "replicaCount: 2\n", "items: [1]\n"])("may not hold only %j", async (text) => {
    const { errors } = await attempt({ duration: "1m", manifests: ["app"] }, { files: { app: text } });
    expect(errors).toEqual([expect.stringContaining("holds no Kubernetes object")]);
  });
});

describe("a Job's manifest", () => {
  const read = (spec: object, resources = {}) =>
    attempt({ duration: "1m", manifests: [job("a", spec, resources)], workloads: [{ name: "a", runTime: "10s" }] });

  it("may have a real key that is spelt nearly like another", async () => {
    expect((await read({ podReplacementPolicy: "Failed" })).errors).toEqual([]);
    expect((await read({ paralelism: 2 })).errors).toEqual([expect.stringContaining('Did you mean "parallelism"?')]);
  });

  it("cannot ask for part of a device", async () => {
    expect((await read({}, { limits: { "nvidia.com/gpu": "2000m" } })).errors).toEqual([]);
    const { errors } = await read({}, { limits: { "nvidia.com/gpu": 0.5 } });
    expect(errors).toEqual([expect.stringContaining("must be an integer")]);
  });
});

describe("a pod in a dump", () => {
  const dumped = (owner: object, spec = {}) => {
    const metadata = { name: "db-0", ownerReferences: [{ kind: "StatefulSet", name: "db", ...owner }] };
    return scenarioFrom({ duration: "1m", manifests: [{ kind: "Pod", metadata, spec }] });
  };

  it.each([
    [{ controller: true }, "db"],
    [{}, "db"],
    [{ controller: false }, "db-0"],
  ])("whose reference to a StatefulSet has %j is part of %s", async (owner, id) => {
    expect((await dumped(owner)).workloads.map((workload) => workload.id)).toEqual([id]);
  });

  it("may count its seconds in 64 bits", async () => {
    const tolerations = [{ operator: "Exists", effect: "NoExecute", tolerationSeconds: 2 ** 32 }];
    const { workloads } = await dumped({}, { tolerations, terminationGracePeriodSeconds: 2 ** 32 });
    const forMs = 2 ** 32 * 1000;
    expect(workloads[0]?.template).toMatchObject({ tolerations: [{ forMs }], terminationGraceMs: forMs });
  });
});
