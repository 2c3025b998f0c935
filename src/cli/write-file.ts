import { constants, existsSync, rmSync, statSync } from "node:fs";
import { access, mkdir, rename, stat, writeFile } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import { isWithin, realPath, wasRead } from "../input/data/files-read.js";
import { InputError } from "../model/diagnostics.js";
import { messageOf } from "./errors.js";
import { onStopSignal } from "./stop-signals.js";

function cannotWrite(file: string, cause: string): InputError {
  return new InputError([{ position: { file }, message: `cannot write this file: ${cause}. Choose another path.` }]);
}

function nearestExisting(path: string): string {
  return existsSync(path) ? path : nearestExisting(dirname(path));
}

function isDevice(file: string): boolean {
  return /^\/(dev\/(std|fd\/|null)|proc\/)/.test(file) || (existsSync(file) && !statSync(file).isFile());
}

/** `folder` is where the file must really be. */
function checkTarget(file: string, folder: string): void {
  if (isDevice(file)) return;
  if (wasRead(file)) throw cannotWrite(file, "this command reads it");
  if (!isWithin(realPath(folder), realPath(file))) throw cannotWrite(file, "a link on the way leads out of its folder");
}

/** Call before long work, so that a wrong path does not waste it. Writes nothing. */
export async function checkWritable(file: string): Promise<void> {
  // Left without its own value, a flag takes the scenario that follows it.
  if (/\.(ya?ml|json)$/i.test(file) && existsSync(file))
    throw cannotWrite(file, "it would overwrite a scenario or a manifest");
  const existing = nearestExisting(file);
  const isFolder = (await stat(existing)).isDirectory();
  if (file === "" || file.endsWith("/") || (existing === file && isFolder)) throw cannotWrite(file, "it is a folder");
  if (existing !== file && !isFolder) throw cannotWrite(file, `${existing} is not a folder`);
  checkTarget(file, dirname(file));
  await access(existing, constants.W_OK).catch(() => {
    throw cannotWrite(file, `${existing} is not writable`);
  });
}

async function replaceFile(file: string, content: string | Iterable<string>): Promise<void> {
  const draft = join(dirname(file), `.${basename(file)}.${process.pid}.tmp`);
  await mkdir(dirname(file), { recursive: true });
  const removeDraft = (): void => rmSync(draft, { force: true });
  process.on("exit", removeDraft);
  // A signal that nobody hears would end the process with no exit event.
  const stopListening = process.listenerCount("SIGINT") === 0 ? onStopSignal(process.exit) : null;
  try {
    await writeFile(draft, content, { flush: true, flag: "wx" });
    await rename(draft, file);
  } finally {
    removeDraft();
    process.off("exit", removeDraft);
    stopListening?.();
  }
}

/** The file ends up with all of the content or stays as it was. Missing folders are made, and links within `folder` are followed. */
export async function writeWholeFile(
  file: string,
  content: string | Iterable<string>,
  folder = dirname(file),
): Promise<void> {
  checkTarget(file, folder);
  try {
    // A device or a pipe, such as /dev/stdout, must not be replaced.
    await (isDevice(file) ? writeFile(file, content) : replaceFile(realPath(file), content));
  } catch (error) {
    throw error instanceof Error && "syscall" in error ? cannotWrite(file, messageOf(error)) : error;
  }
}

/** A file's name as a scenario that is saved there must spell it. A printed scenario keeps it as it is. */
export function spelledFrom(savedAs: string | null, file: string): string {
  if (savedAs === null || file === "-" || isAbsolute(file)) return file;
  return relative(dirname(savedAs), file).replaceAll(sep, "/") || ".";
}
