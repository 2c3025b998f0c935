import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Browser, type BrowserContextOptions, chromium } from "playwright-core";
import { expect, onTestFinished } from "vitest";

export function browserPath(...names: string[]) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find((file) => existsSync(file));
}

/** A path that is set is trusted, so that CI fails rather than skips when its browser is missing. */
export const CHROMIUM_PATH = process.env.CHROMIUM_PATH || browserPath("chromium", "chromium-browser", "google-chrome");

export function launchChromium() {
  return chromium.launch({ executablePath: CHROMIUM_PATH, args: ["--disable-quic"] });
}

/** Opens a file for one test, which then fails on any console message, uncaught error, dialog or further request. */
export async function openQuietPage(browser: Browser, file: string, options: BrowserContextOptions = {}) {
  const page = await browser.newPage({ viewport: { width: 1200, height: 900 }, offline: true, ...options });
  const url = pathToFileURL(file).href;
  const disturbances: string[] = [];
  page.on("console", (message) => disturbances.push(`console: ${message.text()}`));
  page.on("pageerror", (error) => disturbances.push(`error: ${error.message}`));
  page.on("request", (request) => request.url() === url || disturbances.push(`request: ${request.url()}`));
  page.on("dialog", (dialog) => {
    disturbances.push(`dialog: ${dialog.message()}`);
    void dialog.dismiss();
  });
  onTestFinished(async () => {
    await page.close();
    expect(disturbances).toEqual([]);
  });
  await page.goto(url);
  return page;
}
