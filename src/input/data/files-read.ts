import { AsyncLocalStorage } from "node:async_hooks";
import { realpathSync } from "node:fs";
import { isAbsolute, relative, resolve, sep } from "node:path";

const current = new AsyncLocalStorage<Set<string>>();

/** With its links followed, as far as it exists. */
export function realPath(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    const [whole, folder] = [resolve(path), resolve(path, "..")];
    return folder === whole ? whole : resolve(realPath(folder), relative(folder, whole));
  }
}

export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

/** Adds to `files` the real path of each file that `work` reads. */
export function notingReads<Result>(files: Set<string>, work: () => Result): Result {
  return current.run(files, work);
}

export function noteRead(file: string): void {
  current.getStore()?.add(realPath(file));
}

export function wasRead(file: string): boolean {
  return current.getStore()?.has(realPath(file)) ?? false;
}
