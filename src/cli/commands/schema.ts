import type { Command } from "commander";
import { scenarioJsonSchema } from "../../scenario/schema/json-schema.js";
import { formatOption, helpExample } from "../options.js";
import { printJson } from "../streams.js";

export function define(program: Command): void {
  program
    .command("schema")
    .description("print the JSON Schema of a scenario, for editors")
    .addOption(formatOption().hideHelp())
    .addHelpText("after", helpExample("simulate schema > scenario.schema.json"))
    .action(() => printJson(scenarioJsonSchema()));
}
