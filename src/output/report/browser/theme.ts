import { toneClass } from "../tones.js";
import { button, element } from "./dom.js";

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const colours = new Map<string, string>();
const listeners = new Set<() => void>();

/** A canvas cannot use the style sheet's colours by name, so this looks one up. */
export function colourOf(tone: string | number, opacity = 1): string {
  const name = toneClass(tone);
  if (!colours.has(name)) {
    const probe = document.body.appendChild(element("span", { class: `probe ${name}` }));
    colours.set(name, getComputedStyle(probe).color);
    probe.remove();
  }
  return (colours.get(name) ?? "").replace(")", `, ${opacity})`);
}

export function onThemeChange(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function repaint(): void {
  colours.clear();
  for (const listener of listeners) listener();
}

/** The page follows the system until this is pressed. */
export function themeButton(): HTMLElement {
  prefersDark.addEventListener("change", repaint);
  return button("Light / dark", () => {
    const { style } = document.documentElement;
    const isDark = style.colorScheme === "" ? prefersDark.matches : style.colorScheme === "dark";
    style.colorScheme = isDark ? "light" : "dark";
    repaint();
  });
}
