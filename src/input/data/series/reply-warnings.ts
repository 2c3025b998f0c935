import { isRecord, valueIn } from "../../../engine/collections.js";
import type { Diagnostic } from "../../../model/diagnostics.js";
import { quote } from "../file-error.js";
import { cellOf } from "../table/data-file.js";

const MOST_REMARKS = 5;

/** What the replies of Prometheus and CloudWatch say of their own gaps. */
export class ReplyWarnings {
  private readonly remarks = new Set<string>();
  /** By result. An earlier page's PartialData only means that another page follows. */
  private readonly statuses = new Map<string, string>();
  private hasNextPage = false;

  noteReply(reply: Record<string, unknown>): void {
    const remarks = [reply.warnings, reply.Messages].flatMap((list): unknown[] => (Array.isArray(list) ? list : []));
    for (const remark of remarks) this.remarks.add(cellOf(isRecord(remark) ? remark.Value : remark));
    if (reply.isPartial === true) this.remarks.add("isPartial");
    if ("MetricDataResults" in reply) this.hasNextPage = Boolean(valueIn(reply, "NextToken"));
  }

  noteResult(id: string, status: string): void {
    this.statuses.set(id, status);
  }

  list(file: string): Diagnostic[] {
    const remarks = [...this.remarks].map((remark) => `the reply says ${quote(remark)}`);
    const unfinished = [...this.statuses].filter(([, status]) => status !== "" && status !== "Complete");
    const statuses = unfinished.map(([id, status]) => `the result ${quote(id)} ends as ${quote(status)}`);
    const causes = [...(this.hasNextPage ? ["the last reply has a NextToken"] : statuses), ...remarks];
    return causes.slice(0, MOST_REMARKS).map((cause) => ({
      position: { file },
      message: `${cause}, so the data may be partial. Export it again, with every page.`,
    }));
  }
}
