import type { TimelineData } from "../page-data.js";
import { addDecisionLog, type ShowMoment } from "./decision-log.js";
import { unpackLog } from "./decisions.js";
import { slot } from "./dom.js";
import { addLanes } from "./lanes.js";
import { unpackLanes } from "./node-lives.js";
import { addSection } from "./sections.js";
import { TimeView } from "./time-view.js";
import { toolbar } from "./toolbar.js";

/** Findings and expectations are in the page's markup, with buttons that name a subject and a time. */
function wireShowButtons(showMoment: ShowMoment): void {
  for (const button of document.querySelectorAll<HTMLElement>("button[data-subject]")) {
    const { subject = "", fromMs, toMs } = button.dataset;
    button.addEventListener("click", () => showMoment(subject, Number(fromMs), Number(toMs)));
  }
}

export function drawTimeline(data: TimelineData): void {
  const [charts, lanes, log] = [slot("charts"), slot("lanes"), slot("log")];
  if (!charts) return;
  const view = new TimeView(Math.max(1000, data.durationMs), data.startEpochMs);
  const marks = { spans: data.spans, decisions: unpackLog(data.log), runs: data.runs };
  slot("toolbar")?.append(...toolbar(view, data));
  const inCharts = data.sections.map((section) => addSection(charts, section, view, marks));
  const inLanes = lanes ? [addLanes(lanes, unpackLanes(data.lanes, data.durationMs), view)] : [];
  const showMoment: ShowMoment = (subject, fromMs, toMs) => {
    // The last part that has the subject is the most specific.
    const place = [...inCharts, ...inLanes].flatMap((reveal) => reveal(subject) ?? []).at(-1) ?? charts;
    view.showAround(fromMs, toMs);
    place.scrollIntoView();
    place.querySelector<HTMLElement>(".surface")?.focus({ preventScroll: true });
  };
  if (log) addDecisionLog(log, view, marks, showMoment);
  wireShowButtons(showMoment);
  view.showAll();
}
