import { isDeepStrictEqual } from "node:util";
import type * as z from "zod";
import { type Diagnostic, formatDiagnostic, type Position } from "../model/diagnostics.js";
import { idOf, type Route } from "./tree/layout.js";
import { child, entriesAt, itemsAt, type Key, type Origin, positionOf, toPlain, type Tree } from "./tree/tree.js";

const MOST_ALIKE = 3;

/** An error, with its cause where callers tell causes apart. A wrong key or value is wrong whatever else the scenario holds. */
export interface Fault extends Diagnostic {
  cause?: "key" | "value" | "entry";
  remedy?: Remedy;
}

/** An entry for a top-level list that would clear an error, with a guess for the value that only the user knows. */
export interface Remedy {
  list: "workloads" | "metrics";
  entry: Record<string, string | number>;
}

/** What to do about an unknown key. `meant` is the known key that it stands for, so that its absence is no second error. */
export interface KeyFix {
  key: string;
  text: string;
  meant: string;
}

/** What is wrong or doubtful in the input, gathered so that all of it can be shown at once. */
export class Diagnostics {
  readonly errors: Fault[] = [];
  private readonly topics = new Map<string, { shown: Diagnostic[]; count: number }>();

  /** A dump can give one warning a thousand times, so only the first few on a topic are worded. */
  warn(topic: string, word: () => Diagnostic): void {
    const alike = this.topics.get(topic) ?? { shown: [], count: 0 };
    this.topics.set(topic, alike);
    const warning = alike.count < MOST_ALIKE ? word() : null;
    // An event has the object that it changes built again.
    if (warning && alike.shown.some((other) => isDeepStrictEqual(other, warning))) return;
    alike.count++;
    if (warning) alike.shown.push(warning);
  }

  get warnings(): Diagnostic[] {
    return [...this.topics].flatMap(([topic, { shown, count }]) => {
      const rest = { position: null, message: `…and ${count - shown.length} more ${topic}.` };
      return count > shown.length ? [...shown, rest] : shown;
    });
  }

  /** Takes over what was found elsewhere. */
  add(errors: readonly Fault[], warnings: readonly Diagnostic[] = []): void {
    for (const error of errors) this.errors.push(error);
    for (const warning of warnings) {
      this.topics.set(formatDiagnostic(warning), { shown: [warning], count: 1 });
    }
  }
}

export function describePosition(position: Position): string {
  return formatDiagnostic({ position, message: "" }).slice(0, -2);
}

/** A sweep resolves the same trees hundreds of times, and most of them it has not changed. */
const parsedTrees = new WeakMap<Tree, Parse<unknown>[]>();

interface Parse<Value> {
  schema: z.ZodType<Value>;
  value: Value;
}

function earlierParse<Value>(tree: Tree, schema: z.ZodType<Value>): Parse<Value> | undefined {
  return parsedTrees.get(tree)?.find((parse): parse is Parse<Value> => parse.schema === schema);
}

/** A spot in the input, whether or not anything is written there. It parses what it holds and takes the blame for it. */
export class Place {
  private constructor(
    readonly diagnostics: Diagnostics,
    readonly tree: Tree | undefined,
    private readonly origin: Origin,
    private readonly parent: Place | null,
    readonly key: string,
  ) {}

  /** `name` starts the path in messages; a scenario's top has none. */
  static of(tree: Tree, diagnostics: Diagnostics, name = ""): Place {
    return new Place(diagnostics, tree, tree.at, null, name);
  }

  /** Dotted, as `--set` takes it. */
  get path(): string {
    const above = this.parent?.path;
    return above ? `${above}.${this.key}` : this.key;
  }

  /** Of the value, or of the nearest thing above it that is written. */
  get position(): Position {
    return positionOf(this.origin);
  }

  at(...[key, ...rest]: Key[]): Place {
    if (key === undefined) return this;
    const written = this.tree?.kind === "map" ? this.tree.entries.get(String(key)) : child(this.tree, key);
    const name = (typeof key === "number" && written && idOf(this.key, written)) || String(key);
    return new Place(this.diagnostics, child(written), written?.at ?? this.origin, this, name).at(...rest);
  }

  items(): Place[] {
    return itemsAt(this.tree).map((_, index) => this.at(index));
  }

  /** The places along a route, in which `*` stands for every entry of a list or a map. */
  along([key, ...rest]: Route): Place[] {
    if (!this.tree || key === undefined) return this.tree ? [this] : [];
    const next =
      key === "*" ? [...this.items(), ...entriesAt(this.tree).map(([name]) => this.at(name))] : [this.at(key)];
    return next.flatMap((place) => place.along(rest));
  }

  /** The same spot, holding a changed value. */
  holding(tree: Tree): Place {
    return new Place(this.diagnostics, tree, tree.at, this.parent, this.key);
  }

  error(message: string, cause?: Fault["cause"]): void {
    this.diagnostics.errors.push({ ...this.diagnostic(message), cause });
  }

  /** An error that one more entry in the scenario would clear. */
  lacks(message: string, remedy: Remedy): void {
    this.diagnostics.errors.push({ ...this.diagnostic(message), remedy });
  }

  /** `topic` names warnings of this kind in the plural, as in "HPAs without a target". */
  warn(message: string, topic = this.path + message): void {
    this.diagnostics.warn(topic, () => this.diagnostic(message));
  }

  /** Errors that `work` finds are put here: they follow from this change, wherever the values at odds are written. */
  blamedFor<Value>(work: () => Value): Value {
    const { errors } = this.diagnostics;
    const earlier = errors.length;
    const result = work();
    const known = new Set(errors.slice(0, earlier).map(({ message }) => message));
    for (const { message } of errors.splice(earlier)) {
      if (!known.has(message)) errors.push({ position: this.position, message });
    }
    return result;
  }

  /** The checked value; undefined, with errors recorded, if it does not fit the schema. */
  parse<Value>(schema: z.ZodType<Value>): Value | undefined {
    const { tree } = this;
    const earlier = tree && earlierParse(tree, schema);
    if (earlier) return earlier.value;
    const result = schema.safeParse(tree && toPlain(tree));
    if (!result.success) this.report(result.error.issues);
    else if (tree) parsedTrees.set(tree, [...(parsedTrees.get(tree) ?? []), { schema, value: result.data }]);
    return result.data;
  }

  private diagnostic(message: string): Diagnostic {
    return { position: this.position, message: this.path ? `${this.path}: ${message}` : message };
  }

  private report(issues: readonly z.core.$ZodIssue[]): void {
    const placeOf = ({ path }: z.core.$ZodIssue): Place => this.at(...path.filter((key) => typeof key !== "symbol"));
    const misspelt = new Set<string>();
    for (const issue of issues) {
      if (issue.code !== "unrecognized_keys") continue;
      const place = placeOf(issue);
      // An issue of zod's can carry only a message, so `object` writes its fixes there as JSON.
      const fixes: KeyFix[] = JSON.parse(issue.message);
      for (const { key, text, meant } of fixes) {
        const message = `unknown key "${key}"${place.path && ` in ${place.path}`}. ${text}`;
        this.diagnostics.errors.push({ position: place.at(key).position, message, cause: "key" });
        misspelt.add(place.at(meant).path);
      }
    }
    for (const issue of issues) {
      const place = placeOf(issue);
      const isEcho = !place.tree && misspelt.has(place.path);
      if (issue.code !== "unrecognized_keys" && !isEcho) place.error(issue.message, place.tree && "value");
    }
  }
}
