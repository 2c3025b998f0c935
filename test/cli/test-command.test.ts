import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { folderWith, ROOT, runCli, spawnCli } from "../support/cli.js";
import { STEPPING, steppingWith } from "../support/stepping.js";

const PASSING = steppingWith("{ at: 5m, workloads.web.replicas: 6 }");
const FAILING = steppingWith("{ at: 2m, workloads.web.replicas: 5 }", "{ summary.workloads.web.scaleUps: 1 }");
const SNAPSHOT = "scenarios/__snapshots__/a.snap";

function project(files) {
  const cwd = folderWith(Object.fromEntries(Object.entries(files).map(([name, text]) => [`scenarios/${name}`, text])));
  return {
    cwd,
    test: (...args) => runCli(["test", ...args], { cwd }),
    json: async (...args) => JSON.parse((await runCli(["test", "-o", "json", ...args], { cwd })).stdout),
    read: (file) => readFileSync(join(cwd, file), "utf8"),
    write: (file, text) => writeFileSync(join(cwd, file), text),
  };
}

const statuses = ({ scenarios }) => scenarios.map(({ file, status }) => `${file.replace("scenarios/", "")} ${status}`);

it("reports every failure of every scenario, and goes on past bad input", async () => {
  const { test, json } = project({ "a.yaml": FAILING, "b.yaml": "duration: [", "c/d.yml": PASSING });
  const { status, stdout } = await test();
  expect(status).toBe(2);
  expect(stdout).toMatch(/a.yaml:15\n +wanted +5 at 2m\n +got +4 at 2m\n/);
  expect(stdout).toMatch(/a.yaml:16\n +wanted +1\n +got +2\n/);
  expect(stdout).toMatch(/2 of 3 scenarios failed\n$/);
  expect(statuses(await json())).toEqual(["a.yaml failed", "b.yaml invalid", "c/d.yml passed"]);
  expect((await test("--run", "a\\.yaml")).status).toBe(1);
  expect((await test("--run", "d\\.y")).status).toBe(0);
});

it("gives the same bytes on two threads as on one", async () => {
  const { cwd, test } = project({ "a.yaml": FAILING, "b.yaml": PASSING, "c.yaml": STEPPING });
  expect(await spawnCli(["test", "-o", "json", "--workers", "2"], { cwd })).toEqual(await test("-o", "json"));
});

describe("nothing passes on nothing", () => {
  it.each([
    ["a folder with no scenario", { "notes.txt": "" }, [], "simulate init"],
    ["a pattern that matches none", { "a.yaml": PASSING }, ["--run", "zzz"], "Change --run"],
    ["a scenario that checks nothing", { "a.yaml": STEPPING }, [], "simulate test --update"],
  ])("%s fails and says what to do", async (_, files, args, advice) => {
    const { cwd, test } = project(files);
    const { status, stdout, stderr } = await test(...args);
    expect([status, stdout + stderr]).toEqual([1, expect.stringContaining(advice)]);
    expect(existsSync(join(cwd, "scenarios/__snapshots__"))).toBe(false);
  });

  it("refuses a path that does not exist", async () => {
    expect(await project({ "a.yaml": PASSING }).test("scenarios", "typo")).toMatchObject({ status: 2, stdout: "" });
  });
});

describe("a folder", () => {
  it("may hold bases, manifests and data", async () => {
    const { json } = project({
      "a.yaml": "extends: [base.yaml, promises.yaml]",
      "a.json": { status: "success", data: { result: [] } },
      "base.yaml": STEPPING,
      "promises.yaml": "expect: [{ at: 5m, workloads.web.replicas: 6 }]",
      "_draft.yaml": STEPPING,
      "k8s/app.yaml": "# ours\n---\napiVersion: v1\nkind: Service\n",
      "k8s/values.yaml": "replicaCount: 2\n",
      "k8s/template.yaml": "{{ include 'x' . }}\n- {{ a }}",
      "pages.json": '{"jobs":[]}{"jobs":[]}',
    });
    for (const result of [await json("--update"), await json()]) {
      expect(statuses(result)).toEqual(["a.yaml passed"]);
      expect(result.skipped).toHaveLength(7);
    }
  });

  it("may hold other tools' settings, and our own output", async () => {
    const { json, write, cwd } = project({
      "a.json": { extends: "b.json" },
      "b.json": { extends: "c.yaml" },
      "c.yaml": PASSING,
      "tsconfig.json": { extends: "./tsconfig.base.json", compilerOptions: {} },
      "tsconfig.base.json": { extends: "./tsconfig.json" },
      "jsconfig.json": '{\n  // ours: see "docs"\n  "extends": "./tsconfig.json"\n}',
      "renovate.json": { extends: ["config:recommended"] },
    });
    write("scenarios/out.json", (await runCli(["scenarios/c.yaml", "-o", "json"], { cwd })).stdout);
    expect(statuses(await json())).toEqual(["a.json passed", "b.json passed", "c.yaml passed"]);
  });

  it("takes a file with only node pools for a scenario, and says what it lacks", async () => {
    const { json } = project({ "a.yaml": PASSING, "pools.yaml": { nodePools: [{ name: "p" }] } });
    expect(statuses(await json())).toEqual(["a.yaml passed", "pools.yaml invalid"]);
  });

  it("is narrowed by --run to a file's bare name", async () => {
    const { json } = project({ "a.yaml": PASSING, "ab.yaml": PASSING });
    expect(statuses(await json("--run", "^a$"))).toEqual(["a.yaml passed"]);
  });

  it("still tests a base that has expectations of its own", async () => {
    const { json } = project({ "a.yaml": "extends: b.yaml\nname: A", "b.yaml": PASSING });
    expect(statuses(await json())).toEqual(["a.yaml passed", "b.yaml passed"]);
  });

  it("cannot hold two scenarios that would share a snapshot", async () => {
    const { status, stderr } = await project({ "a.yaml": PASSING, "a.yml": PASSING }).test();
    expect([status, stderr]).toEqual([2, expect.stringContaining("share a snapshot")]);
  });
});

