// Upstream: Helm, pkg/action/hooks.go; Argo CD, gitops-engine/pkg/sync/hook
import { textIn } from "../../input/manifests/plain.js";

const INSTALLS = /^(?:(?:pre|post)-(?:install|upgrade)|(?:Pre|Post)?Sync)$/;
const DELETED_AFTER_USE = /^(?:hook-succeeded|HookSucceeded)$/;

function wordsOf(object: unknown, suffix: string): string[] {
  const annotation = (prefix: string): string | undefined => textIn(object, "metadata", "annotations", prefix + suffix);
  // Argo CD's own annotation wins over Helm's.
  const written = annotation("argocd.argoproj.io/") ?? annotation("helm.sh/");
  return written?.split(",").map((word) => word.trim()) ?? [];
}

/** Whether the object is a hook that is never made by an install, or is over by the time that the install is. */
export function isPassingHook(kind: string, object: unknown): boolean {
  const events = wordsOf(object, "hook");
  if (events.length === 0) return false;
  if (kind === "Job" || kind === "Pod" || !events.some((event) => INSTALLS.test(event))) return true;
  return wordsOf(object, "hook-delete-policy").some((policy) => DELETED_AFTER_USE.test(policy));
}
