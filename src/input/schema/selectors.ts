import * as z from "zod";
import { isRecord } from "../../engine/collections.js";
import { selectorOf, type Requirement, type Selector } from "../../model/labels.js";
import { checkedBy, labels, list, object, optional, required } from "./structures.js";
import { name, once, oneOf, text } from "./values.js";

function valuesProblem({ operator, values }: Requirement): string | null {
  if (operator === "In" || operator === "NotIn") return values.length > 0 ? null : "at least one value";
  if (operator === "Exists" || operator === "DoesNotExist") return values.length === 0 ? null : "no values";
  return values.length === 1 && /^[+-]?\d+$/.test(values[0] ?? "") ? null : "one whole number as its value";
}

function requirements(...operators: Requirement["operator"][]): z.ZodType<Requirement[]> {
  const requirement = object({
    key: required(name(), "The label."),
    operator: required(oneOf(...operators), "How the label is compared with the values."),
    values: optional(list(text()), "The values."),
  }).transform(({ key, operator, values = [] }, context) => {
    const problem = valuesProblem({ key, operator, values });
    if (problem) context.addIssue({ code: "custom", message: `${operator} needs ${problem}.`, path: ["values"] });
    return { key, operator, values };
  });
  return list(requirement);
}

export const nodeRequirements = once(() => requirements("In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"));

export const labelSelector = once(() =>
  object({
    matchLabels: optional(labels(), "Labels that must all be present with these values."),
    matchExpressions: optional(requirements("In", "NotIn", "Exists", "DoesNotExist"), "Conditions that must all hold."),
  }).transform(({ matchLabels = {}, matchExpressions = [] }): Selector => [
    ...selectorOf(matchLabels),
    ...matchExpressions,
  ]),
);

/** Kubernetes's selector, or just the labels to match. */
export const anySelector = once(() =>
  checkedBy<Selector>(
    () => z.union([labelSelector(), labels()]),
    (value, parse) => {
      if (isRecord(value) && ("matchLabels" in value || "matchExpressions" in value)) {
        return parse(labelSelector(), value);
      }
      return selectorOf(parse(labels(), value));
    },
  ),
);
