/** Edits that turn one text into the other, swapping two neighbours being one edit. */
function editDistance(from: string, to: string): number {
  let beforeLast: number[] = [];
  let last = Array.from({ length: to.length + 1 }, (_, column) => column);
  for (let row = 1; row <= from.length; row++) {
    const current = [row];
    for (let column = 1; column <= to.length; column++) {
      const swapped = from[row - 1] === to[column - 2] && from[row - 2] === to[column - 1];
      current[column] = Math.min(
        (last[column] ?? Infinity) + 1,
        (current[column - 1] ?? Infinity) + 1,
        (last[column - 1] ?? Infinity) + (from[row - 1] === to[column - 1] ? 0 : 1),
        swapped ? (beforeLast[column - 2] ?? Infinity) + 1 : Infinity,
      );
    }
    [beforeLast, last] = [last, current];
  }
  return last[to.length] ?? Infinity;
}

const LONGEST_COMPARED = 300;
const MOST_LISTED = 8;

/** The known name that was most likely meant; null when none is close. */
export function nearestName(written: string, known: Iterable<string>): string | null {
  if (written.length > LONGEST_COMPARED) return null;
  let nearest: string | null = null;
  let bound = Math.min(5, Math.floor(written.length / 3)) + 1;
  for (const name of known) {
    if (Math.abs(name.length - written.length) >= bound) continue;
    const distance = editDistance(written.toLowerCase(), name.toLowerCase());
    if (distance < bound) [nearest, bound] = [name, distance];
  }
  return nearest;
}

/** The fix for a name that does not exist: the nearest name, or else the first few that do. */
export function suggestion(written: string, known: Iterable<string>): string {
  const names = [...known];
  const nearest = nearestName(written, names) ?? names.find((name) => name.endsWith(`/${written}`));
  if (nearest !== undefined) return `Did you mean "${nearest}"?`;
  if (names.length === 0) return "There are none.";
  return `Choose from ${listed(names, MOST_LISTED)}.`;
}

/** What ends a list of which only some items are shown; nothing if all are. */
export function andMore(total: number, shown: number): string[] {
  return total > shown ? [`and ${total - shown} more`] : [];
}

/** The first few items, and how many more there are. */
export function listed(items: readonly string[], most = 3, separator = ", "): string {
  return [items.slice(0, most).join(separator), ...andMore(items.length, most)].join(" ");
}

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

let collator: Intl.Collator | undefined;

/** `web-2` before `web-10`. */
export function naturalOrder(a: string, b: string): number {
  return (collator ??= new Intl.Collator("en", { numeric: true })).compare(a, b);
}
