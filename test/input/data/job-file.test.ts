import { expect, test } from "vitest";
import { readJobFile, type JobFileOptions } from "../../../src/input/data/job-file.js";
import { fileWith } from "./file-with.js";

const T0 = Date.UTC(2026, 2, 17, 10);
const iso = (second: number) => new Date(T0 + second * 1000).toISOString();

async function read(content: string | object, options?: JobFileOptions) {
  const file = structuredClone(await readJobFile(fileWith(content), options));
  return {
    ...file,
    arrivals: [...file.arrivalsMs].map((timeMs) => (timeMs - (file.dated ? T0 : 0)) / 1000),
    durations: [...file.durationsMs].map((timeMs) => timeMs / 1000),
    jobRoutes: [...file.routeIndexes].map((index) => file.routes[index]),
    runs: [...file.runNumbers],
  };
}

/** It waits 5 s and runs 60 s. */
function job(id: number, second: number, changes: object = {}) {
  return {
    id,
    run_id: 7,
    url: `https://api.github.com/repos/shop/web/actions/jobs/${id}`,
    status: "completed",
    conclusion: "success",
    created_at: iso(second),
    started_at: iso(second + 5),
    completed_at: iso(second + 65),
    steps: [{ name: "build" }],
    labels: ["self-hosted", "gpu"],
    runner_name: "runner-1",
    ...changes,
  };
}
const [EARLY, LATE] = [job(1, 0), job(2, 30)];
const ROUTE = { repository: "shop/web", runsOn: ["self-hosted", "gpu"] };
const lines = (...values: object[]) => values.map((value) => JSON.stringify(value)).join("\n");
const page = (...jobs: object[]) => ({ total_count: jobs.length, jobs });

test.each([
  ["a page", page(LATE, EARLY)],
  ["pages in a row", lines(page(LATE), page(), page(EARLY)).replaceAll("\n", "")],
  ["a list of pages", [page(LATE), page(EARLY)]],
  ["a job a line", lines(LATE, EARLY)],
  ["a list under a key of its own", { history: [LATE, EARLY] }],
  ["webhooks", lines({ action: "completed", workflow_job: LATE }, { action: "completed", workflow_job: EARLY })],
])("reads %s", async (_, content) => {
  const expected = { arrivals: [0, 30], durations: [60, 60], jobRoutes: [ROUTE, ROUTE], runs: [0, 0], warnings: [] };
  expect(await read(content)).toMatchObject(expected);
});

test("drops and counts what did not run to its end", async () => {
  const noRunner = { runner_name: null, steps: [] };
  const history = await read(
    page(
      EARLY,
      EARLY,
      job(2, 0, { status: "queued", completed_at: null }),
      job(3, 0, { status: "IN_PROGRESS" }),
      job(4, 0, { conclusion: "skipped" }),
      job(5, 0, { ...noRunner, labels: [], completed_at: iso(5) }),
      job(6, 0, { ...noRunner, conclusion: "cancelled" }),
      job(7, 0, { completed_at: iso(4) }),
      job(8, 9, { conclusion: "cancelled" }),
    ),
  );
  expect(history).toMatchObject({ arrivals: [0, 9], dropped: { repeated: 1, skipped: 4, unfinished: 2 } });
  expect(history.warnings[0]?.message).toMatch(/1 repeated, 4 skipped.*, 2 unfinished; 2 remain/);
});

test("takes the finished one of a job's webhooks", async () => {
  const deliveries = ["queued", "in_progress", "completed"].map((status) => ({
    workflow_job: job(1, 0, status === "completed" ? {} : { status, completed_at: null }),
    repository: { full_name: "shop/api" },
  }));
  expect(await read(lines(...deliveries))).toMatchObject({
    durations: [60],
    jobRoutes: [{ repository: "shop/api" }],
    dropped: { repeated: 2, unfinished: 0 },
  });
});

test("a job that a re-run kept counts once, whether or not its first attempt is in the file", async () => {
  const kept = job(9, 0, { run_attempt: 2, created_at: iso(600) });
  expect(await read(page(EARLY, kept))).toMatchObject({ arrivals: [0], dropped: { repeated: 1 } });
  expect(await read(page(LATE, kept))).toMatchObject({ arrivals: [30, 600], dropped: { repeated: 0 } });
});

test("a job with no created_at arrives when it started", async () => {
  expect(await read(page(job(1, 0, { created_at: undefined }), LATE))).toMatchObject({ arrivals: [5, 30] });
});

test("each attempt of a run is a run, as is each job that names none", async () => {
  const changes = [{}, { run_attempt: 2 }, { run_attempt: 1 }, { run_id: null }, { run_id: null }];
  expect((await read(changes.map((change, at) => job(at, at, change)))).runs).toEqual([0, 1, 0, 2, 3]);
});

