export interface Position {
  file: string;
  /** From 1. Absent where there is no line, as in a `--set` flag or a file that cannot be read. */
  line?: number;
  column?: number;
}

/** An error or a warning about the input. The message gives the cause and then the fix. */
export interface Diagnostic {
  position: Position | null;
  message: string;
}

export function formatDiagnostic({ position, message }: Diagnostic): string {
  if (!position) return message;
  const place = [position.file, position.line, position.column].filter((part) => part !== undefined);
  return `${place.join(":")}: ${message}`;
}

const ENCODING_HINT = " \uFFFD stands for bytes that are not UTF-8, as in Windows-1252. Save the file as UTF-8.";

function withEncodingHint(diagnostic: Diagnostic): Diagnostic {
  const { message } = diagnostic;
  return message.includes("\uFFFD") && !message.endsWith(ENCODING_HINT)
    ? { ...diagnostic, message: message + ENCODING_HINT }
    : diagnostic;
}

/** Bad input, with everything that is wrong with it. */
export class InputError extends Error {
  override readonly name = "InputError";

  readonly diagnostics: readonly Diagnostic[];

  constructor(diagnostics: readonly Diagnostic[]) {
    const explained = diagnostics.map(withEncodingHint);
    super(explained.map(formatDiagnostic).join("\n"));
    this.diagnostics = explained;
  }
}

/** Bad usage that shows only after the flags have been parsed. Say the cause, then the fix. */
export function usageError(message: string): InputError {
  return new InputError([{ position: null, message }]);
}

/** Bad input that shows only while running. Whoever holds the sources turns `path` into a position. */
export class ScenarioProblem extends Error {
  override readonly name = "ScenarioProblem";

  constructor(
    readonly path: string,
    message: string,
  ) {
    super(message);
  }
}
