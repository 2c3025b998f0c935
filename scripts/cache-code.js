// Saves the bytecode of what an ordinary run uses, for bin/load-cli.js. V8 compiles a function when it is first called.
import { writeFileSync } from "node:fs";
import { CODE_CACHE, loadCli } from "../bin/load-cli.js";

const { main, script } = loadCli();
for (const name of ["storefront", "stuck-node", "spot-loss", "ci-runners"]) await main([`scenarios/${name}.yaml`]);
writeFileSync(CODE_CACHE, script.createCachedData());
// Whether the examples meet their expectations is for the tests to say.
process.exitCode = 0;
