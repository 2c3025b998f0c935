// Upstream: keda/pkg/scaling/modifiers/formula.go. A formula becomes closures over arithmetic; it is never run as code.

import { parseSyntax, type Syntax } from "./formula-syntax.js";

type Value = number | boolean | null | Value[];
type Type = "integer" | "number" | "boolean" | "nil" | "list";
/** The triggers' values, and then one slot for each `let` and each `#`. */
type Slots = Value[];
type Names = ReadonlyMap<string, { slot: number; type: Type }>;

interface Term {
  type: Type;
  evaluate(slots: Slots): Value;
}

/** Gives null for `nil`, and undefined where it does arithmetic on `nil`. */
export type Formula = (values: readonly (number | null)[]) => number | null | undefined;

/** Keeps the recursion shallow. */
const LONGEST = 2000;
const NIL_OPERAND = new Error("nil is not a number");

const ARITHMETIC = new Map<string, (a: number, b: number) => number>([
  ["+", (a, b) => a + b],
  ["-", (a, b) => a - b],
  ["*", (a, b) => a * b],
  ["%", (a, b) => a % b],
  ["/", (a, b) => a / b],
  ["**", Math.pow],
  ["^", Math.pow],
]);

const ORDERINGS = new Map<string, (a: number, b: number) => boolean>([
  ["<", (a, b) => a < b],
  ["<=", (a, b) => a <= b],
  [">", (a, b) => a > b],
  [">=", (a, b) => a >= b],
]);

const OF_ONE = new Map<string, (value: number) => number>([
  ["abs", Math.abs],
  ["ceil", Math.ceil],
  ["floor", Math.floor],
  ["round", (value) => Math.sign(value) * Math.round(Math.abs(value))],
  ["int", Math.trunc],
  ["float", Number],
]);

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return ((sorted[(sorted.length - 1) >> 1] ?? 0) + (sorted[sorted.length >> 1] ?? 0)) / 2;
}

const OF_MANY = new Map<string, (values: number[]) => number>([
  ["min", (values) => Math.min(...values)],
  ["max", (values) => Math.max(...values)],
  ["sum", sum],
  ["mean", (values) => sum(values) / (values.length || 1)],
  ["median", median],
]);

function asNumber(value: Value): number {
  if (typeof value !== "number") throw NIL_OPERAND;
  return value;
}

function asList(value: Value): Value[] {
  return Array.isArray(value) ? value : [value];
}

function ofType(term: Term, wanted: Type, user: string): Term {
  if (term.type === wanted || (wanted === "number" && term.type === "integer")) return term;
  const hint = wanted === "integer" ? ". Write int(…) around it" : "";
  throw new Error(`${user} takes ${wanted === "integer" ? "an" : "a"} ${wanted}, and is given a ${term.type}${hint}`);
}

function numeric(term: Term, user: string): (slots: Slots) => number {
  ofType(term, "number", user);
  return (slots) => asNumber(term.evaluate(slots));
}

function eitherType(a: Term, b: Term): Type {
  if (a.type === b.type || b.type === "nil") return a.type;
  if (a.type === "nil") return b.type;
  for (const term of [a, b]) ofType(term, "number", "a choice between two values");
  return "number";
}

function withName(names: Names, name: string, type: Type): [Names, number] {
  const slot = Math.max(-1, ...Array.from(names.values(), (each) => each.slot)) + 1;
  return [new Map(names).set(name, { slot, type }), slot];
}

function binary(operator: string, a: Term, b: Term): Term {
  const [calculate, order] = [ARITHMETIC.get(operator), ORDERINGS.get(operator)];
  const rule = calculate ?? order;
  if (rule) {
    if (operator === "%") for (const term of [a, b]) ofType(term, "integer", "%");
    const [left, right] = [numeric(a, operator), numeric(b, operator)];
    const isWhole = a.type === "integer" && b.type === "integer" && "+-*%".includes(operator);
    return {
      type: order ? "boolean" : isWhole ? "integer" : "number",
      evaluate: (slots) => rule(left(slots), right(slots)),
    };
  }
  const test = (evaluate: Term["evaluate"]): Term => ({ type: "boolean", evaluate });
  if (operator === "??") return { type: eitherType(a, b), evaluate: (slots) => a.evaluate(slots) ?? b.evaluate(slots) };
  if (operator === "==" || operator === "!=")
    return test((slots) => (a.evaluate(slots) === b.evaluate(slots)) === (operator === "=="));
  if (operator === "in") {
    ofType(b, "list", "in");
    return test((slots) => asList(b.evaluate(slots)).includes(a.evaluate(slots)));
  }
  for (const term of [a, b]) ofType(term, "boolean", operator);
  if (operator === "&&" || operator === "and") return test((slots) => a.evaluate(slots) && b.evaluate(slots));
  return test((slots) => a.evaluate(slots) || b.evaluate(slots));
}

function compileBinary(syntax: Extract<Syntax, { type: "BinaryExpression" }>, names: Names): Term {
  const { operator, left, right } = syntax;
  if (left.type === "UnaryExpression" && left.operator === "-" && (operator === "**" || operator === "^")) {
    return compile({ ...left, argument: { ...syntax, left: left.argument } }, names);
  }
  if (left.type === "BinaryExpression" && left.operator === "??" && operator !== "??") {
    throw new Error(`?? and ${operator} cannot be mixed without brackets`);
  }
  if (left.type === "BinaryExpression" && ORDERINGS.has(operator) && ORDERINGS.has(left.operator)) {
    return binary("and", compile(left, names), compile({ ...syntax, left: left.right }, names));
  }
  return binary(operator, compile(left, names), compile(right, names));
}

