import { InputError, type Position } from "../../model/diagnostics.js";
import { listed } from "../../model/names.js";

export function errorAt(position: Position, message: string): InputError {
  return new InputError([{ position, message }]);
}

const LONGEST_QUOTE = 60;

/** A piece of the user's file, short enough for a message and with control characters escaped. */
export function quote(text: string): string {
  return JSON.stringify(text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text);
}

const LONGEST_LIST = 12;

export function quoteAll(texts: readonly string[]): string {
  return listed(texts.map(quote), LONGEST_LIST);
}
