function matcherOf(glob: string): (name: string) => boolean {
  const [head = "", ...middle] = glob.split("*");
  const tail = middle.pop();
  if (tail === undefined) return (name) => name === glob;
  return (name) => {
    if (!name.startsWith(head) || !name.endsWith(tail)) return false;
    let position = head.length;
    for (const part of middle) {
      const found = name.indexOf(part, position);
      if (found < 0) return false;
      position = found + part.length;
    }
    return position <= name.length - tail.length;
  };
}

/** Whether a name fits any of the globs. `*` matches anything, dots included; nothing else is special. */
export function nameMatcher(globs: readonly string[]): (name: string) => boolean {
  const matchers = globs.map(matcherOf);
  return (name) => matchers.some((matches) => matches(name));
}
