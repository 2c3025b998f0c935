// The scheduler's filters with no index and no cache: every answer is counted afresh from plain copies of the nodes.
import { selectorOf, selects } from "../../src/model/labels.js";
import { tolerates } from "../../src/model/taints.js";

export function copyHosts(placement) {
  return placement.hosts.map((host) => ({
    host,
    present: host.present,
    labels: { ...host.kind.labels, "kubernetes.io/hostname": host.hostname },
    taints: host.kind.taints,
    cordoned: host.kind.cordoned,
    allocatable: Object.fromEntries(
      placement.columns.names.map((name, column) => [name, placement.columns.offered(host.id, column)]),
    ),
    pods: [...host.pods],
  }));
}

export const sum = (items, amount) => items.reduce((total, item) => total + amount(item), 0);

export const matchesTerm = (term, node) =>
  term.labels.length + term.fields.length > 0 &&
  selects(term.labels, node.labels) &&
  selects(term.fields, { "metadata.name": node.host.name });

function matchesAffinity({ nodeSelector, nodeAffinity: { required } }, node) {
  return (
    selects(selectorOf(nodeSelector), node.labels) &&
    (!required.length || required.some((term) => matchesTerm(term, node)))
  );
}

const toleratesAll = (pod, node) =>
  node.taints.every((taint) => taint.effect === "PreferNoSchedule" || tolerates(pod.shape.tolerations, taint));

export const podMatches = (term, { template }) =>
  (term.namespaces.includes(template.namespace) ||
    selects(term.namespaceSelector, { "kubernetes.io/metadata.name": template.namespace })) &&
  selects(term.selector, template.labels);

export function podsInDomain(nodes, node, key) {
  if (node.labels[key] === undefined) return [];
  return nodes.filter((other) => other.labels[key] === node.labels[key]).flatMap((other) => other.pods);
}

/** The matching pods in each domain of one spread constraint. */
export function spreadCounts(pod, constraint, nodes) {
  const { template } = pod;
  const alike = template.spread.filter((each) => each.whenUnsatisfiable === constraint.whenUnsatisfiable);
  const ownLabels = constraint.matchLabelKeys
    .filter((key) => key in template.labels)
    .map((key) => [key, template.labels[key]]);
  const selector = constraint.selector && [...constraint.selector, ...selectorOf(Object.fromEntries(ownLabels))];
  const isCounted = (other) =>
    other.phase !== "terminating" &&
    other.template.namespace === template.namespace &&
    selector?.length > 0 &&
    selects(selector, other.template.labels);
  const counts = new Map();
  for (const node of nodes) {
    if (alike.some(({ topologyKey }) => node.labels[topologyKey] === undefined)) continue;
    if (constraint.honorsNodeAffinity && !matchesAffinity(template, node)) continue;
    if (constraint.honorsNodeTaints && !toleratesAll(pod, node)) continue;
    const domain = node.labels[constraint.topologyKey];
    counts.set(domain, (counts.get(domain) ?? 0) + node.pods.filter(isCounted).length);
  }
  return { counts, self: Number(selects(selector, template.labels)) };
}

function passesSpread(pod, node, nodes) {
  return pod.template.spread.every((constraint) => {
    if (constraint.whenUnsatisfiable !== "DoNotSchedule") return true;
    const domain = node.labels[constraint.topologyKey];
    if (domain === undefined) return false;
    const { counts, self } = spreadCounts(pod, constraint, nodes);
    const minimum = counts.size < Math.max(1, constraint.minDomains) ? 0 : Math.min(...counts.values());
    return (counts.get(domain) ?? 0) + self - minimum <= constraint.maxSkew;
  });
}

function passesPodAffinity(pod, node, nodes) {
  const needed = pod.template.podAffinity.required;
  const isPartner = (other) => needed.every((term) => podMatches(term, other));
  if (needed.some((term) => node.labels[term.topologyKey] === undefined)) return false;
  if (needed.every((term) => podsInDomain(nodes, node, term.topologyKey).some(isPartner))) return true;
  const labelled = nodes.filter((other) => needed.some((term) => other.labels[term.topologyKey] !== undefined));
  return isPartner(pod) && !labelled.some((other) => other.pods.some(isPartner));
}

function passesAntiAffinity(pod, node, nodes) {
  const repels = (holder, target, there) =>
    holder.template.podAntiAffinity.required.some(
      (term) =>
        node.labels[term.topologyKey] !== undefined &&
        there.labels[term.topologyKey] === node.labels[term.topologyKey] &&
        podMatches(term, target),
    );
  return !nodes.some((there) => there.pods.some((other) => repels(pod, other, there) || repels(other, pod, there)));
}

function hasRoom(pod, node) {
  const fitsIn = ([name, amount]) =>
    amount === 0 || amount + sum(node.pods, (other) => other.shape.requests[name] ?? 0) <= node.allocatable[name];
  return node.pods.length < node.allocatable.pods && Object.entries(pod.shape.requests).every(fitsIn);
}

function hasFreePorts(pod, node) {
  const used = node.pods.flatMap((other) => other.template.hostPorts);
  const clash = (a, b) =>
    a.port === b.port && a.protocol === b.protocol && (a.ip === b.ip || [a.ip, b.ip].includes("0.0.0.0"));
  return !pod.template.hostPorts.some((wanted) => used.some((port) => clash(wanted, port)));
}

/** With the nominees of this node and then without them. */
export function naiveFitsBesideNominees(pod, node, nodes, allNominees) {
  const nominees = [...allNominees].filter(
    (other) => other !== pod && other.nominatedNode === node.host.node && other.shape.priority >= pod.shape.priority,
  );
  const crowded = { ...node, pods: [...node.pods, ...nominees] };
  const all = nodes.map((each) => (each === node ? crowded : each));
  const { podAffinity, podAntiAffinity } = pod.template;
  const isRepelled = (there) => (other) =>
    other.template.podAntiAffinity.required.some((term) => term.topologyKey in there.labels && podMatches(term, pod));
  const checksAffinity =
    podAffinity.required.length + podAntiAffinity.required.length > 0 ||
    nodes.some((there) => there.pods.some(isRepelled(there)));
  return naiveFits(pod, crowded, all, checksAffinity) && naiveFits(pod, node, nodes);
}

/** `nodes` are those that are present. */
export function naiveFits(pod, node, nodes, checksAffinity = true) {
  const cordon = { key: "node.kubernetes.io/unschedulable", value: "", effect: "NoSchedule" };
  return (
    (!node.cordoned || tolerates(pod.shape.tolerations, cordon)) &&
    toleratesAll(pod, node) &&
    matchesAffinity(pod.template, node) &&
    hasFreePorts(pod, node) &&
    hasRoom(pod, node) &&
    passesSpread(pod, node, nodes) &&
    (!checksAffinity || (passesPodAffinity(pod, node, nodes) && passesAntiAffinity(pod, node, nodes)))
  );
}
