import { z } from "zod";
import { topLevel } from "./scenario.js";
import { editorViews } from "./structures.js";

type JsonSchema = z.core.JSONSchema.BaseSchema;

/** A file may be laid over another, so any key may be left out, or be null to remove it. */
function allowOverlays(schema: JsonSchema): void {
  delete schema.required;
  for (const [key, property] of Object.entries(schema.properties ?? {})) {
    if (typeof property !== "object") continue;
    const { description, ...rest } = property;
    const nullable = Object.keys(rest).length === 0 ? {} : { anyOf: [rest, { type: "null" as const }] };
    if (schema.properties) schema.properties[key] = { description, ...nullable };
  }
}

function eachSchema(value: unknown, visit: (schema: JsonSchema) => void): void {
  if (typeof value !== "object" || value === null) return;
  for (const part of Object.values(value)) eachSchema(part, visit);
  if ("type" in value && value.type === "object" && "properties" in value) visit(value as JsonSchema);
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
  eachSchema(schema, allowOverlays);
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "autoscale-sim scenario",
    ...schema,
    patternProperties: { "^x-": { description: "Ignored. A place for YAML anchors." } },
  };
}
