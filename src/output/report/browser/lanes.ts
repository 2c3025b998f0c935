import { naturalOrder } from "../../../model/names.js";
import type { LaneState } from "../../../wording/charts.js";
import { toneClass } from "../tones.js";
import { timeTicks } from "./axes.js";
import { choice, element, findingBadge, onResize, searchBox, searchFor } from "./dom.js";
import { drawHighlight } from "./highlight.js";
import { describeStage, describeStageSince, type NodeLife } from "./node-lives.js";
import { pager } from "./pager.js";
import type { Reveal } from "./sections.js";
import { colourOf, onThemeChange } from "./theme.js";
import { attachTimeSurface } from "./time-surface.js";
import type { TimeView } from "./time-view.js";

const PAGE_SIZE = 12;
const STATE_LABELS = new Map<LaneState, string>([
  ["starting", "starting"],
  ["used", "in use"],
  ["floor", "held by a minimum"],
  ["blocked", "underused but kept"],
  ["unneeded", "unneeded"],
  ["draining", "draining"],
  ["unready", "unready"],
]);

const ORDERS: [label: string, compare: (a: NodeLife, b: NodeLife) => number][] = [
  ["kept longest", (a, b) => b.blockedMs - a.blockedMs],
  ["oldest", () => 0],
  ["name", (a, b) => naturalOrder(a.name, b.name)],
];

/** Shares the canvas's height among the nodes, however thin that makes each. */
function paint(canvas: HTMLCanvasElement, lives: readonly NodeLife[], view: TimeView): void {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const context = canvas.getContext("2d");
  if (!context) return;
  const rowPx = canvas.height / lives.length;
  // Where nodes share a row of pixels, plain use adds up underneath, and anything rarer gets a whole pixel on top.
  for (const isUnderneath of [true, false]) {
    context.globalCompositeOperation = isUnderneath ? "lighter" : "source-over";
    lives.forEach(({ stages }, row) => {
      for (const { state, fromMs, toMs } of stages) {
        if ((state === "used") !== isUnderneath || toMs < view.fromMs || fromMs > view.toMs) continue;
        const left = Math.max(0, view.fractionOf(fromMs)) * canvas.width;
        const width = Math.min(1, view.fractionOf(toMs)) * canvas.width - left;
        const leastPx = isUnderneath ? 0 : 1;
        context.fillStyle = colourOf(state);
        context.fillRect(left, row * rowPx, Math.max(leastPx, width), Math.max(leastPx, rowPx));
      }
    });
  }
}

function stageAt({ stages }: NodeLife, timeMs: number): NodeLife["stages"][number] | undefined {
  return stages.findLast(({ fromMs }) => fromMs <= timeMs && timeMs <= (stages.at(-1)?.toMs ?? 0));
}

function laneRow(
  life: NodeLife,
  flagged: ReadonlySet<string>,
): { root: HTMLElement; life: NodeLife; story: HTMLElement; canvas: HTMLCanvasElement } {
  const story = element("span", { class: "muted" }, life.story);
  const canvas = element("canvas");
  const name = [element("b", {}, life.name), ...findingBadge(flagged.has(`nodes.${life.name}`))];
  const root = element("li", {}, element("p", { title: life.story }, ...name, " ", story), canvas);
  return { root, life, story, canvas };
}

function stateKey(lives: readonly NodeLife[]): HTMLElement {
  const seen = new Set(lives.flatMap(({ stages }) => stages.map(({ state }) => state)));
  const items = [...STATE_LABELS]
    .filter(([state]) => seen.has(state))
    .map(([state, label]) => element("li", {}, element("i", { class: `swatch solid ${toneClass(state)}` }), label));
  return element("ul", { class: "legend" }, ...items);
}

function tellCounts(lives: readonly NodeLife[], timeMs: number): HTMLElement[] {
  const states = lives.map((life) => stageAt(life, timeMs)?.state);
  return [...STATE_LABELS].flatMap(([state, label]) => {
    const count = states.filter((each) => each === state).length;
    return count > 0 ? [element("p", { class: `noted ${toneClass(state)}` }, `${count} ${label}`)] : [];
  });
}

/** A lane for each node, a page at a time, under a picture of all of them where there is more than one page. */
export function addLanes(
  parent: HTMLElement,
  lives: readonly NodeLife[],
  view: TimeView,
  flagged: ReadonlySet<string>,
): Reveal {
  let found = lives;
  let rows: ReturnType<typeof laneRow>[] = [];
  const all = element("canvas", { class: "all" });
  const list = element("ol", { "aria-label": "Node lanes" });
  const axis = element("div", { class: "ticks", "aria-hidden": "true" });
  const surface = element("div", { class: "lanes" }, axis, ...(lives.length > PAGE_SIZE ? [all] : []), list);
  const repaint = (): void => {
    axis.replaceChildren(...timeTicks(view, surface.clientWidth));
    paint(all, found, view);
    for (const { root, canvas, life } of rows) {
      paint(canvas, [life], view);
      drawHighlight(root, view, (subject) => subject === `nodes.${life.name}`);
    }
  };
  const pages = pager<NodeLife>("nodes", PAGE_SIZE, (page) => {
    rows = page.map((life) => laneRow(life, flagged));
    list.replaceChildren(...rows.map(({ root }) => root));
    repaint();
  });
  const update = (): void => {
    const matches = searchFor(search);
    found = lives.filter(({ name, stages }) => matches([name, ...stages.map(describeStage)].join(" ").toLowerCase()));
    const isNamed = ({ name }: NodeLife): number => Number(name === search.value);
    const inOrder = ORDERS[order.select.selectedIndex]?.[1];
    pages.show(found.toSorted((a, b) => isNamed(b) - isNamed(a) || (inOrder?.(a, b) ?? 0)));
  };
  const search = searchBox("Search nodes, reasons and pods", update);
  const order = choice(
    "Order",
    ORDERS.map(([label]) => label),
    update,
  );
  parent.append(element("div", { class: "controls" }, search, order.root, pages.root), stateKey(lives), surface);
  attachTimeSurface(surface, view, "Node lives", (timeMs) => tellCounts(found, timeMs));
  view.on("cursor", () => {
    for (const { life, story } of rows) {
      const stage = view.cursorMs === null ? undefined : stageAt(life, view.cursorMs);
      story.textContent = stage ? describeStageSince(stage) : life.story;
    }
  });
  view.on("window", repaint);
  view.on("focus", repaint);
  onThemeChange(repaint);
  onResize(surface, repaint);
  update();
  return (subject) => {
    const life = lives.find(({ name }) => `nodes.${name}` === subject);
    if (!life) return null;
    search.value = lives.length > PAGE_SIZE ? life.name : "";
    update();
    return parent;
  };
}
