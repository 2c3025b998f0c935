import type { Focus } from "../../../model/finding.js";
import { scopeOf } from "../../../model/subject.js";
import type { TimelineData } from "../page-data.js";
import { followAddress } from "./address.js";
import { addDecisionLog, type ShowFocus } from "./decision-log.js";
import { unpackLog } from "./decisions.js";
import { slot } from "./dom.js";
import { addLanes } from "./lanes.js";
import { unpackLanes } from "./node-lives.js";
import { addSection } from "./sections.js";
import { TimeView } from "./time-view.js";
import { toolbar } from "./toolbar.js";

/** Findings and expectations are in the page's markup, with buttons that name their subjects and times. */
function wireShowButtons(view: TimeView, showFocus: ShowFocus): void {
  for (const button of document.querySelectorAll<HTMLElement>("button[data-focus]")) {
    button.addEventListener("click", () => {
      const focus: Focus = JSON.parse(button.dataset.focus ?? "");
      view.choose(focus.subjects[0] ?? null);
      showFocus(focus);
    });
  }
}

export function drawTimeline(data: TimelineData): void {
  const [charts, lanes, log] = [slot("charts"), slot("lanes"), slot("log")];
  if (!charts) return;
  const view = new TimeView(Math.max(1000, data.durationMs), data.startEpochMs);
  const marks = { spans: data.spans, decisions: unpackLog(data.log), runs: data.runs, flagged: new Set(data.flagged) };
  slot("toolbar")?.append(...toolbar(view, data));
  const parts = [
    ...data.sections.map((section) => addSection(charts, section, view, marks)),
    ...(lanes ? [addLanes(lanes, unpackLanes(data.lanes, data.durationMs), view, marks.flagged)] : []),
  ];
  // The last part that has the subject is the most specific.
  const reveal = (subject: string): HTMLElement | undefined => parts.flatMap((part) => part(subject) ?? []).at(-1);
  const showFocus: ShowFocus = (focus) => {
    // A list shows one subject at a time, so of each scope the first is brought up.
    const scopes = focus.subjects.map(scopeOf);
    const firsts = focus.subjects.filter((subject, index) => scopes.indexOf(scopeOf(subject)) === index);
    const place = firsts.map(reveal).find(Boolean) ?? charts;
    view.showFocus(focus);
    place.scrollIntoView();
    place.querySelector<HTMLElement>(".surface")?.focus({ preventScroll: true });
  };
  const charted = data.sections.flatMap(({ subjects }) => subjects.map(({ subject }) => subject));
  if (log) addDecisionLog(log, view, marks, charted, showFocus);
  wireShowButtons(view, showFocus);
  followAddress(view, reveal);
}
