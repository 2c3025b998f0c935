import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { installPackage, PROJECT_ROOT } from "../support/installed-package.js";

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

test("a checkout that is not built says so in one line", () => {
  const checkout = join(folder, "unbuilt");
  for (const name of ["bin", "package.json"])
    cpSync(join(PROJECT_ROOT, name), join(checkout, name), { recursive: true });
  const { status, stderr } = spawnSync(process.execPath, ["bin/simulate.js"], { cwd: checkout, encoding: "utf8" });
  expect(status).toBe(2);
  expect(stderr).toMatch(/^[^\n]*not built[^\n]*npm install[^\n]*\n$/);
});
