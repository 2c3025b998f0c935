import type { Focus } from "../../../model/finding.js";
import { printable } from "../../escape.js";
import { BUDGET, evenSample } from "../budget.js";
import { toneClass } from "../tones.js";
import { type Content, type Markup, markup } from "./markup.js";

export function badge(tone: string | number, text: string): Markup {
  return markup`<span class="badge ${toneClass(tone)}">${text}</span>`;
}

/** With the colour that the run has on the charts. */
export function runName(label: string, index: number): Markup {
  return markup`<span class="run"><i class="swatch dot ${toneClass(index)}"></i>${label}</span>`;
}

export function notes(texts: readonly string[]): Content {
  return texts.map((text) => markup`<p class="note">${text}</p>`);
}

export function card(title: string, content: Content): Markup {
  return markup`<section class="card"><h2>${title}</h2>${content}</section>`;
}

/** Side by side where the window is wide enough. */
export function abreast(...cards: Content[]): Markup {
  return markup`<div class="abreast">${cards}</div>`;
}

export function folded(summary: string, content: Content): Markup {
  return markup`<details><summary>${summary}</summary>${content}</details>`;
}

function leftOut(count: number, most: number): Content {
  return notes(count > most ? [`${count - most} more are left out. --format json has them all.`] : []);
}

export function list(items: readonly Markup[], spacing: "roomy" | "tight"): Markup {
  const most = BUDGET.listItems;
  return markup`<ul class="items ${spacing}">${items.slice(0, most)}</ul>${leftOut(items.length, most)}`;
}

/** The first cell of a row is its heading. */
export function table(label: string, headings: readonly Content[], rows: readonly (readonly Content[])[]): Markup {
  const body = rows.slice(0, BUDGET.tableRows).map(([name, ...cells]) => {
    return markup`<tr><th scope="row">${name}</th>${cells.map((cell) => markup`<td>${cell}</td>`)}</tr>`;
  });
  return markup`<div class="scroller" role="region" aria-label="${label}" tabindex="0"><table>
    <thead><tr>${headings.map((heading) => markup`<th scope="col">${heading}</th>`)}</tr></thead>
    <tbody>${body}</tbody>
  </table></div>${leftOut(rows.length, BUDGET.tableRows)}`;
}

export interface Tile {
  label: string;
  value: string;
  remark: string;
  isTrouble?: boolean;
  isWide?: boolean;
}

/** `12,792.87`. */
function grouped(figure: string): string {
  return figure.replace(/^\d{5,}/, (digits) => digits.replace(/\B(?=(\d{3})+$)/g, ","));
}

export function tiles(all: readonly Tile[]): Markup {
  const items = all.map(({ label, value, remark, isTrouble, isWide }) => {
    const tone = isTrouble ? toneClass("trouble") : "";
    return markup`<div class="card ${tone} ${isWide && "wide"}"><dt>${label}</dt><dd><b>${grouped(value)}</b><small>${remark}</small></dd></div>`;
  });
  return markup`<dl class="figures">${items}</dl>`;
}

/** A button that leads to the subjects, and highlights the times. */
export function showButton(text: string, { subjects, spans, atMs }: Focus): Markup {
  const focus = {
    subjects: subjects.slice(0, BUDGET.listItems).map(printable),
    spans: evenSample(spans, BUDGET.listItems).map(({ fromMs, toMs }) => ({ fromMs, toMs })),
    atMs,
  };
  return markup`<button type="button" class="link" data-focus="${JSON.stringify(focus)}">${text}</button>`;
}
