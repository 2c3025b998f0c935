import { describe, expect, it } from "vitest";
import { attempt, scenarioFrom } from "../../support/scenario.js";
import { object, pod, workload } from "./objects.js";

const WEB = workload("Deployment", "web");
const tried = (manifests, more = {}, files = {}) => attempt({ duration: "1m", manifests, ...more }, { files });
const idsOf = async (manifests, more = {}) => (await tried(manifests, more)).scenario.workloads.map(({ id }) => id);

describe("a hook", () => {
  const hook = (kind, annotations, metadata = {}) => workload(kind, "hook", {}, { annotations, ...metadata });

  it.each([
    [pod("hook", undefined, { annotations: { "helm.sh/hook": "test-success" } })],
    [hook("Job", { "helm.sh/hook": "pre-install, pre-upgrade" })],
    [hook("Job", { "argocd.argoproj.io/hook": "PreSync" })],
    [hook("Deployment", { "helm.sh/hook": "test" })],
    [hook("Deployment", { "argocd.argoproj.io/hook": "Skip" })],
    [hook("DaemonSet", { "helm.sh/hook": "pre-install", "helm.sh/hook-delete-policy": "x,hook-succeeded" })],
  ])("that an install does not leave behind is skipped (%#)", async (each) => {
    expect(await idsOf([WEB, each])).toEqual(["web"]);
  });

  it("stays if nothing deletes it, if a cluster holds it, or if the scenario lists it", async () => {
    const annotations = { "helm.sh/hook": "pre-install" };
    expect(await idsOf([hook("StatefulSet", annotations)])).toEqual(["hook"]);
    expect(await idsOf([hook("Job", annotations, { uid: "live" })])).toEqual(["hook"]);
    expect(await idsOf([hook("Job", annotations)], { workloads: [{ name: "hook", runTime: 9 }] })).toEqual(["hook"]);
  });
});

