// Teaches jsep the syntax of Expr 1.17, in which scalingModifiers are written.

import jsep from "jsep";

export type Syntax =
  | { type: "Literal"; value: unknown; raw: string }
  | { type: "Identifier"; name: string }
  | { type: "UnaryExpression"; operator: string; argument: Syntax }
  | { type: "BinaryExpression"; operator: string; left: Syntax; right: Syntax }
  | { type: "ConditionalExpression"; test: Syntax; consequent: Syntax; alternate: Syntax }
  | { type: "CallExpression"; callee: Syntax; arguments: Syntax[] }
  | { type: "ArrayExpression"; elements: (Syntax | null)[] }
  /** Kept, because brackets decide whether comparisons chain and what a minus sign covers. */
  | { type: "Group"; inner: Syntax }
  | { type: "Let"; name: string; value: Syntax; body: Syntax }
  | { type: "Compound" | "MemberExpression" | "ThisExpression" };

const OPERATORS_LOOSEST_FIRST = ["|| or", "&& and", "== != < <= > >= in", "+ -", "* / %", "** ^", "??"];

function skip(parser: jsep.HookScope, pattern: RegExp): RegExpExecArray | null {
  parser.gobbleSpaces();
  const match = pattern.exec(parser.expr.slice(parser.index));
  parser.index += match?.[0].length ?? 0;
  return match;
}

function expression(parser: jsep.HookScope, closer?: string): jsep.Expression {
  const inner = parser.gobbleExpression() || parser.throwError("Expected a value");
  parser.gobbleSpaces();
  if (closer && parser.expr[parser.index++] !== closer) parser.throwError(`Expected ${closer}`);
  return inner;
}

function token(parser: jsep.HookScope): jsep.Expression {
  return parser.gobbleToken() || parser.throwError("Expected a value");
}

function exprToken(parser: jsep.HookScope): jsep.Expression | undefined {
  if (skip(parser, /^\(/)) return { type: "Group", inner: expression(parser, ")") };
  if (skip(parser, /^\{/)) return { type: "Group", inner: expression(parser, "}") };
  const [, name] = skip(parser, /^let\s+(\w+)\s*=/) ?? [];
  if (name) return { type: "Let", name, value: expression(parser, ";"), body: expression(parser) };
  if (skip(parser, /^if\b/)) {
    const [test, consequent] = [expression(parser), token(parser)];
    if (!skip(parser, /^else\b/)) parser.throwError("Expected else");
    return { type: "ConditionalExpression", test, consequent, alternate: token(parser) };
  }
  const [raw] = skip(parser, /^\d+(_\d+)+(\.\d+)?/) ?? [];
  return raw ? { type: "Literal", value: Number(raw.replaceAll("_", "")), raw } : undefined;
}

jsep.removeAllBinaryOps();
OPERATORS_LOOSEST_FIRST.forEach((operators, index) => {
  for (const operator of operators.split(" ")) jsep.addBinaryOp(operator, index + 1, operators === "** ^");
});
jsep.addUnaryOp("not");
jsep.addIdentifierChar("#");
jsep.removeLiteral("null");
jsep.addLiteral("nil", null);
jsep.hooks.add("gobble-token", function (this: jsep.HookScope, found) {
  found.node ??= exprToken(this);
});

/** Throws an Error that says where the text stops making sense. */
export function parseSyntax(text: string): Syntax {
  return jsep(text) as Syntax;
}
