const TEXT_KEYS = new Set([
  ...["labels", "podLabels", "annotate", "matchLabels", "nodeSelector", "selector", "annotations", "values", "runsOn"],
  ...["name", "namespace", "id", "workload", "group", "column", "use", "container", "zones", "zone", "pool"],
  ...["taints", "startupTaints", "tolerations", "tags", "key", "priorityClassName", "nodeName", "claimName"],
  ...["organization", "enterprise", "repositoryNames", "runnerScaleSetName", "scaleSetLabels", "runnerScaleSetLabels"],
]);

/** Whether the scalars under a key are names and labels, in which `1.10` is not `1.1`. */
export function holdsText(key: string, isWithinText: boolean): boolean {
  return isWithinText ? key !== "tolerationSeconds" : TEXT_KEYS.has(key);
}
