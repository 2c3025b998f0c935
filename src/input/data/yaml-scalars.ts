import yaml from "js-yaml";

/** A scenario is YAML 1.2. Manifests are read as kubectl's parser, go-yaml v2, reads them: mostly YAML 1.1. */
export type Dialect = "scenario" | "kubectl";

/** A number or a boolean that prints otherwise than it was written. The key above it says which of the two counts. */
export class Respelt {
  /** With a tag, the parser uses `toString` for a key. */
  readonly [Symbol.toStringTag] = "Respelt";

  constructor(
    readonly value: number | boolean,
    private readonly spelling: string,
  ) {}

  toString(): string {
    return this.spelling;
  }
}

/** Takes the place of the core schema's type of that name. */
function scalarType(name: string, pattern: RegExp, read: (text: string) => number | boolean): yaml.Type {
  return new yaml.Type(`tag:yaml.org,2002:${name}`, {
    kind: "scalar",
    resolve: (text: string) => pattern.test(text),
    construct(text: string) {
      const value = read(text);
      return String(value) === text.toLowerCase() ? value : new Respelt(value, text);
    },
  });
}

const NUMBER = /^(?:[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|0x[\da-fA-F]+|0o[0-7]+)$/;
const GROUPED_NUMBER = /^[-+]?\d+(?:_\d+)+$/;
const TRUE = /^(?:[yY]|[yY]es|YES|[oO]n|ON|[tT]rue|TRUE)$/;
const FALSE = /^(?:[nN]|[nN]o|NO|[oO]ff|OFF|[fF]alse|FALSE)$/;

function either(first: RegExp, second: RegExp): RegExp {
  return new RegExp(`${first.source}|${second.source}`);
}

const MERGE_KEY = new yaml.Type("tag:yaml.org,2002:merge", { kind: "scalar", resolve: (text) => text === "<<" });

/** A tag that means nothing here, such as `!Ref` or a bare `!=`, leaves its value as it is. */
const ANY_TAG = (["scalar", "sequence", "mapping"] as const).map(
  (kind) => new yaml.Type("", { kind, multi: true, construct: (value: unknown) => value ?? "" }),
);

function schemaWith(...types: yaml.Type[]): yaml.Schema {
  return yaml.CORE_SCHEMA.extend({ implicit: [...types, MERGE_KEY], explicit: ANY_TAG });
}

export const SCHEMAS: Record<Dialect, yaml.Schema> = {
  scenario: schemaWith(scalarType("int", NUMBER, Number)),
  kubectl: schemaWith(
    scalarType("bool", either(TRUE, FALSE), (text) => TRUE.test(text)),
    scalarType("int", either(NUMBER, GROUPED_NUMBER), (text) =>
      /^0[0-7]+$/.test(text) ? parseInt(text, 8) : Number(text.replaceAll("_", "")),
    ),
  ),
};
