import { expect, it } from "vitest";
import { attempt, scenarioFrom } from "../support/scenario.js";

it.each([
  ["```yaml\nname: a\nseed: 1\n```\n", "Markdown fence"],
  ["name:\u00a0a\nseed: 1\n", "no-break space"],
  ['// exported\n{\n  "name": "a",\n  "seed": 1\n}\n', "// comments"],
])("names what is wrong with %j, as a scenario and as a manifest", async (text, cause) => {
  const asManifest = await attempt({ duration: "1m", manifests: ["app.yaml"] }, { files: { "app.yaml": text } });
  expect(asManifest.errors).toEqual([expect.stringContaining(cause)]);
  expect((await attempt(text)).errors).toEqual([expect.stringContaining(cause)]);
});

it.each(["+05:30", "+0530"])("reads a time with the offset %s", async (offset) => {
  const { startEpochMs } = await scenarioFrom({ duration: "1m", start: `2026-03-17T10:00:00${offset}` });
  expect(startEpochMs).toBe(Date.UTC(2026, 2, 17, 4, 30));
});
