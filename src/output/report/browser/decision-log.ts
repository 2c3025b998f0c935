import { formatDuration } from "../../../model/duration.js";
import type { Focus } from "../../../model/finding.js";
import { naturalOrder } from "../../../model/names.js";
import { toneClass } from "../tones.js";
import type { Marks } from "./chart-marks.js";
import type { LoggedDecision } from "./decisions.js";
import { button, choice, element, flaggedLabel, searchBox, searchFor } from "./dom.js";
import { pager } from "./pager.js";
import type { TimeView } from "./time-view.js";

const PAGE_SIZE = 25;

export type ShowFocus = (focus: Focus) => void;

function logRow(decision: LoggedDecision, runs: readonly string[], showFocus: ShowFocus): HTMLElement {
  const { atMs, run, controller, subject, action, change, direction, reason, message } = decision;
  const time = button(formatDuration(atMs), () => showFocus({ subjects: [subject], spans: [], atMs }), {
    class: "link",
    title: "Show on the charts",
  });
  const runLabel = runs.length > 0 ? [element("b", { class: `badge ${toneClass(run)}` }, runs[run] ?? ""), " "] : [];
  return element(
    "li",
    {},
    time,
    element("span", { class: "who" }, ...runLabel, subject),
    element("span", { class: `what ${toneClass(direction)}` }, element("b", {}, change), ` ${action}`),
    element("span", { class: "why" }, message),
    element("small", { class: "code" }, `${controller} · ${reason}`),
  );
}

/** The decisions in the time on show that match the filters and the search. */
export function addDecisionLog(
  parent: HTMLElement,
  view: TimeView,
  marks: Marks,
  charted: readonly string[],
  showFocus: ShowFocus,
): void {
  const { decisions, runs, flagged } = marks;
  const list = element("ol", { class: "log", "aria-label": "Decisions" });
  const pages = pager<LoggedDecision>("decisions", PAGE_SIZE, (page) =>
    list.replaceChildren(...page.map((decision) => logRow(decision, runs, showFocus))),
  );
  const controllers = [...new Set(decisions.map(({ controller }) => controller))].sort();
  const subjects = [...new Set([...decisions.map(({ subject }) => subject), ...charted])].sort(naturalOrder);
  const scope = element("span", { class: "muted" });
  let texts: string[] | undefined;
  const searchTexts = (): string[] =>
    (texts ??= decisions.map(({ controller, subject, action, change, reason, message }) =>
      [controller, subject, action, change, reason, message].join(" ").toLowerCase(),
    ));
  const update = (): void => {
    const matches = searchFor(search);
    const wanted = controllers[controller.select.selectedIndex - 1];
    const wantedRun = run.select.selectedIndex - 1;
    subject.select.selectedIndex = subjects.indexOf(view.subject ?? "") + 1;
    const wantedSubject = subjects[subject.select.selectedIndex - 1];
    const isListed = (decision: LoggedDecision, index: number): boolean =>
      decision.atMs >= view.fromMs &&
      decision.atMs <= view.toMs &&
      (wantedSubject === undefined || decision.subject === wantedSubject) &&
      (wantedRun < 0 || decision.run === wantedRun) &&
      (wanted === undefined || decision.controller === wanted) &&
      (search.value === "" || matches(searchTexts()[index] ?? ""));
    scope.textContent = view.isZoomed ? `from ${formatDuration(view.fromMs)} to ${formatDuration(view.toMs)} only` : "";
    pages.show(decisions.filter(isListed));
  };
  const search = searchBox("Search decisions", update);
  const controller = choice("Controller", ["all", ...controllers], update);
  const run = choice("Run", ["all", ...runs], update);
  const labels = subjects.map((name) => flaggedLabel(name, flagged.has(name)));
  const subject = choice("Subject", ["all", ...labels], () =>
    view.choose(subjects[subject.select.selectedIndex - 1] ?? null),
  );
  const filters = [subject.root, controller.root, ...(runs.length > 0 ? [run.root] : [])];
  parent.append(element("div", { class: "controls" }, search, ...filters, scope, pages.root), list);
  view.on("subject", update);
  view.on("window", update);
}
