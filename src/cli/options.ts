import { InvalidArgumentError, Option } from "commander";
import { parseDuration } from "../model/duration.js";

/** What `setOption` leaves in a command's options. */
export interface SetOptions {
  set?: { path: string; value: string }[];
}

export function setOption(): Option {
  return new Option("--set <PATH=VALUE>", "change one value of the scenario; VALUE is YAML (repeatable)").argParser(
    (text, earlier: SetOptions["set"] = []) => {
      const split = text.indexOf("=");
      if (split < 1) throw new InvalidArgumentError("Write PATH=VALUE, such as workloads.web.hpa.maxReplicas=20.");
      return [...earlier, { path: text.slice(0, split), value: text.slice(split + 1) }];
    },
  );
}

/** `table`, the default, and `json`, then any further formats. */
export function formatOption(...further: string[]): Option {
  return new Option("-o, --format <FORMAT>", "what to print").choices(["table", "json", ...further]).default("table");
}

/** The parser of a flag that may be repeated. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** The parser of a time, giving milliseconds. As in a scenario, a bare number is seconds. */
export function parseTimeMs(text: string): number {
  const timeMs = parseDuration(text) ?? parseDuration(`${text}s`);
  if (timeMs === null || /[a-z]\d+$/.test(text)) throw new InvalidArgumentError("Write a time such as 90s or 1h30m.");
  return timeMs;
}

/** The parser of a whole number from 1 up. */
export function parseCount(text: string): number {
  if (!/^[1-9]\d{0,14}$/.test(text)) throw new InvalidArgumentError("Write a whole number, 1 or more.");
  return Number(text);
}

/** For `command.addHelpText("after", …)`. */
export function helpExample(...commandLines: string[]): string {
  const heading = commandLines.length === 1 ? "Example:" : "Examples:";
  return ["", heading, ...commandLines.map((line) => `  ${line}`)].join("\n");
}
