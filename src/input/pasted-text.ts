const LEFTOVERS: readonly (readonly [RegExp, string])[] = [
  [/^\s*```/, "this line is a Markdown fence, not part of the file. Remove it and the closing one."],
  [/(?:^[ -]*|:)\u00a0/, "there is a no-break space here, as in text copied from a web page. Type a plain space."],
  [/^\s*\/\//, "neither JSON nor YAML has // comments. Remove it, or start it with #."],
];

/** What copying from a page or an editor left in one of these lines, to explain a syntax error by. */
export function describeLeftover(lines: readonly string[]): string | undefined {
  return LEFTOVERS.find(([pattern]) => lines.some((line) => pattern.test(line)))?.[1];
}
