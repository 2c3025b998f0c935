import { runProgram } from "./program.js";
import { endQuietlyOnClosedPipe } from "./streams.js";

endQuietlyOnClosedPipe();

await runProgram(process.argv.slice(2));
