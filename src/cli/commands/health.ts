import { Option, type Command } from "commander";
import { HEALTH_RULES } from "../../controllers/hpa/run/health.js";
import { healthOfObject } from "../../controllers/hpa/run/object-health.js";
import { readHpaObjects } from "../../controllers/hpa/input/hpa-objects.js";
import type { RuleSet } from "../../model/scenario.js";
import { JSON_VERSION } from "../../output/json/writer.js";
import { healthLines } from "../../output/terminal/health.js";
import { formatOption, helpExample } from "../options.js";
import { printJson, printLines } from "../streams.js";
import { terminalStyle } from "../terminal.js";

interface HealthOptions {
  rules: RuleSet;
  format: "table" | "json";
}

async function health(manifests: string[], { rules, format }: HealthOptions): Promise<void> {
  const objects = await readHpaObjects(manifests);
  const hpas = objects.map(({ name, namespace, object }) => ({ name, namespace, ...healthOfObject(object, rules) }));
  await (format === "json"
    ? printJson({ version: JSON_VERSION, hpas })
    : printLines(healthLines(hpas, terminalStyle())));
}

export function define(program: Command): void {
  const rules = new Option("--rules <RULES>", "v1.34 judges as Argo CD 3.5 does, classic as its early releases did");
  program
    .command("health")
    .description("print Argo CD's health for each HorizontalPodAutoscaler object")
    .argument("<MANIFEST...>", "files, folders, globs, or - for standard input")
    .addOption(rules.choices(Object.keys(HEALTH_RULES)).default("v1.34"))
    .addOption(formatOption())
    .addHelpText("after", helpExample("kubectl get hpa -A -o yaml | simulate health -"))
    .action(health);
}
