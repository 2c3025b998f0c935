#!/usr/bin/env node
import { existsSync } from "node:fs";
import module from "node:module";

const cli = new URL("../dist/cli.js", import.meta.url);
if (existsSync(cli)) {
  module.enableCompileCache?.();
  await import(cli.href);
} else {
  console.error("autoscale-sim is not built yet: run `npm install` in its checkout.");
  process.exitCode = 2;
}
