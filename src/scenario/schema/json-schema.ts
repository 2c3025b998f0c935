import * as z from "zod";
import { addTo } from "../../engine/collections.js";
import { topLevel } from "./scenario.js";
import { editorViews } from "../../input/schema/structures.js";

type JsonSchema = z.core.JSONSchema.BaseSchema;

/** A schema whose text is longer than this is worth a definition of its own when it is used twice. */
const LONGEST_REPEATED = 600;

function orNull(schema: JsonSchema): JsonSchema {
  if (schema.anyOf) return { ...schema, anyOf: [...schema.anyOf, { type: "null" }] };
  if (schema.enum) return { ...schema, enum: [...schema.enum, null] };
  return schema.type ? Object.assign({}, schema, { type: [schema.type, "null"].flat() }) : schema;
}

function partsOf({ properties = {}, anyOf = [], items, additionalProperties }: JsonSchema): JsonSchema[] {
  const parts = [...Object.values(properties), ...anyOf, items, additionalProperties].flat();
  return parts.filter((part) => typeof part === "object");
}

/** A file may override another, so any key but an entry's name may be left out, or be null to remove it. */
function allowOverlays(schema: JsonSchema): void {
  const { properties = {}, additionalProperties } = schema;
  partsOf(schema).forEach(allowOverlays);
  if (schema.required?.includes("name") && !("id" in properties)) schema.required = ["name"];
  else delete schema.required;
  for (const [key, property] of Object.entries(properties))
    if (typeof property === "object") properties[key] = orNull(property);
  if (typeof additionalProperties === "object") schema.additionalProperties = orNull(additionalProperties);
}

/** Moves long schemas that several keys share into `definitions`, each named after the first such key. */
function hoistRepeats(root: JsonSchema): Record<string, JsonSchema> {
  const uses = new Map<string, { key: string; property: JsonSchema }[]>();
  const collect = (schema: JsonSchema): void => {
    const keys = new Map(Object.entries(schema.properties ?? {}).map(([key, property]) => [property, key]));
    for (const property of partsOf(schema)) {
      const [key, text] = [keys.get(property), JSON.stringify({ ...property, description: undefined })];
      if (key === undefined || !uses.has(text)) collect(property);
      if (key !== undefined && text.length > LONGEST_REPEATED) addTo(uses, text, { key, property });
    }
  };
  collect(root);
  const definitions: Record<string, JsonSchema> = {};
  for (const [first, ...others] of uses.values()) {
    if (!first || others.length === 0) continue;
    const name = first.key in definitions ? `${first.key}${Object.keys(definitions).length}` : first.key;
    definitions[name] = { ...first.property, description: undefined };
    for (const { property } of [first, ...others]) {
      for (const keyword of Object.keys(property))
        if (keyword !== "description") Reflect.deleteProperty(property, keyword);
      property.allOf = [{ $ref: `#/definitions/${name}` }];
    }
  }
  return definitions;
}

function convert(schema: z.ZodType): JsonSchema {
  const converted = z.toJSONSchema(schema, {
    io: "input",
    target: "draft-7",
    override: ({ zodSchema, jsonSchema }) => {
      const view = editorViews.get(zodSchema);
      if (view) Object.assign(jsonSchema, convert(view()));
    },
  });
  delete converted.$schema;
  return converted;
}

/** The JSON Schema of a scenario file, for editors. */
export function scenarioJsonSchema(): object {
  const schema = convert(topLevel());
  allowOverlays(schema);
  const definitions = hoistRepeats(schema);
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "autoscale-sim scenario",
    ...schema,
    patternProperties: { "^x-|^\\$schema$": { description: "Ignored. A place for YAML anchors." } },
    definitions,
  };
}
