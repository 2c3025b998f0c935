import * as z from "zod";
import type { KubeObject, KubeObjects } from "../../input/manifests/objects.js";
import type { Place } from "../../input/place.js";
import {
  inert,
  isResourceName,
  list,
  mapOf,
  object,
  optional,
  required,
  resourceAmount,
  resources,
} from "../../input/schema/structures.js";
import { once, oneOf, quantity } from "../../input/schema/values.js";
import { entriesAt, itemsAt, textAt } from "../../input/tree/tree.js";
import type { AdmissionSpec, LimitRangeItem, QuotaLimit } from "../../model/admission.js";
import { nearestName } from "../../model/names.js";
import { amountOf } from "../../model/resources.js";

const limitRangeItem = once(() =>
  object({
    type: required(oneOf("Container", "Pod", "PersistentVolumeClaim"), "What the bounds are for."),
    min: optional(resources(), "The least that may be requested."),
    max: optional(resources(), "The highest limit."),
    default: optional(resources(), "The limit of a container that states none."),
    defaultRequest: optional(resources(), "The request of a container that states none."),
    maxLimitRequestRatio: optional(mapOf(quantity), "The most that a limit may be, as a multiple of the request."),
  }),
);

const limitRangeSpec = once(() => object({ limits: optional(list(z.unknown()), "Its entries.") }));

const quotaSpec = once(() =>
  object({
    hard: optional(
      mapOf(() => z.unknown()),
      "The most that the namespace may use.",
    ),
    ...inert("scopes scopeSelector"),
  }),
);

function checkOrder({ min, defaultRequest, defaultLimit, max }: LimitRangeItem, place: Place): void {
  const rising = Object.entries({ min, defaultRequest, default: defaultLimit, max });
  for (const resource of Object.keys(defaultRequest)) {
    const stated = rising.filter(([, amounts]) => Object.hasOwn(amounts, resource));
    stated.forEach(([key, amounts], index) => {
      const [nextKey, next] = stated[index + 1] ?? [];
      if (!next || amountOf(amounts, resource) <= amountOf(next, resource)) return;
      place.at(key, resource).error(`is above ${nextKey}, which an API server refuses. Lower it, or raise that.`);
    });
  }
}

function importLimitRange({ name, namespace }: KubeObject, spec: Place): LimitRangeItem[] {
  if (spec.tree) spec.parse(limitRangeSpec());
  return spec
    .at("limits")
    .items()
    .flatMap((place) => {
      // Other types bound storage, or OpenShift's images.
      const isOfPods = !/^PersistentVolumeClaim$|\//.test(textAt(place.tree, "type") ?? "");
      const input = isOfPods ? place.parse(limitRangeItem()) : undefined;
      if (!input || input.type === "PersistentVolumeClaim") return [];
      const { type, min = {}, max = {}, maxLimitRequestRatio = {} } = input;
      const defaultLimit = type === "Pod" ? {} : { ...max, ...input.default };
      const defaultRequest = type === "Pod" ? {} : { ...min, ...defaultLimit, ...input.defaultRequest };
      const item = { name, namespace, type, min, max, defaultLimit, defaultRequest, maxLimitRequestRatio };
      checkOrder(item, place);
      return item;
    });
}

const COMMON_QUOTA_KEYS = ["pods", "cpu", "memory", "requests.cpu", "requests.memory", "limits.cpu", "limits.memory"];

/** What a key under `hard` sums over pods; null for one that counts other things. */
function summedBy(key: string): Pick<QuotaLimit, "of" | "resource"> | null {
  if (key === "pods" || key === "count/pods") return { of: "requests", resource: "pods" };
  const [, prefix, resource = ""] = /^(?:(requests|limits)\.)?(.*)$/s.exec(key) ?? [];
  // An extended resource counts only as `requests.NAME`.
  if (!isResourceName(resource) || resource === "pods" || (resource.includes("/") && prefix !== "requests"))
    return null;
  return { of: prefix === "limits" ? "limits" : "requests", resource };
}

function importQuota({ name, namespace }: KubeObject, spec: Place): QuotaLimit[] {
  if (!spec.tree || !spec.parse(quotaSpec())) return [];
  const scope = itemsAt(spec.tree, "scopes").length > 0 ? spec.at("scopes") : spec.at("scopeSelector");
  if (scope.tree) {
    scope.warn("a quota with scopes is not simulated, so it holds no pod back.", "quotas with scopes");
    return [];
  }
  return entriesAt(spec.tree, "hard").flatMap(([key]) => {
    const place = spec.at("hard", key);
    const sum = summedBy(key);
    const meant = sum ? null : nearestName(key, COMMON_QUOTA_KEYS);
    if (meant !== null) place.error(`a quota has no such key. Did you mean "${meant}"?`);
    if (key === "count/jobs.batch")
      place.warn("the count of Jobs is not simulated, so it holds none back.", "quotas on Jobs");
    const hard = sum && place.tree ? place.parse(resourceAmount(sum.resource)) : undefined;
    return sum && hard !== undefined ? { name, namespace, key, ...sum, hard } : [];
  });
}

export function importAdmission(objects: KubeObjects): AdmissionSpec {
  const specOf = (each: KubeObject): Place => objects.placeOf(each).at("spec");
  return {
    limitRanges: objects.ofKind("LimitRange").flatMap((range) => importLimitRange(range, specOf(range))),
    quotas: objects.ofKind("ResourceQuota").flatMap((quota) => importQuota(quota, specOf(quota))),
  };
}
