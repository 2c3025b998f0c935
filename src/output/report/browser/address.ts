import { formatDuration, parseDuration } from "../../../model/duration.js";
import type { TimeView } from "./time-view.js";

/** Browsers refuse a page that rewrites its address on every move of a drag. */
const SETTLE_MS = 150;

function fragmentOf({ isZoomed, fromMs, toMs, subject }: TimeView): string {
  return new URLSearchParams({
    ...(isZoomed && { from: formatDuration(fromMs), to: formatDuration(toMs) }),
    ...(subject !== null && { subject }),
  }).toString();
}

/** Keeps the zoom and the chosen subject after the address's `#`, so that a reload or a link shows the same. */
export function followAddress(view: TimeView, reveal: (subject: string) => void): void {
  const read = (): void => {
    const fields = new URLSearchParams(location.hash.slice(1));
    const timeMs = (name: string): number | null => parseDuration(fields.get(name) ?? "");
    const subject = fields.get("subject");
    if (subject !== null) reveal(subject);
    view.choose(subject);
    view.show(timeMs("from") ?? 0, timeMs("to") ?? view.durationMs);
  };
  let timer: ReturnType<typeof setTimeout> | undefined;
  const write = (): void => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      const address = new URL(location.href);
      address.hash = fragmentOf(view);
      history.replaceState(null, "", address);
    }, SETTLE_MS);
  };
  read();
  addEventListener("hashchange", read);
  view.on("window", write);
  view.on("subject", write);
}
