import fc from "fast-check";
import yaml from "js-yaml";
import { describe, expect, test } from "vitest";
import { readDocuments } from "../../../src/input/data/documents.js";
import { JsonSplitter } from "../../../src/input/data/json-splitter.js";
import { locateInItem } from "../../../src/input/data/locate.js";
import { YamlSplitter } from "../../../src/input/data/yaml-splitter.js";
import { fileWith } from "./file-with.js";

async function items(content: string | object) {
  const found = [];
  for await (const item of readDocuments(fileWith(content))) found.push(item);
  return found;
}
const values = async (content: string | object) => (await items(content)).map(({ value }) => value);

const [A, B] = [
  { kind: "Pod", n: 1 },
  { kind: "Node", n: 2 },
];
const [a, b] = [JSON.stringify(A), JSON.stringify(B)];

test.each([
  ["YAML documents, some empty", "---\n# none\n---\nkind: Pod\nn: 1\n...\n---\nkind: Node\nn: 2\n---\n"],
  ["a List", "apiVersion: v1\nitems:\n- kind: Pod\n  n: 1\n# note\n\n- kind: Node\n  n: 2\nkind: List"],
  [
    "an indented List with CRLF",
    "kind: List\r\nitems:\r\n  - kind: Pod\r\n    n: 1\r\n  -\r\n    kind: Node\r\n    n: 2\r\n",
  ],
  ["carriage returns alone", "# note\rkind: Pod\rn: 1\r---\rkind: Node\rn: 2\r"],
  ["a List in flow style", "{ kind: List, items: [{ kind: Pod, n: 1 }, { kind: Node, n: 2 },] }"],
  ["a JSON List", `{"items":[${a},${b}],"kind":"List"}`],
  ["a JSON array", `[${a},${b}]`],
  ["JSON values in a row", `${a}\n${b}\n`],
  ["JSON, then YAML", `${a}\n---\nkind: Node\nn: 2\n`],
  ["a List in a List", `{"kind":"List","items":[{"kind":"List","items":[${a}]},${b}]}`],
  ["empty Lists", `kind: List\nitems: []\n---\nkind: List\nitems:\n--- ${a}\n--- ${b}`],
  [
    "anchors shared by entries",
    "x: &one 1\nkind: List\nitems:\n- &a { kind: Pod, n: *one }\n- { <<: *a, kind: Node, n: 2 }",
  ],
])("reads %s", async (_, text) => {
  expect(await values(text)).toEqual([A, B]);
});

test.each([
  { apiVersion: "v1", kind: "NodeList", items: [{ n: 1 }, { kind: "Node", apiVersion: "v1", n: 2 }] },
  { apiVersion: "v1", items: [{ n: 1 }, { kind: "Node", apiVersion: "v1", n: 2 }], kind: "NodeList" },
])("gives entries the kind of their list, wherever it is stated (%#)", async (list) => {
  const nodes = [1, 2].map((n) => ({ apiVersion: "v1", kind: "Node", n }));
  expect(await values(list)).toEqual(nodes);
  expect(await values(yaml.dump(list))).toEqual(nodes);
});

test("leaves timestamps and braces in strings as text", async () => {
  const text = "at: 2026-03-17T10:00:00Z\nscript: |\n  {{ .Values.x }}\n  ---\n";
  expect(await values(text)).toEqual([{ at: "2026-03-17T10:00:00Z", script: "{{ .Values.x }}\n---\n" }]);
});

test.each([
  ["# note\n---\nkind: List\nitems:\n- kind: Pod\n- kind: Pod\n  spec:\n    replicas: 2\n", 6, { line: 8, column: 5 }],
  ['{"items": [\n{"kind": "Pod"},\n  {"kind": "Pod", "spec": {"replicas": 2}}]}', 3, { line: 3, column: 28 }],
  ["kind: Pod\n---\n\n# note\nkind: Pod\nspec: {}\n", 5, { line: 6, column: 1 }],
])("locates an item and a path in it (%#)", async (text, line, position) => {
  const item = (await items(text))[1]!;
  expect(item.line).toBe(line);
  expect(locateInItem(structuredClone(item.source), ["spec", "replicas"])).toMatchObject(position);
});

test.each([
  ["a: [yes, No, ON, off, y, True, 'yes']", { a: [true, false, true, false, true, true, "yes"] }],
  ["a: [010, 1_000, 1.10, 1e3, 0x10]", { a: [8, 1000, 1.1, 1000, 16] }],
  ["labels: { 1.10: 1.10, on: 007, b: 1e3, c: yes }", { labels: { "1.10": "1.10", on: "007", b: "1e3", c: "yes" } }],
  ["a: !=\nb: !Ref x\nc: !Sub [x]\nd: !!binary eA==", { a: "", b: "x", c: ["x"], d: "eA==" }],
  ["a: { b: 1, b: 1 }\nc: 1\nc: 2", { a: { b: 1 }, c: 2 }],
])("reads %j as kubectl does", async (text, value) => {
  expect(await values(text)).toEqual([value]);
});

