function words(...lines: string[]): string[] {
  return lines.flatMap((line) => line.split(" "));
}

/** Flags of Cluster Autoscaler 1.34 that are accepted and change no decision. */
export const INERT_FLAGS = words(
  // Where it runs, and how it reaches the cluster and the cloud.
  "address cluster-name kubernetes kubeconfig kube-api-content-type kube-client-burst kube-client-qps namespace",
  "user-agent cloud-config regional node-group-auto-discovery aws-use-static-instance-list",
  "gce-concurrent-refreshes gce-mig-instances-min-refresh-wait-time bulk-mig-instances-listing-enabled",
  "clusterapi-cloud-config-authoritative cloud-provider-gce-lb-src-cidrs cloud-provider-gce-l7lb-src-cidrs",
  "feature-gates cluster-snapshot-parallelism leader-elect leader-elect-lease-duration leader-elect-renew-deadline",
  "leader-elect-resource-lock leader-elect-resource-name leader-elect-resource-namespace leader-elect-retry-period",
  // What it reports.
  "write-status-configmap status-config-map-name profiling emit-per-nodegroup-metrics debugging-snapshot-enabled",
  "record-duplicated-events v vmodule logtostderr alsologtostderr stderrthreshold logging-format log-flush-frequency",
  "add-dir-header log-backtrace-at log-dir log-file log-file-max-size one-output skip-headers skip-log-headers",
  "log-json-info-buffer-size log-json-split-stream log-text-info-buffer-size log-text-split-stream",
  // Time-outs on the wall clock, and a simulated loop takes no time.
  "max-inactivity max-failing-time max-startup-time max-binpacking-time max-nodegroup-binpacking-duration",
  "scale-down-simulation-timeout max-bulk-soft-taint-time",
  // Upstream's planner no longer reads these.
  "scale-down-non-empty-candidates-count scale-down-candidates-pool-ratio scale-down-candidates-pool-min-count",
  // Settings of features that are refused when turned on.
  "grpc-expander-cert grpc-expander-url pod-injection-limit provisioning-request-initial-backoff-time",
  "provisioning-request-max-backoff-time provisioning-request-max-backoff-cache-size check-capacity-batch-processing",
  "check-capacity-provisioning-request-max-batch-size check-capacity-provisioning-request-batch-timebox",
  "check-capacity-processor-instance",
);

/** Flags that decide something which is not simulated, each with its default, at which it is accepted. */
export const UNSIMULATED_FLAGS = new Map([
  ["async-node-groups", "false"],
  ["capacity-buffer-controller-enabled", "false"],
  ["capacity-buffer-pod-injection-enabled", "false"],
  ["enable-dynamic-resource-allocation", "false"],
  ["enable-proactive-scaleup", "false"],
  ["enable-provisioning-requests", "false"],
  ["estimator", "binpacking"],
  ["scheduler-config-file", ""],
]);

/** Flags of earlier releases that 1.34 no longer has. */
export const REMOVED_FLAGS = words(
  "max-empty-bulk-delete parallel-drain node-autoprovisioning-enabled max-autoprovisioned-node-group-count",
  "gce-expander-ephemeral-storage-support",
);
