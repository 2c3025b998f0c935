type Child = Node | string;

/** Strings become text nodes, so nothing that a user wrote is ever parsed as markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

export function button(text: string, onPress: () => void, attributes: Record<string, string> = {}): HTMLButtonElement {
  const made = element("button", { type: "button", ...attributes }, text);
  made.addEventListener("click", onPress);
  return made;
}

/** A labelled list to choose from. Its `selectedIndex` is the choice. */
export function choice(
  label: string,
  options: readonly string[],
  onChange: () => void,
): { root: HTMLElement; select: HTMLSelectElement } {
  const select = element("select", { "aria-label": label }, ...options.map((option) => element("option", {}, option)));
  select.addEventListener("change", onChange);
  return { root: element("label", { class: "choice" }, label, select), select };
}

/** For a list that cannot hold a badge. */
export function flaggedLabel(label: string, isFlagged: boolean): string {
  return isFlagged ? `${label} (finding)` : label;
}

export function findingBadge(isFlagged: boolean): Child[] {
  return isFlagged ? [" ", element("span", { class: "badge tone-fault" }, "finding")] : [];
}

export function searchBox(label: string, onInput: () => void): HTMLInputElement {
  const input = element("input", { type: "search", placeholder: label, "aria-label": label, spellcheck: "false" });
  input.addEventListener("input", onInput);
  return input;
}

/** `web-1` is in `web-10` and in `web-1-4`, but only the second has it whole. */
function hasWhole(text: string, word: string): boolean {
  return text
    .split(word)
    .slice(1)
    .some((rest) => !/^\d/.test(rest));
}

/** Whether a lower-case text has every word that was typed. A number at the end of a word must be there whole. */
export function searchFor({ value }: HTMLInputElement): (text: string) => boolean {
  const words = value.toLowerCase().split(/\s+/);
  return (text) => words.every((word) => text.includes(word) && (!/\d$/.test(word) || hasWhole(text, word)));
}

/** The place that the page's markup keeps for a part that the script draws. */
export function slot(name: string): HTMLElement | null {
  return document.querySelector(`[data-slot="${name}"]`);
}

export function onResize(target: Element, react: () => void): () => void {
  let width = -1;
  const observer = new ResizeObserver(() => {
    if (target.clientWidth === width) return;
    width = target.clientWidth;
    requestAnimationFrame(react);
  });
  observer.observe(target);
  return () => observer.disconnect();
}
