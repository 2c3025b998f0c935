import { createHash } from "node:crypto";
import { printable } from "../../escape.js";
import type { PageData } from "../page-data.js";
import { type Content, Markup, markup } from "./markup.js";

/** The built browser code and its style sheet. */
export interface Assets {
  script: string;
  style: string;
}

export interface Page {
  title: string;
  /** Beside the title. */
  badge: Content;
  /** Paragraphs under the title. */
  intro: readonly string[];
  body: Content;
  data: PageData;
}

function hashOf(source: string): string {
  return `'sha256-${createHash("sha256").update(source).digest("base64")}'`;
}

/** With no `<` in it, nothing that a user wrote can end the element or open a comment. */
function embedded(data: PageData): Markup {
  const json = JSON.stringify(data, (_, value: unknown) => (typeof value === "string" ? printable(value) : value));
  return new Markup(json.replaceAll("<", "\\u003c"));
}

/** One file that loads nothing, and may run nothing but its own script. */
export function renderPage({ title, badge, intro, body, data }: Page, assets: Assets): string {
  // A browser hashes what it has parsed, in which every line ends with \n.
  const [script = "", style = ""] = [assets.script, assets.style].map((source) => source.replace(/\r\n?/g, "\n"));
  const policy = [
    "default-src 'none'",
    `script-src ${hashOf(script)}`,
    `style-src ${hashOf(style)}`,
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
  ];
  return markup`<!doctype html>
    <html lang="en">
    <head>
      <meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="${new Markup(policy.join("; "))}">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <title>${title} · autoscale-sim</title>
      <link rel="icon" href="data:,">
      <style>${new Markup(style)}</style>
    </head>
    <body>
      <header>
        <h1>${title} ${badge}</h1>
        <div data-slot="theme"></div>
        ${intro.filter((text) => text !== "").map((text) => markup`<p class="muted">${text}</p>`)}
      </header>
      <main>
        <noscript><p class="card">The charts and searchable lists need JavaScript. Save this file and open it in a browser.</p></noscript>
        ${body}
      </main>
      <footer>Simulated by autoscale-sim. Charts by uPlot, © Leon Sorokin, MIT licence.</footer>
      <script type="application/json" data-slot="data">${embedded(data)}</script>
      <script>${new Markup(script)}</script>
    </body>
    </html>
  `.html;
}
