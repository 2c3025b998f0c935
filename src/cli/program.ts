import { existsSync } from "node:fs";
import { Command } from "commander";
import packageJson from "../../package.json" with { type: "json" };
import { notingReads } from "../input/data/files-read.js";
import { terminalLines } from "../output/escape.js";
import { reportError } from "./errors.js";
import { helpExample } from "./options.js";

type CommandLoader = () => Promise<{ define(program: Command): void }>;

/** In the order of the help. Loading only the one that is asked for keeps start-up short. */
const COMMANDS = new Map<string, CommandLoader>([
  ["run", () => import("./commands/run.js")],
  ["explain", () => import("./commands/explain.js")],
  ["validate", () => import("./commands/validate.js")],
  ["init", () => import("./commands/init.js")],
  ["migrate", () => import("./commands/migrate.js")],
  ["health", () => import("./commands/health.js")],
  ["schema", () => import("./commands/schema.js")],
  ["test", () => import("./commands/test.js")],
  ["compare", () => import("./commands/compare.js")],
  ["sweep", () => import("./commands/sweep.js")],
  ["merge", () => import("./commands/merge.js")],
  ["optimize", () => import("./commands/optimize.js")],
  ["advise", () => import("./commands/advise.js")],
]);
const VERSION_FLAGS = ["-V", "--version"];
const PROGRAM_WORDS = new Set(["help", "-h", "--help", ...VERSION_FLAGS]);

/** `simulate FILE` is short for `simulate run FILE`. A bare word that names no file is taken for a mistyped command. */
function withCommand(args: readonly string[]): readonly string[] {
  const [first] = args;
  if (first === undefined) return ["--help"];
  if (COMMANDS.has(first) || PROGRAM_WORDS.has(first)) return args;
  return /^[a-z]+$/i.test(first) && !existsSync(first) ? args : ["run", ...args];
}

async function buildProgram(commandName: string): Promise<Command> {
  const program = new Command("simulate")
    .description(`${packageJson.description}.`)
    .usage("FILE [options]\n       simulate COMMAND [options]")
    .version(packageJson.version)
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .enablePositionalOptions()
    .exitOverride()
    .showHelpAfterError("Add --help to see the usage.")
    .configureOutput({ outputError: (message, write) => write(terminalLines(message)) })
    .addHelpText("after", helpExample("simulate init > scenario.yaml", "simulate scenario.yaml"));
  if (VERSION_FLAGS.includes(commandName)) return program;
  const wanted = COMMANDS.get(commandName);
  for (const loadCommand of wanted ? [wanted] : COMMANDS.values()) (await loadCommand()).define(program);
  return program;
}

/** Runs one command line, and leaves its status in `process.exitCode`. */
export async function runProgram(typedArgs: readonly string[]): Promise<void> {
  try {
    const args = withCommand(typedArgs);
    const program = await buildProgram(args[0] ?? "");
    await notingReads(new Set(), () => program.parseAsync(args, { from: "user" }));
  } catch (error) {
    process.exitCode = reportError(error);
  }
}
