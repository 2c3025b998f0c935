import { basename, dirname } from "node:path";
import { isRecord, valueIn } from "../../engine/collections.js";
import { listIn, textIn } from "../../input/manifests/plain.js";

const ARGO_CD =
  "Render its source with `helm template`, `kustomize build` or `argocd app manifests`, and list the result.";
const HELM = "Render its chart and values with `helm template`, and list the result.";
const OPERATOR = "An operator makes them: describe them under workloads, or list a dump of its pods.";

/** By API group and kind: what to do to bring the pods in. */
const FIXES = new Map([
  ["argoproj.io/Application", ARGO_CD],
  ["argoproj.io/ApplicationSet", ARGO_CD],
  ["helm.toolkit.fluxcd.io/HelmRelease", HELM],
  ["helm.fluxcd.io/HelmRelease", HELM],
  ["helm.cattle.io/HelmChart", HELM],
  ["helm.crossplane.io/Release", HELM],
  ["kustomize.toolkit.fluxcd.io/Kustomization", "Render its path with `kustomize build`, and list the result."],
  ["serving.knative.dev/Service", "Knative's autoscaler is not simulated: describe them under workloads."],
  ...[
    ...["argoproj.io/Workflow", "argoproj.io/CronWorkflow", "argoproj.io/Experiment", "install.istio.io/IstioOperator"],
    ...["ray.io/RayCluster", "ray.io/RayService", "ray.io/RayJob", "sparkoperator.k8s.io/SparkApplication"],
    ...["serving.kserve.io/InferenceService", "kafka.strimzi.io/Kafka", "jobset.x-k8s.io/JobSet"],
    ...["kubeflow.org/PyTorchJob", "kubeflow.org/TFJob", "kubeflow.org/MPIJob", "batch.volcano.sh/Job"],
    ...["elasticsearch.k8s.elastic.co/Elasticsearch", "monitoring.coreos.com/Prometheus", "acid.zalan.do/postgresql"],
  ].map((kind) => [kind, OPERATOR] as const),
]);

/** Whatever its kind, an object with a count of pods, a pod template or a pod's requests has pods. */
function describesPods(spec: unknown): boolean {
  return (
    ["replicas", "instances"].some((key) => typeof valueIn(spec, key) === "number" && valueIn(spec, key) !== 0) ||
    listIn(spec, "template", "spec", "containers").length > 0 ||
    ["cpu", "memory"].some((name) => valueIn(spec, "resources", "requests", name) !== undefined)
  );
}

/** For an object of a kind that is not read: a warning, if it stands for pods. */
export function unseenPodsOf(kind: string, object: unknown): string | undefined {
  const group = textIn(object, "apiVersion")?.split("/")[0] ?? "";
  // Cluster API's replicas are machines.
  const isOther = !group.endsWith("cluster.x-k8s.io") && describesPods(valueIn(object, "spec"));
  const fix = FIXES.get(`${group}/${kind}`) ?? (isOther ? OPERATOR : undefined);
  return fix && `stands for pods that are not in this object, so nodes and cost may come out too low. ${fix}`;
}

const VALUES_KEYS = ["replicaCount", "autoscaling", "fullnameOverride", "nameOverride", "podAnnotations"];

/** For a document with no kind: what it is and what to render, if it is one of Helm's own files. */
export function helmFileOf(file: string, document: unknown): { kind: string; doubt: string } | undefined {
  if (!isRecord(document)) return undefined;
  const doubt = (command: string): string =>
    `its pods exist only once it is rendered. Run \`${command}\`, and list the result.`;
  const name = basename(file);
  if (/^Chart\.ya?ml$/.test(name)) return { kind: "Helm chart", doubt: doubt(`helm template ${dirname(file)}`) };
  if (/^helmfile\b/.test(name)) return { kind: "helmfile", doubt: doubt("helmfile template") };
  const parts = [document, ...Object.values(document)];
  const isValues =
    /(^|[-_.])values([-_.]|$)/i.test(name) ||
    parts.some(
      (part) => VALUES_KEYS.some((key) => valueIn(part, key) !== undefined) || textIn(part, "image", "repository"),
    );
  return isValues ? { kind: "Helm values file", doubt: doubt(`helm template CHART -f ${file}`) } : undefined;
}
