/** Besides 0. Scripts depend on these, so they never change. */
export const EXIT_STATUS = {
  /** An expectation or a snapshot failed. */
  failed: 1,
  badInput: 2,
  /** A fault of ours, or of the machine. */
  unexpected: 3,
} as const;

/** Call it before printing the result, so that the status holds even if the reader closes the pipe early. */
export function markFailed(): void {
  process.exitCode ||= EXIT_STATUS.failed;
}
