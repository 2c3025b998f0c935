// Upstream: kubernetes/pkg/scheduler/framework/plugins/ (Filter)
import { HOSTNAME_LABEL, type Labels, selectorOf, selects } from "../../model/labels.js";
import type { HostPort, NodeSelectorTerm, PodTemplate } from "../../model/pod-template.js";
import { type Taint, tolerates } from "../../model/taints.js";
import { CORDON_TAINT, type Host, type HostKind } from "./host.js";
import type { PodShape } from "./pod-shape.js";
import { Refusal } from "./refusal.js";

const ANY_IP = "0.0.0.0";

type NamedHost = Pick<Host, "name" | "hostname" | "kind">;

function labelsOf({ kind, hostname }: NamedHost): Labels {
  return { ...kind.labels, [HOSTNAME_LABEL]: hostname };
}

export function matchesNodeTerm({ labels, fields }: NodeSelectorTerm, host: NamedHost): boolean {
  if (labels.length + fields.length === 0) return false;
  return selects(labels, labelsOf(host)) && selects(fields, { "metadata.name": host.name });
}

export function matchesNodeAffinity({ nodeSelector, nodeAffinity }: PodTemplate, host: NamedHost): boolean {
  const { required } = nodeAffinity;
  if (!selects(selectorOf(nodeSelector), labelsOf(host))) return false;
  return required.length === 0 || required.some((term) => matchesNodeTerm(term, host));
}

export function untoleratedTaint(shape: PodShape, kind: HostKind): Taint | undefined {
  return kind.taints.find((taint) => taint.effect !== "PreferNoSchedule" && !tolerates(shape.tolerations, taint));
}

function checkNode(shape: PodShape, host: NamedHost): Refusal {
  if (host.kind.cordoned && !tolerates(shape.tolerations, CORDON_TAINT)) return Refusal.Cordon;
  if (untoleratedTaint(shape, host.kind)) return Refusal.Taint;
  return matchesNodeAffinity(shape.template, host) ? Refusal.None : Refusal.NodeAffinity;
}

/** The verdict of the filters that look only at the node itself. */
export function fixedRefusal(shape: PodShape, host: NamedHost): Refusal {
  if (shape.selectsByHostname) return checkNode(shape, host);
  return (shape.fixedRefusals[host.kind.id] ??= checkNode(shape, host));
}

function clashes(a: HostPort, b: HostPort): boolean {
  return a.port === b.port && a.protocol === b.protocol && (a.ip === b.ip || a.ip === ANY_IP || b.ip === ANY_IP);
}

/** One of the pod's host ports that the other has taken. */
export function clashingPort({ template }: PodShape, other: PodShape): HostPort | undefined {
  return template.hostPorts.find((wanted) => other.template.hostPorts.some((used) => clashes(used, wanted)));
}

export function hasPortClash(shape: PodShape, host: Host): boolean {
  return host.pods.some((pod) => clashingPort(shape, pod.shape));
}