function compileCall(name: string, given: readonly Syntax[], names: Names): Term {
  const [first, second] = given;
  const [ofOne, ofMany] = [OF_ONE.get(name), OF_MANY.get(name)];
  if (ofOne && first && !second) {
    const term = compile(first, names);
    const read = numeric(term, name);
    return {
      type: name === "int" ? "integer" : name === "abs" ? term.type : "number",
      evaluate: (slots) => ofOne(read(slots)),
    };
  }
  if (ofMany && first) {
    const terms = given.map((each) => compile(each, names));
    const takesSeveral = name === "min" || name === "max";
    for (const term of terms) if (term.type !== "list") ofType(term, takesSeveral ? "number" : "list", name);
    if (second && !takesSeveral) throw new Error(`${name} with a second argument is not simulated`);
    return {
      type: "number",
      evaluate: (slots) => ofMany(terms.flatMap((term) => asList(term.evaluate(slots))).map(asNumber)),
    };
  }
  if (["count", "any", "all"].includes(name) && first && second) {
    const [inner, slot] = withName(names, "#", "number");
    const [items, test] = [
      ofType(compile(first, names), "list", name),
      ofType(compile(second, inner), "boolean", name),
    ];
    const evaluate = (slots: Slots): Value => {
      const results = asList(items.evaluate(slots)).map((item) => {
        slots[slot] = item;
        return test.evaluate(slots);
      });
      const count = results.filter(Boolean).length;
      return name === "count" ? count : name === "any" ? count > 0 : count === results.length;
    };
    return { type: name === "count" ? "integer" : "boolean", evaluate };
  }
  const known = [...OF_ONE.keys(), ...OF_MANY.keys(), "count", "any", "all"];
  throw new Error(
    known.includes(name)
      ? `${name} has the wrong number of arguments`
      : `${name}() is not simulated, or is not in Expr. These are: ${known.join(", ")}`,
  );
}

function literal(value: unknown, raw: string): Term {
  if (value === null) return { type: "nil", evaluate: () => null };
  if (typeof value === "boolean") return { type: "boolean", evaluate: () => value };
  if (typeof value === "number") return { type: /^[\d_]+$/.test(raw) ? "integer" : "number", evaluate: () => value };
  throw new Error(`text such as ${raw} is not simulated`);
}

function compile(syntax: Syntax, names: Names): Term {
  switch (syntax.type) {
    case "Literal":
      return literal(syntax.value, syntax.raw);
    case "Group":
      return compile(syntax.inner, names);
    case "BinaryExpression":
      return compileBinary(syntax, names);
    case "Identifier": {
      const known = names.get(syntax.name);
      if (known) return { type: known.type, evaluate: (slots) => slots[known.slot] ?? null };
      const usable = [...names.keys()].filter((name) => name !== "");
      const hint = usable.some((name) => name.includes("-"))
        ? "A hyphen in a name reads as a minus: rename that trigger"
        : `It may use ${usable.join(", ") || "only triggers that have a name"}`;
      throw new Error(`unknown name ${syntax.name}. ${hint}`);
    }
    case "UnaryExpression": {
      const { operator } = syntax;
      const term = compile(syntax.argument, names);
      if (operator === "~") throw new Error("~ is not an operator");
      if (operator === "-" || operator === "+") return binary(operator, literal(0, "0"), term);
      ofType(term, "boolean", operator);
      return { type: "boolean", evaluate: (slots) => !term.evaluate(slots) };
    }
    case "ConditionalExpression": {
      const test = ofType(compile(syntax.test, names), "boolean", "a condition");
      const [yes, no] = [compile(syntax.consequent, names), compile(syntax.alternate, names)];
      return { type: eitherType(yes, no), evaluate: (slots) => (test.evaluate(slots) ? yes : no).evaluate(slots) };
    }
    case "Let": {
      const value = compile(syntax.value, names);
      const [inner, slot] = withName(names, syntax.name, value.type);
      const body = compile(syntax.body, inner);
      const evaluate = (slots: Slots): Value => {
        slots[slot] = value.evaluate(slots);
        return body.evaluate(slots);
      };
      return { type: body.type, evaluate };
    }
    case "ArrayExpression": {
      const items = syntax.elements.flatMap((item) => (item ? ofType(compile(item, names), "number", "a list") : []));
      return { type: "list", evaluate: (slots) => items.map((item) => item.evaluate(slots)) };
    }
    case "CallExpression":
      if (syntax.callee.type === "Identifier") return compileCall(syntax.callee.name, syntax.arguments, names);
      throw new Error("methods are not simulated");
    default:
      throw new Error(syntax.type === "Compound" ? "it is not one expression" : "fields and indexes are not simulated");
  }
}

/** `triggers` are the names of the values, in order; "" for one that has none. Throws an Error that says what is wrong. */
export function compileFormula(text: string, triggers: readonly string[]): Formula {
  if (text.length > LONGEST) throw new Error(`it is longer than the limit of ${LONGEST} characters`);
  const names: Names = new Map(triggers.map((name, slot) => [name, { slot, type: "number" }]));
  const term = ofType(compile(parseSyntax(text), names), "number", "the result");
  return (values) => {
    try {
      const result = term.evaluate([...values]);
      return result === null ? null : asNumber(result);
    } catch (error) {
      if (error === NIL_OPERAND) return undefined;
      throw error;
    }
  };
}
