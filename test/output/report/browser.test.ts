import { spawnSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Browser, Locator, Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { parseDuration } from "../../../src/model/duration.js";
import { CHROMIUM_PATH, launchChromium, openQuietPage } from "../../support/chromium.js";
import { installPackage } from "../../support/installed-package.js";
import { fleet, manyWorkloads, ODD_TEXT, ODD_TEXT_SHOWN, rush } from "./scenarios.js";

if (!CHROMIUM_PATH) console.warn("Skipping the report's browser tests: install Chromium, or set CHROMIUM_PATH.");

const MAX_REPLICAS = "workloads.web.hpa.maxReplicas";
const FAILING = rush({ expect: [{ name: "Calm", "metrics.web:cpu.value": { max: 5 } }] });

const timeOnShow = (page: Page) => page.getByLabel("Time on show").textContent();
const chart = (page: Page, title: string) => page.locator("figure", { hasText: title });
const legendOf = (page: Page, title: string) => chart(page, title).locator(".legend li").allTextContents();
const logRows = (page: Page) => page.locator(".log li").allTextContents();
const pictures = (page: Page) =>
  page
    .locator("figure canvas, .lanes canvas")
    .evaluateAll((all: HTMLCanvasElement[]) => all.map((each) => each.toDataURL()));

/** The times that the first highlight in a chart or a lane covers. */
async function highlightedMinutes(page: Page, place: Locator) {
  const [from, to] = (await timeOnShow(page))!.split(" – ").map((time) => parseDuration(time)! / 60_000);
  const [left, width] = await place
    .locator(".highlight")
    .first()
    .evaluate(({ style }) => [style.left, style.width].map(parseFloat));
  return [left, left + width].map((percent) => from + ((to - from) * percent) / 100);
}

async function pointAt(page: Page, title: string, fraction: number) {
  const surface = chart(page, title).locator(".surface");
  await surface.scrollIntoViewIfNeeded();
  const { x, y, width } = (await surface.boundingBox())!;
  await page.mouse.move(x + width * fraction, y + 20);
}

describe.skipIf(!CHROMIUM_PATH)("the installed package's report, in Chromium", () => {
  let browser: Browser;
  let installed: ReturnType<typeof installPackage>;
  let reports = 0;

  beforeAll(async () => {
    installed = installPackage();
    browser = await launchChromium();
  });

  afterAll(async () => {
    await browser.close();
    installed.remove();
  });

  function write(scenario: object, command = "run", ...flags: string[]) {
    const { folder, bin } = installed;
    const file = join(folder, `${++reports}.html`);
    writeFileSync(join(folder, "scenario.yaml"), JSON.stringify(scenario));
    const { stderr } = spawnSync(bin, [command, "scenario.yaml", ...flags, "--report", file], {
      cwd: folder,
      encoding: "utf8",
    });
    expect(existsSync(file), stderr).toBe(true);
    return file;
  }

  describe("of a run", () => {
    let file: string;
    beforeAll(() => void (file = write(FAILING)));

    it("shares one cursor among the charts, and tells the decision under it", async () => {
      const page = await openQuietPage(browser, file);
      await pointAt(page, "Replicas", 25 / 60);
      expect(await legendOf(page, "Demand against")).toEqual([
        "at 25m",
        "demand 12",
        "ready pods can serve 8",
        "unmet 4",
      ]);
      expect(await legendOf(page, "Nodes by group")).toContain("nodes 2");
      await pointAt(page, "Replicas", 10 / 60);
      expect(await page.locator(".tip:visible").textContent()).toContain("web 2 → 4");
    });

    it("zooms every chart, the lanes and the log to a drag, and back on a double click", async () => {
      const page = await openQuietPage(browser, file);
      const [whole, wholeLog] = [await pictures(page), await logRows(page)];
      await pointAt(page, "Replicas", 0.55);
      await page.mouse.down();
      await pointAt(page, "Replicas", 0.95);
      await page.mouse.up();
      expect(await timeOnShow(page)).toBe("33m – 57m");
      expect((await pictures(page)).filter((picture) => whole.includes(picture)).length).toBeLessThanOrEqual(1);
      expect((await logRows(page)).join()).toContain("8 → 2");
      expect((await logRows(page)).join()).not.toContain("2 → 4");
      await chart(page, "Replicas").locator(".surface").dblclick();
      expect(await timeOnShow(page)).toBe("0s – 1h");
      expect(await logRows(page)).toEqual(wholeLog);
    });

    it("moves, zooms and pans by keyboard", async () => {
      const page = await openQuietPage(browser, file);
      await chart(page, "Replicas").locator(".surface").focus();
      const after = async (key: string) => page.keyboard.press(key).then(() => timeOnShow(page));
      expect(await after("+")).toBe("15m – 45m");
      expect(await after("Shift+ArrowRight")).toBe("22m30s – 52m30s");
      expect(await after("0")).toBe("0s – 1h");
      for (const key of ["ArrowLeft", "ArrowLeft"]) await page.keyboard.press(key);
      expect((await legendOf(page, "Replicas"))[0]).toBe("at 29m");
    });

    it("searches the log for every word typed", async () => {
      const page = await openQuietPage(browser, file);
      await page.getByLabel("Search decisions").fill("WEB scale-down");
      expect(await logRows(page)).toEqual([expect.stringContaining("8 → 2")]);
      await page.getByLabel("Search decisions").fill("nothing like this");
      expect(await page.getByLabel("Number of decisions").textContent()).toBe("No decisions match");
    });

    it("zooms to a failed expectation, which is shaded", async () => {
      const page = await openQuietPage(browser, file);
      const areRed = await chart(page, "Demand against")
        .locator("canvas")
        .evaluate((canvas: HTMLCanvasElement) => {
          const { data } = canvas.getContext("2d")!.getImageData(0, 19, canvas.width, 1);
          const offsets = [0.3, 0.8].map((fraction) => 4 * Math.round(fraction * canvas.width));
          return offsets.map((offset) => data[offset]! > data[offset + 1]! + 50);
        });
      expect(areRed).toEqual([true, false]);
      await page.locator("li", { hasText: "Calm" }).getByRole("button").click();
      expect(await timeOnShow(page)).toBe("0s – 40m");
    });

    it("fits a narrow window, and repaints when the theme changes", async () => {
      const page = await openQuietPage(browser, file, { colorScheme: "dark", viewport: { width: 340, height: 700 } });
      const brightness = () => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)));
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(340);
      expect(await brightness()).toBeLessThan(40);
      const dark = await pictures(page);
      await page.getByRole("button", { name: "Light / dark" }).click();
      expect(await brightness()).toBeGreaterThan(200);
      expect((await pictures(page)).filter((picture) => dark.includes(picture))).toEqual([]);
    });
  });

  it("shows one of many workloads at a time", async () => {
    const page = await openQuietPage(browser, write(manyWorkloads(12)));
    const list = page.getByLabel("One workload of 12");
    expect((await list.locator("option").allTextContents()).slice(0, 3)).toEqual(["app-1", "app-2", "app-3"]);
    await list.selectOption("app-7");
    const [, demand] = await legendOf(page, "Demand against");
    expect(Number(demand!.split(" ")[1])).toSatisfy((peak: number) => peak > 7 && peak < 10);
  });

  it("leads from a finding to the lane of the node, which says why it stayed", async () => {
    const annotations = { "cluster-autoscaler.kubernetes.io/safe-to-evict": "false" };
    const scenario = {
      duration: "3h",
      nodeGroups: [{ ...rush().nodeGroups[0], size: 20, maxSize: 20 }],
      workloads: [
        { name: "api", requests: { cpu: 3 }, placement: { "general-1": 1 } },
        { name: "reports", requests: { cpu: "200m" }, annotations, placement: { "general-17": 1 } },
      ],
    };
    const page = await openQuietPage(browser, write(scenario));
    expect(await page.getByLabel("Number of nodes").textContent()).toBe("1–12 of 20");
    await page.locator("section", { hasText: "Findings" }).getByRole("button").click();
    expect(await page.locator(".lanes li").allTextContents()).toEqual([
      "general-17 finding kept by a pod marked not safe to evict (reports-1) since 0s",
    ]);
    expect(await page.locator(".lanes .highlight").count()).toBe(1);
  });

  describe("of many workloads, of which app-10 is pinned from 20m to 40m", () => {
    let file: string;
    beforeAll(() => void (file = write({ ...fleet(12), measureFrom: "5m" })));
    const subjects = async (page: Page) => new Set(await page.locator(".log .who").allTextContents());

    it("narrows the log to one subject, by its list, the workload list or a search", async () => {
      const page = await openQuietPage(browser, file);
      expect((await subjects(page)).size).toBeGreaterThan(3);
      await page.getByLabel("Search decisions").fill("app-1");
      expect(await subjects(page)).toEqual(new Set(["workloads.app-1"]));
      await page.getByLabel("Search decisions").fill("");
      await page.getByLabel("Subject").selectOption("workloads.app-2");
      expect(await subjects(page)).toEqual(new Set(["workloads.app-2"]));
      await page.getByLabel("One workload of 12").selectOption("app-10 (finding)");
      expect(await subjects(page)).toEqual(new Set(["workloads.app-10"]));
    });

    it("leads from the finding to its workload, and highlights the time that it was pinned", async () => {
      const page = await openQuietPage(browser, file);
      await page.getByLabel("One workload of 12").selectOption("app-3");
      await page.locator("li", { hasText: "pinned at maxReplicas" }).getByRole("button").click();
      expect(await page.getByLabel("One workload of 12").inputValue()).toBe("app-10 (finding)");
      // The scale-down window keeps the wish alive for 5m more.
      const [from, to] = await highlightedMinutes(page, page.locator(".subject figure", { hasText: "Replicas" }));
      expect(from).toBeCloseTo(20.5, 0);
      expect(to).toBeCloseTo(45, 0);
      await page.getByRole("button", { name: "Whole run" }).click();
      expect(await page.locator(".highlight").count()).toBe(0);
    });

    it("marks the time before measureFrom", async () => {
      const page = await openQuietPage(browser, file);
      await pointAt(page, "Replicas of all", 2 / 60);
      expect(await page.locator(".tip:visible").textContent()).toContain("Before measureFrom");
      await pointAt(page, "Replicas of all", 8 / 60);
      expect(await page.locator(".tip:visible").textContent()).not.toContain("Before measureFrom");
    });

    it("keeps the zoom and the subject in the address", async () => {
      const page = await openQuietPage(browser, file);
      await page.getByLabel("One workload of 12").selectOption("app-4");
      await page.getByRole("button", { name: "Zoom in" }).click();
      await page.waitForURL(/#from=15m&to=45m&subject=workloads.app-4$/);
      await page.reload();
      expect(await timeOnShow(page)).toBe("15m – 45m");
      expect(await page.getByLabel("One workload of 12").inputValue()).toBe("app-4");
      await page.evaluate(() => (location.hash = "from=soon&to=9d&subject=nobody"));
      await expect.poll(() => timeOnShow(page)).toBe("0s – 1h");
      expect(await page.getByLabel("Subject").inputValue()).toBe("all");
    });
  });

  it("leads from a budget's finding to the node that it kept, from when it began to", async () => {
    const scenario = {
      duration: "4h",
      nodeGroups: [{ ...rush().nodeGroups[0], size: 2 }],
      workloads: [
        { name: "api", requests: { cpu: 3 }, placement: { "general-1": 1 } },
        { name: "batch", requests: { cpu: 3 }, replicas: { "0s": 1, "2h": 0 } },
        { name: "db", requests: { cpu: "200m" }, pdb: { minAvailable: 1 }, placement: { "general-2": 1 } },
      ],
    };
    const page = await openQuietPage(browser, write(scenario));
    const lane = page.locator(".lanes li", { hasText: "general-2" });
    expect(await lane.textContent()).toContain("budget (db-1) for 2h from 2h");
    await page.locator("li", { hasText: "Disruption budget db" }).getByRole("button").click();
    expect((await highlightedMinutes(page, lane)).map(Math.round)).toEqual([120, 240]);
    expect((await lane.boundingBox())!.y).toSatisfy((y: number) => y > 0 && y < 900);
  });

  it("shows odd names as text", async () => {
    const [web] = rush().workloads;
    const scenario = rush({
      name: ODD_TEXT,
      description: ODD_TEXT,
      nodeGroups: ["general", ODD_TEXT].map((name) => ({ ...rush().nodeGroups[0], name })),
      workloads: [{ ...web, name: ODD_TEXT }],
      metrics: [{ ...rush().metrics[0], workload: ODD_TEXT }],
      expect: [{ name: ODD_TEXT, [`workloads.${ODD_TEXT}.ready`]: 0 }],
    });
    const page = await openQuietPage(browser, write(scenario));
    for (const place of ["h1", "h3", ".items", ".legend", ".lanes", ".log", "option", "table"]) {
      expect((await page.locator(place).allTextContents()).join(), place).toContain(ODD_TEXT_SHOWN);
    }
    expect(await page.locator("img").count()).toBe(0);
  });

  it("overlays the runs of a comparison", async () => {
    const page = await openQuietPage(browser, write(rush(), "compare", "--set", `${MAX_REPLICAS}=10`));
    expect(await legendOf(page, "Replicas")).toEqual(["peak", "A: ready 8", "B: ready 10"]);
  });

  describe("of a comparison in which the worst workload stays as it is", () => {
    let file: string;
    beforeAll(() => {
      const pods = { requests: { cpu: 1 }, limits: { cpu: 1 } };
      const scenario = {
        duration: "1h",
        nodeGroups: [{ ...rush().nodeGroups[0], size: 2, maxSize: 2 }],
        workloads: ["api", "web"].map((name) => ({ name, replicas: { "0s": 1, "5m": 2 }, ...pods })),
        metrics: [
          { workload: "api", name: "cpu", total: { "0s": 1, "10m": 3, "40m": 1 } },
          { workload: "web", name: "cpu", total: { "0s": 1, "10m": 2, "23m": 3, "25m": 1 } },
        ],
      };
      // Only one pod of 4 cores finds room.
      file = write(
        scenario,
        "compare",
        "--set",
        "workloads.web.requests.cpu=4",
        "--set",
        "workloads.web.limits.cpu=4",
        "--set",
        "metrics.web:cpu.capacity=1",
      );
    });

    it("names the other, which suffers, and draws the run that has no pending pod", async () => {
      const page = await openQuietPage(browser, file);
      const row = page.locator("tr", { hasText: "web: demand unmet for" });
      expect(await row.locator("td").allTextContents()).toEqual(["2m", expect.stringMatching(/^15m /)]);
      expect(await legendOf(page, "Pending pods")).toEqual(["peak", "A: pending 0", "B: pending 1"]);
    });

    it("narrows the log to one run", async () => {
      const page = await openQuietPage(browser, file);
      await page.getByLabel("Run", { exact: true }).selectOption("B");
      expect(new Set(await page.locator(".log .badge").allTextContents())).toEqual(new Set(["B"]));
    });

    it("has every figure whole and in sight at 420 px", async () => {
      const page = await openQuietPage(browser, file, { viewport: { width: 420, height: 800 } });
      const cells = await page
        .getByLabel("Headline figures")
        .locator("tbody th, td")
        .evaluateAll((all) => all.map((cell) => cell.getBoundingClientRect().toJSON()));
      expect(cells.length).toBeGreaterThan(12);
      expect(cells.filter(({ right, height }) => right > 420 || height > 30)).toEqual([]);
    });
  });

  it("gives a sweep's winner with every flag, and sorts times by their length", async () => {
    const [set, path] = ["workloads.web.startupTime=20s", "clusterAutoscaler.scale-down-unneeded-time"];
    const file = write(rush(), "sweep", "--vary", `${path}=10m,2m,30s`, "--set", set, "--workers", "1");
    const page = await openQuietPage(browser, file);
    expect(await page.locator(".figures .wide small").textContent()).toBe(`--set ${set} --set ${path}=30s`);
    await page.getByRole("button", { name: /^clusterAutoscaler/ }).click();
    expect(await page.locator("td.setting").allTextContents()).toEqual(["30s", "2m", "10m"]);
  });

  it("plots a sweep, and filters and sorts its rows", async () => {
    const scenario = rush({ expect: [{ at: "25m", "workloads.web.unmetFraction": 0 }] });
    const page = await openQuietPage(browser, write(scenario, "sweep", "--vary", `${MAX_REPLICAS}=1,4,8,12,16`));
    const settings = () => page.locator("td.setting").allTextContents();
    expect(await settings()).toEqual(["4", "8", "12", "16", "1"]);
    expect(await page.locator("main").textContent()).toContain("1 of 5 are not plotted");
    await page.getByLabel("Show").selectOption("meeting the expectations");
    await page.getByRole("button", { name: /^cost/ }).click();
    expect(await settings()).toEqual(["16", "12"]);
    const plot = page.locator(".u-over");
    const { width, height } = (await plot.boundingBox())!;
    // The cheapest combination serves worst, so it is in the top left corner.
    await plot.hover({ position: { x: width * 0.055, y: height * 0.055 } });
    expect(await page.locator(".tip").textContent()).toContain(`${MAX_REPLICAS} = 4`);
  });
});
