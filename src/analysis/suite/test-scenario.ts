import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { isWithin, noteRead, notingReads, realPath } from "../../input/data/files-read.js";
import type { Decision } from "../../model/decision.js";
import { type Diagnostic, InputError } from "../../model/diagnostics.js";
import type { Finding } from "../../model/finding.js";
import { counted } from "../../model/numbers.js";
import { load } from "../../scenario/load.js";
import { resolve } from "../../scenario/resolve.js";
import { keepDecisions } from "../decision-log.js";
import { evaluateScenario } from "../evaluate.js";
import { type Failure, traceFailures } from "../expectations/failures.js";
import type { ExpectationResult } from "../expectations/result.js";
import { watchForFindings } from "../findings/diagnosis.js";
import { type Locate, locateError, locateWarnings } from "../located.js";
import { findingName, formatSnapshot, parseSnapshot, refuseNewerSnapshot } from "../snapshots/format.js";
import { snapshotFileOf } from "../snapshots/location.js";
import { findMismatch, type SnapshotMismatch } from "../snapshots/mismatch.js";
import { listFigures, type SummaryFigure } from "../summary-figures.js";

export interface TestSettings {
  overrides: { path: string; value: string }[];
  update: boolean;
  /** The real paths of the folders whose files may be quoted. */
  openFolders: readonly string[];
}

export interface TestRequest {
  file: string;
  /** Another scenario extends it, so it need not be whole, nor check anything. */
  isBase: boolean;
}

export type SnapshotVerdict =
  | { status: "none" | "matched" }
  /** The caller writes the text. */
  | { status: "written"; text: string }
  /** `findings` are those that the snapshot lacks. If it records none, that is all, and they need not be new. */
  | { status: "differs"; mismatch: SnapshotMismatch; findings: readonly Finding[]; areNew: boolean };

export interface ScenarioTest {
  file: string;
  name: string;
  /** `unchecked`: it has neither expectations nor a snapshot. `invalid`: see `errors`. */
  status: "passed" | "failed" | "unchecked" | "invalid" | "base";
  errors: readonly Diagnostic[];
  warnings: readonly Diagnostic[];
  expectations: readonly ExpectationResult[];
  failures: readonly Failure[];
  snapshot: SnapshotVerdict;
  /** How long it took, and the real paths of the files that it read. */
  seconds: number;
  filesRead: readonly string[];
  /** Its thread ended before it did. */
  died?: boolean;
}

type Played = Omit<ScenarioTest, "seconds" | "filesRead">;

/** A test in which nothing was run. */
export function unplayedTest(
  file: string,
  status: ScenarioTest["status"],
  errors: readonly Diagnostic[] = [],
): ScenarioTest {
  const snapshot = { status: "none" } as const;
  return {
    file,
    name: file,
    status,
    errors,
    warnings: [],
    expectations: [],
    failures: [],
    snapshot,
    seconds: 0,
    filesRead: [],
  };
}

async function readSnapshot(file: string): Promise<string | null> {
  if (!existsSync(file)) return null;
  noteRead(file);
  return readFile(file, "utf8").catch((error: NodeJS.ErrnoException) => {
    throw new InputError([{ position: { file }, message: `cannot read this snapshot (${error.code}).` }]);
  });
}

type SnapshotJudge = (
  decisions: readonly Decision[],
  figures: readonly SummaryFigure[],
  findings: () => Finding[],
) => SnapshotVerdict;

