import { formatDuration } from "../../../model/duration.js";
import { toneClass } from "../tones.js";
import type { Marks } from "./chart-marks.js";
import type { LoggedDecision } from "./decisions.js";
import { button, choice, element, searchBox, searchFor } from "./dom.js";
import { pager } from "./pager.js";
import type { TimeView } from "./time-view.js";

const PAGE_SIZE = 25;

export type ShowMoment = (subject: string, fromMs: number, toMs: number) => void;

function logRow(decision: LoggedDecision, runs: readonly string[], showMoment: ShowMoment): HTMLElement {
  const { atMs, run, controller, subject, action, change, direction, reason, message } = decision;
  const time = button(formatDuration(atMs), () => showMoment(subject, atMs, atMs), {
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

/** The decisions in the time on show that match the search. */
export function addDecisionLog(parent: HTMLElement, view: TimeView, marks: Marks, showMoment: ShowMoment): void {
  const { decisions, runs } = marks;
  const list = element("ol", { class: "log", "aria-label": "Decisions" });
  const pages = pager<LoggedDecision>("decisions", PAGE_SIZE, (page) =>
    list.replaceChildren(...page.map((decision) => logRow(decision, runs, showMoment))),
  );
  const controllers = [...new Set(decisions.map(({ controller }) => controller))].sort();
  const scope = element("span", { class: "muted" });
  let texts: string[] | undefined;
  const searchTexts = (): string[] =>
    (texts ??= decisions.map(({ controller, subject, action, change, reason, message }) =>
      [controller, subject, action, change, reason, message].join(" ").toLowerCase(),
    ));
  const update = (): void => {
    const matches = searchFor(search);
    const wanted = controllers[controller.select.selectedIndex - 1];
    const isListed = (decision: LoggedDecision, index: number): boolean =>
      decision.atMs >= view.fromMs &&
      decision.atMs <= view.toMs &&
      (wanted === undefined || decision.controller === wanted) &&
      (search.value === "" || matches(searchTexts()[index] ?? ""));
    scope.textContent = view.isZoomed ? `from ${formatDuration(view.fromMs)} to ${formatDuration(view.toMs)} only` : "";
    pages.show(decisions.filter(isListed));
  };
  const search = searchBox("Search decisions", update);
  const controller = choice("Controller", ["all", ...controllers], update);
  parent.append(element("div", { class: "controls" }, search, controller.root, scope, pages.root), list);
  view.on("window", update);
}
