import { errorAt } from "../data/file-error.js";
import { newParseScope, parseYamlPiece } from "../data/parse-piece.js";
import { YamlSplitter } from "../data/yaml-splitter.js";
import { ONE_DOCUMENT } from "./parse-yaml.js";
import { fromPlain, type Tree } from "./tree.js";

/** Each takes some hundred bytes and several microseconds, far more than a row of a series file. */
const MOST_VALUES = 3_000_000;

/** As `parseYaml`, with the fast parser: a value's position is worked out only when a message needs it. */
export function parseLarge(text: string, file: string): Tree | null {
  const splitter = new YamlSplitter(file);
  const [first, second] = [...splitter.push(text), ...splitter.end()];
  if (!first) return null;
  if (second) throw errorAt({ file, line: second.line }, ONE_DOCUMENT);
  const source = { file, line: first.line, column: 1, text: first.text, path: [] };
  let values = 0;
  const count = (line: number): void => {
    if (++values <= MOST_VALUES) return;
    const message = `the scenario holds more than the limit of ${MOST_VALUES} keys and values. Move long series and lists of jobs to files.`;
    throw errorAt({ file, line }, message);
  };
  return fromPlain(parseYamlPiece(source, newParseScope("scenario"), count), { file, source, path: [] });
}
