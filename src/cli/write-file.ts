import { constants, existsSync } from "node:fs";
import { access, mkdir, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import { InputError } from "../model/diagnostics.js";
import { messageOf } from "./errors.js";

function cannotWrite(file: string, cause: string): InputError {
  return new InputError([{ position: { file }, message: `cannot write this file: ${cause}. Choose another path.` }]);
}

function nearestExisting(path: string): string {
  return existsSync(path) ? path : nearestExisting(dirname(path));
}

/** Call before long work, so that a wrong path does not waste it. Writes nothing. */
export async function checkWritable(file: string): Promise<void> {
  // Left without its own value, a flag takes the scenario that follows it.
  if (/\.ya?ml$/i.test(file) && existsSync(file))
    throw cannotWrite(file, "it would overwrite a scenario or a manifest");
  const existing = nearestExisting(file);
  const isFolder = (await stat(existing)).isDirectory();
  if (file === "" || file.endsWith("/") || (existing === file && isFolder)) throw cannotWrite(file, "it is a folder");
  if (existing !== file && !isFolder) throw cannotWrite(file, `${existing} is not a folder`);
  await access(existing, constants.W_OK).catch(() => {
    throw cannotWrite(file, `${existing} is not writable`);
  });
}

async function replaceFile(file: string, content: string | Iterable<string>): Promise<void> {
  const draft = join(dirname(file), `.${basename(file)}.${process.pid}.tmp`);
  await mkdir(dirname(file), { recursive: true });
  try {
    await writeFile(draft, content, { flush: true });
    await rename(draft, file);
  } finally {
    await rm(draft, { force: true });
  }
}

/** The file ends up with all of the content or stays as it was. Missing folders are made, and links are followed. */
export async function writeWholeFile(file: string, content: string | Iterable<string>): Promise<void> {
  try {
    if (!existsSync(file)) await replaceFile(file, content);
    else if ((await stat(file)).isFile()) await replaceFile(await realpath(file), content);
    // A device or a pipe, such as /dev/stdout, must not be replaced.
    else await writeFile(file, content);
  } catch (error) {
    throw error instanceof Error && "syscall" in error ? cannotWrite(file, messageOf(error)) : error;
  }
}

/** A file's name as a scenario that is saved there must spell it. A printed scenario keeps it as it is. */
export function spelledFrom(savedAs: string | null, file: string): string {
  if (savedAs === null || file === "-" || isAbsolute(file)) return file;
  return relative(dirname(savedAs), file).replaceAll(sep, "/") || ".";
}
