import { button, element } from "./dom.js";

interface Pager<Item> {
  root: HTMLElement;
  /** Starts again from the first page. */
  show(items: readonly Item[]): void;
}

/** Only one page of a long list is ever in the document, which keeps it quick. */
export function pager<Item>(noun: string, pageSize: number, draw: (items: readonly Item[]) => void): Pager<Item> {
  let all: readonly Item[] = [];
  let start = 0;
  const count = element("output", { "aria-label": `Number of ${noun}` });
  const turnTo = (wanted: number): void => {
    start = Math.max(0, Math.min(wanted, Math.floor((all.length - 1) / pageSize) * pageSize));
    const end = Math.min(all.length, start + pageSize);
    count.value = all.length === 0 ? `No ${noun} match` : `${start + 1}–${end} of ${all.length}`;
    buttons.hidden = all.length <= pageSize;
    draw(all.slice(start, end));
  };
  const turner = (icon: string, label: string, target: () => number): HTMLElement =>
    button(icon, () => turnTo(target()), { "aria-label": `${label} ${noun}`, title: `${label} ${noun}` });
  const buttons = element(
    "div",
    { class: "buttons" },
    turner("«", "First", () => 0),
    turner("‹", "Previous", () => start - pageSize),
    turner("›", "Next", () => start + pageSize),
    turner("»", "Last", () => Infinity),
  );
  return {
    root: element("div", { class: "pager" }, count, buttons),
    show(items) {
      all = items;
      turnTo(0);
    },
  };
}
