import type { Fields } from "../../input/manifests/pod-fields.js";
import type { Place } from "../../input/place.js";
import { assumedTree, child, picked, textAt } from "../../input/tree/tree.js";
import { cronJobKeys, jobKeys } from "../schema/batch.js";

const UNSIMULATED_KEYS = {
  backoffLimitPerIndex: "not simulated: lost pods count toward backoffLimit instead.",
  successPolicy: "not simulated: the Job runs until all its completions are done.",
  managedBy: "another controller is not simulated: the Job follows the Job controller's rules.",
};

function jobSpecFields(spec: Place): Fields {
  for (const [key, message] of Object.entries(UNSIMULATED_KEYS)) {
    const isDefault = textAt(spec.tree, key) === "kubernetes.io/job-controller";
    if (spec.at(key).tree && !isDefault) spec.at(key).warn(message, `Jobs with ${key}`);
  }
  // Any of the keys puts a Job under the Job controller's rules.
  const fields = picked(spec.tree, jobKeys());
  return { ...fields, parallelism: fields.parallelism ?? (spec.tree && assumedTree(spec.tree.at, 1)) };
}

/** A Job from a dump has only the rest of its completions to do. */
export function jobFields(job: Place): Fields {
  const fields = jobSpecFields(job.at("spec"));
  const { completions } = fields;
  const left = Number(textAt(completions)) - Number(textAt(job.tree, "status", "succeeded"));
  return completions && left >= 0 ? { ...fields, completions: assumedTree(completions.at, left) } : fields;
}

export function cronJobFields(spec: Place): Fields {
  const jobSpec = spec.at("jobTemplate", "spec");
  if (textAt(jobSpec.tree, "suspend") === "true") {
    jobSpec
      .at("suspend")
      .warn("not simulated: each Job runs at once, as if its queue had admitted it.", "CronJobs with suspended Jobs");
  }
  return { ...jobSpecFields(jobSpec), ...picked(spec.tree, cronJobKeys()), suspend: child(spec.tree, "suspend") };
}
