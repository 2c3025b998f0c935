import { folderWith, runCli } from "./cli.js";

export function runExplain(scenario: object, ...args: string[]) {
  return runCli(["explain", "scenario.yaml", ...args], { cwd: folderWith({ "scenario.yaml": scenario }) });
}

/** The command's JSON, with `said(topic)` for the text of the notes on one topic. */
export async function explained(scenario: object, subject: string, at?: string) {
  const { stdout, stderr, status } = await runExplain(scenario, subject, "-o", "json", ...(at ? ["--at", at] : []));
  if (status !== 0) throw new Error(stderr);
  const json = JSON.parse(stdout);
  const said = (topic: string) => json.notes.flatMap((note) => (note.topic === topic ? note.text : [])).join("\n");
  return { ...json, said };
}
