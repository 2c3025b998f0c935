import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { installPackage } from "../support/installed-package.js";

const { folder, bin, remove } = installPackage();
afterAll(remove);

const SCENARIO = "node_modules/autoscale-sim/scenarios/storefront.yaml";
const simulate = (args: string[], env = {}) =>
  execFileSync(bin, args, { cwd: folder, encoding: "utf8", env: { ...process.env, ...env } });

test("the installed package prints the same bytes in another time zone and locale", () => {
  const elsewhere = { TZ: "Asia/Kathmandu", LC_ALL: "tr_TR.UTF-8", LANG: "de_DE.UTF-8" };
  for (const format of ["table", "json", "csv"]) {
    expect(simulate([SCENARIO, "--format", format], elsewhere)).toBe(
      simulate([SCENARIO, "--format", format], { TZ: "UTC", LC_ALL: "C" }),
    );
  }
});

test("it ships the schema, and the licences of what it bundles", () => {
  const shipped = (name: string) => readFileSync(join(folder, "node_modules/autoscale-sim/dist", name), "utf8");
  expect(shipped("scenario.schema.json")).toBe(simulate(["schema"]));
  for (const name of ["commander", "zod", "uplot"])
    expect(shipped("THIRD-PARTY-NOTICES.txt")).toMatch(new RegExp(`^${name} \\d`, "m"));
});