describe("what stands for pods that are not in the files", () => {
  const database = object("postgresql.cnpg.io/v1", "Cluster", "db", { spec: { instances: 3 } });

  it.each([
    [object("argoproj.io/v1alpha1", "Application", "a"), "argocd app manifests"],
    [object("helm.toolkit.fluxcd.io/v2", "HelmRelease", "a"), "helm template"],
    [object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", "a"), "kustomize build"],
    [object("serving.knative.dev/v1", "Service", "a"), "Knative"],
    [database, "An operator"],
  ])("warns (%#)", async (each, fix) => {
    expect((await tried([WEB, each, object("v1", "Service", "b")])).warnings).toEqual([expect.stringContaining(fix)]);
  });

  it.each([
    ["values-prod.yaml", "web: { cpu: 1 }", "helm template CHART -f k8s/values-prod.yaml"],
    ["prod.yaml", "replicaCount: 4", "helm template CHART -f k8s/prod.yaml"],
    ["Chart.yaml", "apiVersion: v2\nname: shop", "helm template k8s"],
    ["kustomization.yaml", "resources: [../base]", "kustomize build"],
  ])("warns of %s", async (name, text, fix) => {
    const { warnings } = await tried(["k8s"], {}, { "k8s/web.json": WEB, [`k8s/${name}`]: text });
    expect(warnings).toEqual([expect.stringContaining(fix)]);
  });

  it("is no loss in a dump that has its pods", async () => {
    const live = { ...database, metadata: { name: "db", uid: "1" } };
    expect((await tried([live, pod("db-1", undefined, { uid: "2" })])).warnings).toEqual([]);
    expect((await tried([live, WEB])).warnings).toHaveLength(1);
  });
});

describe("a VerticalPodAutoscaler", () => {
  const vpa = (updateMode) =>
    object("autoscaling.k8s.io/v1", "VerticalPodAutoscaler", "web", { spec: { updatePolicy: { updateMode } } });

  it("that is Off is no obstacle", async () => {
    expect(await tried([WEB, vpa("Off")])).toMatchObject({ errors: [], warnings: [] });
    expect((await tried([WEB, vpa("Initial")])).errors).toHaveLength(1);
  });

  it("that is ignored is named, and a kind that is absent is not", async () => {
    const { warnings } = await tried([WEB, vpa("Auto")], { ignore: ["VerticalPodAutoscaler", "Job"] });
    expect(warnings).toEqual([expect.stringContaining("ignore: the run leaves out 1 VerticalPodAutoscaler.")]);
  });
});

it("an object given twice alike counts once, and two kinds may share a name", async () => {
  expect(await idsOf([WEB, WEB, workload("DaemonSet", "web")])).toEqual(["web", "web.daemonset"]);
});

it.each([0, 1_000_000])("a scalar keeps its spelling after %i characters of comment", async (length) => {
  const { workloads } = await scenarioFrom(`# ${"-".repeat(length)}
duration: 1m
workloads:
  - name: 007
    requests: { cpu: 1.50 }
    nodeSelector: { version: 1.10, 1e3: 1e3 }
    tolerations: [{ key: a, value: 1.10, tolerationSeconds: 1e1 }]`);
  expect(workloads[0]).toMatchObject({
    id: "007",
    template: {
      containers: [{ requests: { cpu: 1500 } }],
      nodeSelector: { version: "1.10", "1e3": "1e3" },
      tolerations: [{ value: "1.10", forMs: 10_000 }],
    },
  });
});

it("a boolean flag takes a value only after =", async () => {
  const clusterAutoscaler = ["--skip-nodes-with-local-storage", "false", "--scan-interval", "20s", "--", "--v=x"];
  const { scenario, warnings } = await attempt({ duration: "1m", clusterAutoscaler });
  expect(scenario.clusterAutoscaler).toMatchObject({ "skip-nodes-with-local-storage": true, "scan-interval": 20_000 });
  expect(warnings).toEqual([expect.stringContaining('ignores "false", "--v=x"')]);
});

it("a series may not repeat beyond the limit on steps", async () => {
  const lasting = (duration) => attempt({ duration, series: { a: { steps: { "0s": 1, "1ms": 2 }, repeat: "2ms" } } });
  expect((await lasting("100000s")).errors).toEqual([]);
  expect((await lasting("100001s")).errors).toEqual([expect.stringContaining("limit of 100000000 steps")]);
});

describe("the pod of a legacy runner", () => {
  const pool = (kind, spec) => object("actions.summerwind.dev/v1alpha1", kind, "r", { spec });
  const podOf = async (each) => (await tried([each])).scenario.runners[0].template;
  const deployment = (spec) => pool("RunnerDeployment", { template: { spec } });
  const resources = { requests: { cpu: 4 }, limits: { cpu: 8 } };

  it("takes the runner's requests and limits where its container has none", async () => {
    const containers = [{ name: "runner", resources: { limits: { cpu: 5 } } }];
    expect(
      (await podOf(deployment({ resources, containers, dockerdContainerResources: resources }))).containers,
    ).toEqual([
      { name: "runner", requests: { cpu: 4000 }, limits: { cpu: 5000 } },
      { name: "docker", requests: {}, limits: {} },
    ]);
  });

  it("has no docker in containerMode kubernetes", async () => {
    const { containers } = await podOf(deployment({ containerMode: "kubernetes", containers: [{ name: "docker" }] }));
    expect(containers.map(({ name }) => name)).toEqual(["runner"]);
  });

  it.each([
    [{}, ["runner", "work"]],
    [{ volumeStorageMedium: "Memory" }, ["work"]],
    [{ dockerEnabled: false, volumeSizeLimit: 0 }, []],
  ])("has local storage: %j", async (config, volumes) => {
    expect((await podOf(pool("RunnerSet", config))).localVolumes).toEqual(volumes);
    expect((await podOf(deployment(config))).localVolumes).toEqual(volumes);
  });

  it("is scaled only by an autoscaler that names its kind", async () => {
    const scaler = (kind) =>
      pool("HorizontalRunnerAutoscaler", { scaleTargetRef: { kind, name: "r" }, minReplicas: 1, maxReplicas: 2 });
    const [unnamed, named] = await Promise.all(
      [undefined, "RunnerSet"].map((kind) => tried([pool("RunnerSet", {}), scaler(kind)])),
    );
    expect(unnamed.scenario.runners[0].autoscaler).toBeNull();
    expect(unnamed.warnings).toEqual([expect.stringContaining("Write kind: RunnerSet")]);
    expect(named.scenario.runners[0].autoscaler).toMatchObject({ maxReplicas: 2 });
  });
});
