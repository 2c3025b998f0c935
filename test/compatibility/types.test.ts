import { spawnSync } from "node:child_process";
import { expect, it } from "vitest";

const PROGRAMS = ["1", "1.1"].map((release) => `test/compatibility/fixtures/library-${release}/program.mts`);

it("compiles a program of each release against the built types, without those of Node", () => {
  const flags = ["--ignoreConfig", "--noEmit", "--strict", "--skipDefaultLibCheck", "--module", "nodenext"];
  const compiled = spawnSync(process.execPath, ["node_modules/typescript/bin/tsc", ...flags, ...PROGRAMS], {
    encoding: "utf8",
  });
  expect(compiled).toMatchObject({ status: 0, stdout: "" });
});
