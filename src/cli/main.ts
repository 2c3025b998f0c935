import { setFlagsFromString } from "node:v8";
import { runProgram } from "./program.js";
import { endQuietlyOnClosedPipe } from "./streams.js";

// A large run's plans outlive one collection and no more. Taken for long-lived, they would fill the old heap.
setFlagsFromString("--no-allocation-site-pretenuring");
// A run lasts seconds, so the optimizing compiler pays best when it works in small pieces.
setFlagsFromString("--max-inlined-bytecode-size-cumulative=400");

endQuietlyOnClosedPipe();

await runProgram(process.argv.slice(2));
