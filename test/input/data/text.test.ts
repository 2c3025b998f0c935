import { truncateSync } from "node:fs";
import { dirname } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { readText } from "../../../src/input/data/chunks.js";
import { LIMITS } from "../../../src/model/limits.js";
import { fileWith } from "./file-with.js";

// Long enough that characters of every width straddle the pieces in which a file is read.
const TEXT = "name: é€😀\n".repeat(150_000);

test.each([
  ["UTF-8", Buffer.from(TEXT)],
  ["marked UTF-8", Buffer.from(`\uFEFF${TEXT}`)],
  ["UTF-16, little end first", Buffer.from(`\uFEFF${TEXT}`, "utf16le")],
  ["UTF-16, big end first", Buffer.from(`\uFEFF${TEXT}`, "utf16le").swap16()],
])("reads %s", async (_, bytes) => {
  expect(await readText(fileWith(bytes))).toBe(TEXT);
});

test.each(["", "a", "a:\n"])("reads %j, which is shorter than a byte-order mark can be", async (text) => {
  expect(await readText(fileWith(text))).toBe(text);
});

test.each([
  [Buffer.from("a: 1\nname: café\n", "latin1"), "data:2: this line is not valid UTF-8"],
  [Buffer.from("a: 1\n", "utf16le"), "UTF-16 without a byte-order mark"],
  [gzipSync("a: 1"), "gzip"],
  [Buffer.from("PK\x03\x04\x14\x00"), "Excel workbook"],
])("names what is wrong with bytes it cannot read (%#)", async (bytes, message) => {
  await expect(readText(fileWith(bytes))).rejects.toThrow(message);
});

test("refuses a missing file, a folder and a file over the limit", async () => {
  const file = fileWith("a");
  await expect(readText(`${file}.yaml`)).rejects.toThrow("data.yaml: there is no such file");
  await expect(readText(dirname(file))).rejects.toThrow("this is a folder");
  truncateSync(file, LIMITS.documentBytes + 1);
  await expect(readText(file)).rejects.toThrow("larger than the limit of 64 MiB");
});
