import { runProgram } from "./program.js";
import { endQuietlyOnClosedPipe } from "./streams.js";

endQuietlyOnClosedPipe();

export const main = runProgram;
