import type { Command } from "commander";
import { locateError, locateWarnings } from "../../analysis/located.js";
import type { Override } from "../../input/sources.js";
import { formatDiagnostic, InputError } from "../../model/diagnostics.js";
import { counted } from "../../model/numbers.js";
import { terminalText } from "../../output/escape.js";
import { JSON_VERSION } from "../../output/json/writer.js";
import { scenarioYaml, validationJson, validationLines } from "../../output/validation.js";
import { inspect, type Inspection } from "../../scenario/inspect.js";
import { load } from "../../scenario/load.js";
import { startSimulation } from "../../simulation/simulate.js";
import { reportError } from "../errors.js";
import { formatOption, helpExample, setOption, type SetOptions } from "../options.js";
import { print, printError, printJson, printLines, printWarnings } from "../streams.js";
import { terminalStyle } from "../terminal.js";

interface ValidateOptions extends SetOptions {
  format: "table" | "json";
  print?: boolean;
}

async function check(file: string, overrides: readonly Override[]): Promise<Inspection | InputError> {
  let inspection: Inspection | undefined;
  try {
    inspection = inspect(await load(file, overrides), overrides);
    // Whether a placement fits shows only once the pods are put on their nodes.
    const { advanceTo, world } = startSimulation(inspection.scenario);
    advanceTo(0);
    return { ...inspection, warnings: [...inspection.warnings, ...locateWarnings(world, inspection.locate)] };
  } catch (error) {
    const located = locateError(error, (path) => inspection?.locate(path) ?? { file });
    if (located instanceof InputError) return located;
    throw located;
  }
}

function resultJson(file: string, result: Inspection | InputError, options: ValidateOptions): object {
  if (result instanceof InputError) return { file, valid: false, errors: result.diagnostics.map(formatDiagnostic) };
  return {
    file,
    valid: true,
    errors: [],
    ...validationJson(result),
    ...(options.print && { scenario: result.resolved() }),
  };
}

async function printResult(file: string, result: Inspection | InputError, options: ValidateOptions): Promise<void> {
  if (result instanceof InputError) {
    const verdict = `${terminalText(file)}: ${counted(result.diagnostics.length, "error")}`;
    return options.print ? printError(verdict) : printLines([verdict]);
  }
  if (options.print) return print(`--- # ${terminalText(file)}\n${scenarioYaml(result.resolved())}`);
  return printLines(validationLines(file, result, terminalStyle().columns));
}

async function validate(files: string[], options: ValidateOptions): Promise<void> {
  const scenarios: object[] = [];
  for (const file of files) {
    const result = await check(file, options.set ?? []);
    if (result instanceof InputError) process.exitCode = reportError(result);
    else printWarnings(result.warnings);
    if (options.format === "json") scenarios.push(resultJson(file, result, options));
    else await printResult(file, result, options);
  }
  if (options.format === "json") await printJson({ version: JSON_VERSION, scenarios });
}

export function define(program: Command): void {
  program
    .command("validate")
    .description("check scenarios without running them, and say what was read, defaulted and left out")
    .argument("<FILE...>", "scenario files")
    .addOption(setOption())
    .option("--print", "print each scenario as resolved: extends, manifests, --set and defaults in one file")
    .addOption(formatOption())
    .addHelpText("after", helpExample("simulate validate scenario.yaml --print"))
    .action(validate);
}