/** Reads the stored snapshot first, so that a bad one is refused before the run. Null if there is nothing to judge. */
async function snapshotJudge(file: string, update: boolean): Promise<SnapshotJudge | null> {
  const stored = await readSnapshot(file);
  if (update) {
    refuseNewerSnapshot(stored ?? "", file);
    return (decisions, figures, findings) => {
      const text = formatSnapshot(decisions, figures, findings());
      return text === stored?.replaceAll("\r\n", "\n") ? { status: "matched" } : { status: "written", text };
    };
  }
  if (stored === null) return null;
  const snapshot = parseSnapshot(stored, file);
  return (decisions, figures, findings) => {
    const mismatch = findMismatch(snapshot, decisions, figures);
    if (!mismatch) return { status: "matched" };
    const added = findings().filter((finding) => !snapshot.findings?.has(findingName(finding)));
    return { status: "differs", mismatch, findings: added, areNew: snapshot.findings !== null };
  };
}

async function play(file: string, resolved: ReturnType<typeof resolve>, update: boolean): Promise<Played> {
  const { scenario } = resolved;
  const locate: Locate = (path) => resolved.locate(path) ?? { file };
  const judgeSnapshot = await snapshotJudge(snapshotFileOf(file), update);
  const { plan: log, decisions } = keepDecisions();
  try {
    const watch = watchForFindings(scenario);
    const { run, expectations, passed } = evaluateScenario(scenario, ...(judgeSnapshot ? [log, watch.plan] : []));
    const snapshot = judgeSnapshot?.(decisions, listFigures(run.summary), () => watch.finish(run)) ?? {
      status: "none",
    };
    const verdict = passed && snapshot.status !== "differs" ? "passed" : "failed";
    return {
      file,
      name: scenario.name,
      status: expectations.length > 0 || judgeSnapshot ? verdict : "unchecked",
      errors: [],
      warnings: [...resolved.warnings, ...locateWarnings(run, locate)],
      expectations,
      failures: traceFailures(scenario, expectations, locate),
      snapshot,
    };
  } catch (error) {
    throw locateError(error, locate);
  }
}

async function loadAndPlay({ file, isBase }: TestRequest, settings: TestSettings): Promise<Played> {
  let resolved: ReturnType<typeof resolve> | undefined;
  try {
    resolved = resolve(await load(file, settings.overrides), settings.overrides);
    const { expectations, observed } = resolved.scenario;
    if (isBase && expectations.length === 0 && !observed.some(({ within }) => within))
      return unplayedTest(file, "base");
    return await play(file, resolved, settings.update);
  } catch (error) {
    if (!(error instanceof InputError)) throw new Error(`${file}: ${String(error)}`, { cause: error });
    return isBase && !resolved ? unplayedTest(file, "base") : unplayedTest(file, "invalid", error.diagnostics);
  }
}

/** The output of `test` is often public, and any message may quote a file that the scenario reads. */
function withoutQuotes(played: Played, outside: string): Played {
  const { file, errors, warnings, snapshot } = played;
  const withheld = (count: number, noun: string): Diagnostic[] => {
    const message = `${counted(count, noun)} not shown, since it reads ${outside}, which is outside the working directory. To see why, run simulate validate on it, or simulate test from a folder that holds both.`;
    return count > 0 ? [{ position: { file }, message }] : [];
  };
  const isSnapshotOutside = snapshot.status === "differs" && realPath(snapshotFileOf(file)) === outside;
  if (isSnapshotOutside) return unplayedTest(file, "invalid", withheld(1, "difference"));
  return { ...played, errors: withheld(errors.length, "error"), warnings: withheld(warnings.length, "warning") };
}

/** Holds one scenario against its expectations and its snapshot. Writes nothing, and returns bad input as a result. */
export async function testScenario(request: TestRequest, settings: TestSettings): Promise<ScenarioTest> {
  const [startMs, read] = [performance.now(), new Set<string>()];
  const played = await notingReads(read, () => loadAndPlay(request, settings));
  const filesRead = [...read];
  const outside = filesRead.findLast(
    (file) => existsSync(file) && !settings.openFolders.some((folder) => isWithin(folder, file)),
  );
  return {
    ...(outside ? withoutQuotes(played, outside) : played),
    seconds: (performance.now() - startMs) / 1000,
    filesRead,
  };
}