test.each(
  [
    { workflow_runs: [{ id: 1, created_at: iso(0), run_started_at: iso(10), updated_at: iso(70) }] },
    [{ databaseId: 1, createdAt: iso(0), startedAt: iso(10), updatedAt: iso(70) }],
  ].map((list) => [list]),
)("replays a run as one job, and says so (%#)", async (list) => {
  const warnings = [{ message: expect.stringContaining("workflow runs") }];
  expect(await read(list)).toMatchObject({ durations: [60], jobRoutes: [{ repository: null, runsOn: [] }], warnings });
});

test("reads GitHub's fields from CSV, with JSON in a cell and ids that a spreadsheet rounded", async () => {
  const row = `3.3E+10;COMPLETED;12/03/2026 23:59;13/03/2026 00:01;"[""self-hosted"",""gpu""]"`;
  const history = await read(["ID;Status;Started At;Completed At;Labels", row, row].join("\n"));
  expect(history).toMatchObject({ durations: [120, 120], jobRoutes: Array(2).fill({ runsOn: ROUTE.runsOn }) });
});

test.each<[string | object, JobFileOptions]>([
  [[{ created: T0 / 1000 + 30, took: 90 }], { columns: { at: "created", duration: "took" } }],
  [[{ times: { in: iso(30), out: iso(120) } }], { columns: { at: "times.in", end: "times.out" } }],
  ["when,took\n30,1m30s", { columns: { at: "when", duration: "took" } }],
  ["when,took\n0:00:30,0:01:30", { columns: { at: "when", duration: "took" } }],
  ["when,took_minutes\n30,1.5", { columns: { at: "when", duration: "took_minutes" } }],
  ["when,took\n2026-03-17 11:00:30,90", { columns: { at: "when", duration: "took" }, timezone: "Europe/Paris" }],
])("reads the fields that columns names (%#)", async (content, options) => {
  expect(await read(content, options)).toMatchObject({ arrivals: [30], durations: [90] });
});

test("reads labels and a repository from named columns", async () => {
  const columns = { at: "t", duration: "d", runsOn: "pool", repository: "project" };
  expect((await read('t,d,pool,project\n0,1,"self-hosted, gpu",shop/web', { columns })).jobRoutes).toEqual([ROUTE]);
});

const NAMED = { columns: { at: "t", duration: "d" } };
test.each<[string | object, string, JobFileOptions?]>([
  [page(), "lists no jobs"],
  [page(job(1, 0, { status: "queued", completed_at: null })), "no usable job: 1 unfinished"],
  [[{ createdAt: iso(0), status: "completed" }], "no end times"],
  [[{ created: 1, duration: 2 }], 'columns: { at, duration }. Its fields are "created", "duration"'],
  [[{ t: 1, took: 2 }], 'no "d", which columns.duration names', NAMED],
  [{ message: "Bad credentials", documentation_url: "" }, "Bad credentials"],
  [lines(EARLY, job(2, 0, { created_at: "yesterday" })), 'data:2: "yesterday" in "created_at" is not a time'],
  ["t,e\n0,1\n5,4", "data:3: this job ends before it starts", { columns: { at: "t", end: "e" } }],
  ["t,d\n23:59:00,1\n00:01:00,1", "data:3: the times cross midnight", NAMED],
  ["t,d\n0,1\n,1", "data:3: this job has no time of arrival", NAMED],
  ["t,d\n0,4:30", "may be hours or minutes", NAMED],
  [`t,d\n${iso(0)},90`, "name it in columns.duration", { columns: { at: "t", end: "d" } }],
])("refuses a history and names the cause (%#)", async (content, message, options) => {
  await expect(read(content, options)).rejects.toThrow(message);
});

test("drops and counts a job whose duration is below 0", async () => {
  const { durations, warnings } = await read("t,d\n0,1\n5,-1", NAMED);
  expect(durations).toEqual([1]);
  expect(warnings).toMatchObject([{ message: "jobs dropped: 1 aborted; 1 remain." }]);
});

test.each([
  ["in a row", (pages) => pages.map((each) => JSON.stringify(each)).join("\n")],
  ["in a list", (pages) => pages],
])("warns where pages %s hold fewer jobs than their run's total_count", async (_, join) => {
  const pages = [1, 2, 3].map((id) => ({ total_count: 3, jobs: [job(id, id)] }));
  const other = { total_count: 1, jobs: [job(9, 9, { run_id: 8 })] };
  expect((await read(join([...pages, other]))).warnings).toEqual([]);
  expect((await read(join([pages[0], other]))).warnings).toMatchObject([
    { message: expect.stringContaining("lacks 2") },
  ]);
});