test("warns of a repeated key only where its values differ", async () => {
  const [item] = await items("a: { b: 1 }\na: { b: 1 }\nc: 1\nc: 2");
  expect(item.warnings).toMatchObject([{ position: { line: 4 }, message: expect.stringContaining('"c" is repeated') }]);
});

describe("refuses", () => {
  const nested = (depth: number) => `${"[".repeat(depth - 1)}${"]".repeat(depth - 1)}`;
  const bomb = [..."bcdefghi"].map((name, at) => `${name}: &${name} [${Array(9).fill(`*${"abcdefgh"[at]}`)}]`);

  test.each([
    ["a repeated key in YAML", "kind: List\nitems:\n- kind: Pod\n  kind: Node\n", "data:4:3: this key is repeated"],
    [
      "a repeated key after the items",
      "items:\n- kind: Pod\nkind: List\nkind: Pod\n",
      "data:4:1: this key is repeated",
    ],
    ["a repeated key in JSON", '{"items": [\n{"kind": "Pod",\n"kind": "Node"}]}', /data:3:\d: this key is repeated/],
    ["JSON that was cut short", `{"items": [\n${a},\n{"kind":`, "data:3: the file ends inside"],
    ["a missing comma", `{"items": [\n${a}\n${b}]}`, /data:3:\d+: this is not valid YAML or JSON/],
    ["a tab", "kind: Pod\nspec:\n\tn: 1\n", "data:3:1: a tab"],
    ["a Helm value", "kind: Pod\nspec:\n  replicas: {{ .Values.n }}\n", "data:3: this is a template"],
    [
      "a template that derails later lines",
      "a:\n  b: {{ c|join(',') }}\n  d: 1\ne:\n  f:\n    g: 1\nh: 1\n",
      "data:2: this is a template",
    ],
    ["a Helm condition", "{{- if .Values.on }}\nkind: Pod\n{{- end }}\n", "data:1: this is a template"],
    ["aliases that multiply", `a: &a [1]\n${bomb.join("\n")}`, "aliases add more than the limit"],
    ["an alias inside its anchor", "a: &a [*a]", "nesting is deeper"],
    ["an anchor of another document", "a: &a 1\n---\nb: *a", 'unidentified alias "a"'],
  ])("%s", async (_, text, message) => {
    await expect(items(text)).rejects.toThrow(message);
  });

  test.each([(list: string) => `{"a": ${list}}`, (list: string) => `a: ${list}`])(
    "nesting past 200 (%#)",
    async (wrap) => {
      expect(await items(wrap(nested(200)))).toHaveLength(1);
      await expect(items(wrap(nested(201)))).rejects.toThrow("limit of 200 levels");
    },
  );

  test("an item over 64 MiB", () => {
    const splitter = new YamlSplitter("data");
    splitter.push("items:\n- a: |\n");
    const mebibyte = `   ${"x".repeat(2 ** 20 - 4)}\n`;
    for (let count = 0; count < 63; count++) splitter.push(mebibyte);
    expect(() => splitter.push(mebibyte)).toThrow("data:2: this item is larger than the limit of 64 MiB");
  });
});

test("the pieces do not depend on where the chunks end", () => {
  const tricky = fc.string({ unit: fc.constantFrom(...'"\\[]{}:,-# \né') });
  const entries = fc.array(fc.dictionary(tricky, fc.oneof(tricky, fc.array(tricky))), { minLength: 1 });
  const chunksOf = (text: string, size: number) => text.match(new RegExp(`[^]{1,${size}}`, "g"))!;
  const property = fc.property(entries, fc.integer({ min: 1, max: 30 }), (list, size) => {
    const whole = JSON.parse(JSON.stringify({ items: list, kind: "List" }));
    const json = new JsonSplitter("data", (key) => key === "items");
    const fromJson = chunksOf(JSON.stringify(whole, null, 1), size).flatMap((chunk) => json.push(chunk));
    expect(fromJson.map(({ text }) => JSON.parse(text))).toEqual([...whole.items, { items: [], kind: "List" }]);
    const splitter = new YamlSplitter("data");
    const fromYaml = chunksOf(yaml.dump(whole, { noArrayIndent: true }), size).flatMap((chunk) => splitter.push(chunk));
    const parsed = [...fromYaml, ...splitter.end()].flatMap(({ text }) => yaml.load(text));
    expect(parsed).toEqual([...whole.items, { items: null, kind: "List" }]);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
