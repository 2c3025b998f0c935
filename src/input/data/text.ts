import { LIMITS } from "../../model/limits.js";
import { readChunks } from "./chunks.js";

/**
 * The whole text of a file (`-` is standard input) in UTF-8 or marked UTF-16, without its byte-order mark.
 * Throws an InputError if it is missing, a folder, binary, in another encoding or above the limit for a document.
 */
export async function readText(file: string): Promise<string> {
  let text = "";
  for await (const chunk of readChunks(file, LIMITS.documentBytes)) text += chunk;
  return text;
}
