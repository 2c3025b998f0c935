import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";

export const BIN = fileURLToPath(new URL("../../bin/simulate.js", import.meta.url));

const REPORT_USAGE =
  'data:text/javascript,import { writeSync } from "node:fs"; import { isMainThread } from "node:worker_threads";' +
  'if (isMainThread) process.on("exit", () => writeSync(3, JSON.stringify(process.resourceUsage())));';

async function readAll(stream, bytesPerSecond) {
  const chunks = [];
  for await (const chunk of stream) {
    chunks.push(chunk);
    if (bytesPerSecond) await setTimeout((1000 * chunk.length) / bytesPerSecond);
  }
  return Buffer.concat(chunks).toString();
}

/** Runs Node with these arguments to a clean end. `bytesPerSecond` makes its standard output a slow pipe. */
export async function measure(args, { cwd, bytesPerSecond } = {}) {
  const startMs = performance.now();
  const child = spawn(process.execPath, ["--import", REPORT_USAGE, ...args], {
    cwd,
    stdio: ["ignore", "pipe", "pipe", "pipe"],
  });
  const [output, errors, usage, [status]] = await Promise.all([
    readAll(child.stdout, bytesPerSecond),
    text(child.stderr),
    text(child.stdio[3]),
    once(child, "exit"),
  ]);
  const seconds = (performance.now() - startMs) / 1000;
  if (status !== 0) throw new Error(`${args.join(" ")} ended with status ${status}:\n${errors}`);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(usage);
  return { output, seconds, cpuSeconds: (userCPUTime + systemCPUTime) / 1e6, megabytes: maxRSS / 1024 };
}
