import { xmlText } from "../../escape.js";

/** Text that is already HTML. Only `markup` and the page's frame make it. */
export class Markup {
  constructor(readonly html: string) {}
}

export type Content = Markup | string | number | false | null | undefined | readonly Content[];

function render(content: Content): string {
  if (content instanceof Markup) return content.html;
  if (typeof content === "string" || typeof content === "number") return xmlText(String(content));
  return content ? content.map(render).join("") : "";
}

/** A template tag that escapes every string put into it. */
export function markup(parts: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(parts.map((part, index) => part.replace(/\n\s*/g, "\n") + render(contents[index])).join(""));
}