describe("snapshots", () => {
  it("are written by --update alone, and hold no wording", async () => {
    const { test, read, write } = project({ "a.yaml": STEPPING });
    expect((await test("-u")).status).toBe(0);
    const stored = read(SNAPSHOT);
    expect(stored).toMatch(/^ +1m +workloads.web +scale-up +2 -> 4 +AboveTarget$/m);
    expect(stored).not.toContain("%");
    expect((await test()).status).toBe(0);
    write("scenarios/a.yaml", STEPPING.replace("3m: 3", "3m: 4"));
    expect((await test()).status).toBe(1);
    expect(read(SNAPSHOT)).toBe(stored);
  });

  it("do not excuse a failed expectation", async () => {
    expect((await project({ "a.yaml": FAILING }).test("-u")).status).toBe(1);
  });

  it("are reported once their scenario is gone", async () => {
    const { cwd, test } = project({ "a.yaml": PASSING, "b.yaml": PASSING });
    await test("-u");
    rmSync(join(cwd, "scenarios/a.yaml"));
    expect((await test()).stderr).toContain(`${SNAPSHOT}: no scenario goes with this snapshot`);
    expect((await test("--run", "b")).stderr).not.toContain("b.snap");
  });

  it("of a newer version are neither read nor overwritten, while damaged ones can be", async () => {
    const newer = "autoscale-sim snapshot, version 2\n";
    const { test, read, write } = project({ "a.yaml": PASSING, "__snapshots__/a.snap": newer });
    expect([(await test()).status, (await test("-u")).status, read(SNAPSHOT)]).toEqual([2, 2, newer]);
    write(SNAPSHOT, "<<<<<<< HEAD");
    expect([(await test()).status, (await test("-u")).status, (await test()).status]).toEqual([2, 0, 0]);
  });

  it("show a reviewer what a lower maxReplicas in a manifest does", async () => {
    const files = ["storefront.yaml", "storefront/manifests.yaml", "storefront/traffic.csv"];
    const { test, read, write } = project(
      Object.fromEntries(files.map((file) => [file, readFileSync(join(ROOT, "scenarios", file), "utf8")])),
    );
    await test("-u");
    const manifests = "scenarios/storefront/manifests.yaml";
    write(manifests, read(manifests).replace("maxReplicas: 30", "maxReplicas: 12"));
    const { status, stdout } = await test();
    expect(status).toBe(1);
    expect(stdout).toMatch(/^ +- *\S+ +workloads.shop\/storefront +scale-up +\d+ -> 1[3-9] +AboveTarget$/m);
    expect(stdout).toMatch(/^ +\+ *\S+ +workloads.shop\/storefront .*-> 12 +TooManyReplicas\n.*maxReplicas/m);
    expect(stdout).toMatch(/storefront.peakReplicas +\d+ +→ +12 +-\d+%/);
    expect(stdout.split("\n").length).toBeLessThan(60);
  });
});

describe("for CI", () => {
  it("writes JUnit XML", async () => {
    const { test, read } = project({ "a.yaml": FAILING, "b.yaml": PASSING, "c.yaml": "duration: soon" });
    await test("--junit", "out/junit.xml");
    const xml = read("out/junit.xml");
    expect(xml).toContain('tests="3" failures="1" errors="1"');
    expect(xml).toMatch(
      /file="scenarios\/a.yaml">\n +<failure message="workloads.web.replicas; summary[^>]*>[^<]*4 at 2m/,
    );
  });

  it("annotates the failing line from the checkout's root, and adds to the job summary", async () => {
    const { cwd, read, write } = project({ "a.yaml": FAILING });
    write("summary.md", "earlier\n");
    const env = { GITHUB_ACTIONS: "true", GITHUB_WORKSPACE: cwd, GITHUB_STEP_SUMMARY: join(cwd, "summary.md") };
    const surroundings = { cwd: join(cwd, "scenarios"), env };
    const { stdout } = await runCli(["test", "."], surroundings);
    expect(stdout).toMatch(/^::error file=scenarios\/a.yaml,line=15,title=Stepping%3A [^:]*::wanted +5 at 2m%0Agot/m);
    expect(read("summary.md")).toMatch(/^earlier\n## .*1 of 1 scenario failed/);
    expect(JSON.parse((await runCli(["test", ".", "-o", "json"], surroundings)).stdout).passed).toBe(false);
  });
});
