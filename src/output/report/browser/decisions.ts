import { fromGaps, joinMessage } from "../packing.js";
import type { Log } from "../page-data.js";

export type LoggedDecision = Log["kinds"][number] & {
  atMs: number;
  subject: string;
  /** Such as `4 → 8`; empty where no count changed. */
  change: string;
  direction: "up" | "down" | "other";
  message: string;
};

export function unpackLog({ kinds, subjects, templates, rows }: Log): LoggedDecision[] {
  const timesMs = fromGaps(rows.map(([gapSeconds]) => gapSeconds));
  return rows.map(([, kind, subject, from, to, template, numbers], index) => {
    const { run = 0, controller = "", action = "", reason = "" } = kinds[kind] ?? {};
    const rise = from === null || to === null ? 0 : to - from;
    return {
      run,
      controller,
      action,
      reason,
      atMs: timesMs[index] ?? 0,
      subject: subjects[subject] ?? "",
      change: rise === 0 ? "" : `${from} → ${to}`,
      direction: rise === 0 ? "other" : rise > 0 ? "up" : "down",
      message: joinMessage(templates[template] ?? "", numbers),
    };
  });
}

/** Whether a chart's `about` has the subject or its scope. */
export function isAbout(about: readonly string[], subject: string): boolean {
  return about.some((each) => each === subject || (!each.includes(".") && subject.startsWith(`${each}.`)));
}
