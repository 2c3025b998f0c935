import type { Place } from "../../../input/place.js";
import {
  child,
  fromPlain,
  itemsAt,
  listTree,
  mapTree,
  picked,
  scalarTree,
  textAt,
  withEntries,
  type MapTree,
  type Tree,
} from "../../../input/tree/tree.js";

/** Each field of a v2beta1 metric that states its target, with the type and the field that it has in v2. */
const OLD_TARGETS = [
  ["targetAverageUtilization", "Utilization", "averageUtilization"],
  ["targetAverageValue", "AverageValue", "averageValue"],
  ["averageValue", "AverageValue", "averageValue"],
  ["targetValue", "Value", "value"],
] as const;

const BLOCKS = ["resource", "containerResource", "pods", "object", "external"];

function isOldBlock(block: Tree | undefined): block is MapTree {
  return [...OLD_TARGETS.map(([key]) => key), "metricName"].some((key) => child(block, key));
}

function convertBlock(block: MapTree, isObject: boolean): MapTree {
  const stated = OLD_TARGETS.filter(([old]) => child(block, old));
  // An Object metric always has a targetValue, which its averageValue outranks.
  const targets = isObject ? stated.slice(0, 1) : stated;
  const [[, type] = []] = targets;
  const amounts = Object.fromEntries(targets.map(([old, , key]) => [key, child(block, old)]));
  const name = child(block, "metricName");
  const selector = child(block, "selector") ?? child(block, "metricSelector");
  const gone = [...OLD_TARGETS.map(([key]) => key), "metricName", "selector", "metricSelector"];
  return withEntries(block, {
    ...picked(undefined, gone),
    ...(name && { metric: mapTree(name.at, { name, selector }) }),
    ...(isObject && { describedObject: child(block, "target") }),
    target: type && mapTree(block.at, { type: scalarTree(block.at, type), ...amounts }),
  });
}

function convertMetric(metric: Tree): Tree {
  if (metric.kind !== "map") return metric;
  const converted = BLOCKS.flatMap((key) => {
    const block = child(metric, key);
    return isOldBlock(block) ? [[key, convertBlock(block, key === "object")] as const] : [];
  });
  return converted.length === 0 ? metric : withEntries(metric, Object.fromEntries(converted));
}

/** What an older version has no field for, it carries as JSON in an annotation. */
function annotated(object: Place, name: string): Tree | undefined {
  const place = object.at("metadata", "annotations", `autoscaling.alpha.kubernetes.io/${name}`);
  if (!place.tree) return undefined;
  // The behavior's keys are capitalised.
  const json = (textAt(place.tree) ?? "").replace(/"([A-Z])(\w*"\s*:)/g, (key, first: string, rest: string) =>
    name === "behavior" ? `"${first.toLowerCase()}${rest}` : key,
  );
  try {
    return fromPlain(JSON.parse(json), place.position);
  } catch {
    place.error("is not valid JSON. Fix it, or export the HPA as autoscaling/v2.");
    return undefined;
  }
}

function cpuMetric(percent: Tree): Tree {
  const { at } = percent;
  const resource = mapTree(at, { name: scalarTree(at, "cpu"), targetAverageUtilization: percent });
  return mapTree(at, { type: scalarTree(at, "Resource"), resource });
}

/** The spec of an HPA of any API version in the shape of autoscaling/v2, without scaleTargetRef. */
export function specAsV2(object: Place, spec: MapTree): MapTree {
  const version = textAt(object.tree, "apiVersion") ?? "";
  const isNew = /\/v2(beta2)?$/.test(version);
  const cpu = child(spec, "targetCPUUtilizationPercentage");
  const written = child(spec, "metrics");
  const stated = [
    ...(isNew ? [] : itemsAt(annotated(object, "metrics"))),
    ...itemsAt(written),
    ...(cpu ? [cpuMetric(cpu)] : []),
  ];
  const metrics = stated.map(convertMetric);
  const isOldShape = metrics.some((metric, index) => metric !== stated[index]);
  if (isNew ? isOldShape : version.endsWith("/v1") && (written ?? child(spec, "behavior"))) {
    const message = `has fields of another version than ${version}. They are read as meant, but an API server refuses or drops them.`;
    object.at("spec").warn(message, "HPAs with fields of another version");
  }
  return withEntries(spec, {
    ...picked(undefined, ["scaleTargetRef", "targetCPUUtilizationPercentage"]),
    metrics: metrics.length > 0 ? listTree((written ?? cpu ?? spec).at, metrics) : written,
    behavior: child(spec, "behavior") ?? (isNew ? undefined : annotated(object, "behavior")),
  });
}
