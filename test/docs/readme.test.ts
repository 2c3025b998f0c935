import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { PROJECT_ROOT } from "../support/installed-package.js";

const readme = readFileSync(join(PROJECT_ROOT, "README.md"), "utf8");
const folder = mkdtempSync(join(tmpdir(), "autoscale-sim-readme-"));
cpSync(join(PROJECT_ROOT, "scenarios"), join(folder, "scenarios"), { recursive: true });
afterAll(() => rmSync(folder, { recursive: true }));

function simulate(args: string) {
  const options = {
    cwd: folder,
    encoding: "utf8",
    env: { ...process.env, COLUMNS: "120", GITHUB_ACTIONS: "" },
  } as const;
  return spawnSync(process.execPath, [join(PROJECT_ROOT, "bin/simulate.js"), ...args.split(" ")], options);
}

test("the README's sample is what its first command prints", () => {
  const [, args, sample] = /npm install && npx simulate (.+)\n[^]*?```text\n([^]*?)\n```/.exec(readme)!;
  expect(simulate(args).stdout.split("\n")).toEqual(expect.arrayContaining(sample.split("\n")));
});

test.each([...readme.matchAll(/\| `npx simulate (.+?)`/g)].map(([, args]) => args))("simulate %s", (args) => {
  expect(simulate(args)).toMatchObject({ status: 0, stderr: expect.not.stringContaining("warning") });
});

const anchorOf = (heading: string) =>
  heading
    .toLowerCase()
    .replace(/[^\w -]/g, "")
    .replaceAll(" ", "-");
const pages = [
  "README.md",
  "scenarios/README.md",
  ...readdirSync(join(PROJECT_ROOT, "docs")).map((name) => `docs/${name}`),
];

test.each(pages.filter((page) => page.endsWith(".md")))("every link in %s leads somewhere", (page) => {
  const path = join(PROJECT_ROOT, page);
  const broken = [...readFileSync(path, "utf8").matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].filter(
    ([, file, anchor]) => {
      const target = file ? join(dirname(path), file) : path;
      if (!existsSync(target)) return true;
      const headings = anchor ? [...readFileSync(target, "utf8").matchAll(/^#+ (.+)$/gm)] : [];
      return anchor !== "" && !headings.some(([, heading]) => anchorOf(heading) === anchor);
    },
  );
  expect(broken.map(([link]) => link)).toEqual([]);
});
