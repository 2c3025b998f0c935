/** `web` for `workloads.web`. */
export function subjectName(subject: string): string {
  return subject.slice(subject.indexOf(".") + 1);
}
