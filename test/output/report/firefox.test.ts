import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { launch } from "puppeteer-core";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { browserPath } from "../../support/chromium.js";
import { folderWith, runCli } from "../../support/cli.js";
import { rush } from "./scenarios.js";

const FIREFOX_PATH = process.env.FIREFOX_PATH || browserPath("firefox-esr", "firefox");
const MAX_REPLICAS = "workloads.web.hpa.maxReplicas";

describe.skipIf(!FIREFOX_PATH)("the report, in Firefox", () => {
  let browser;
  beforeAll(async () => {
    browser = await launch({ browser: "firefox", executablePath: FIREFOX_PATH });
  }, 60_000);
  afterAll(() => browser.close());

  it.each([
    ["run"],
    ["compare", "--set", `${MAX_REPLICAS}=6`],
    ["sweep", "--vary", `${MAX_REPLICAS}=6,12`, "--workers", "1"],
  ])(
    "draws the page of %s with no error",
    async (command, ...flags) => {
      const cwd = folderWith({ "s.yaml": rush() });
      await runCli([command, "s.yaml", ...flags, "--report", "r.html"], { cwd });
      const page = await browser.newPage();
      const errors = [];
      page.on("pageerror", (error) => errors.push(error.message));
      page.on("console", (message) => errors.push(message.text()));
      await page.goto(pathToFileURL(join(cwd, "r.html")).href);
      await page.waitForSelector("canvas");
      await page.$eval("canvas", (canvas) => canvas.scrollIntoView());
      await page.waitForFunction(() => {
        const canvas = document.querySelector("canvas");
        return (
          canvas.width > 0 &&
          canvas
            .getContext("2d")
            .getImageData(0, 0, canvas.width, canvas.height)
            .data.some((byte) => byte > 0)
        );
      });
      await page.waitForSelector(command === "sweep" ? "tbody tr" : ".log li");
      expect(errors).toEqual([]);
    },
    60_000,
  );
});
