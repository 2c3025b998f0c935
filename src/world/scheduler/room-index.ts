import type { Cluster } from "../../state/cluster.js";
import type { Host } from "../../state/placement/host.js";
import { fixedRefusal } from "../../state/placement/node-filters.js";
import type { Placement } from "../../state/placement/placement.js";
import type { PodShape } from "../../state/placement/pod-shape.js";
import { Refusal } from "../../state/placement/refusal.js";
import { BySize } from "./by-size.js";
import type { ScanOrder } from "./scan-order.js";
import type { ScoreSheet } from "./score-sheet.js";

/** A bit for each place in the scan order, set where the host has the cpu, the memory and a slot for such a pod. */
interface Room {
  readonly cpu: number;
  readonly memory: number;
  words: Int32Array;
  /** The revision of the scan order for which the bits hold. */
  revision: number;
}

/** Where each size of pod has room. In a cluster that is well used few hosts do, and a scan would spend its time on the rest. */
export class RoomIndex {
  private readonly rooms = new BySize<Room>(({ cpu, memory }) => ({
    cpu,
    memory,
    words: new Int32Array(0),
    revision: -1,
  }));
  private readonly placement: Placement;

  constructor(
    cluster: Cluster,
    private readonly order: ScanOrder,
  ) {
    this.placement = cluster.placement;
    cluster.onPodChange(({ node }) => node && this.review(node.host.id), ["bound", "gone"]);
  }

  /**
   * For a pod that only room and the kind of host can refuse, after `shape.refreshRules`: goes once round the scan order
   * from `start`, and puts up to `enough` hosts that take it on the sheet. Returns the place of the last if there are enough, or -1.
   */
  gather(shape: PodShape, start: number, sheet: ScoreSheet, enough: number): number {
    const { hosts, ids } = this.order.list;
    const { kindIds, columns } = this.placement;
    const words = this.wordsFor(shape);
    const verdicts = shape.filteredByRules ? [] : shape.fixedRefusals;
    const firstWord = start >> 5;
    const fromStart = -1 << (start & 31);
    // The first word comes twice: its places from `start` on, and last those before.
    for (
      let step = 0, word = firstWord;
      step <= words.length;
      step++, word = word + 1 === words.length ? 0 : word + 1
    ) {
      let bits = words[word]! & (step === 0 ? fromStart : step === words.length ? ~fromStart : -1);
      for (; bits !== 0; bits &= bits - 1) {
        const place = 32 * word + 31 - Math.clz32(bits & -bits);
        const id = ids[place]!;
        if (shape.extended !== null && !columns.hasRoom(id, shape)) continue;
        if ((verdicts[kindIds[id]!] ?? judge(shape, hosts[place]!, verdicts)) !== Refusal.None) continue;
        if (sheet.push(id) === enough) return place;
      }
    }
    return -1;
  }

  private wordsFor(shape: PodShape): Int32Array {
    const room = this.rooms.of(shape);
    const { list, revision } = this.order;
    if (room.revision === revision) return room.words;
    const { ids } = list;
    const shortfalls = this.placement.columns.plainShortfallsOf(ids, ids.length, room.cpu, room.memory);
    const length = (ids.length >> 5) + 1;
    const words = (room.words = room.words.length === length ? room.words.fill(0) : new Int32Array(length));
    for (let place = 0; place < ids.length; place++) {
      words[place >> 5]! |= Number(shortfalls[place] === 0) << (place & 31);
    }
    room.revision = revision;
    return words;
  }

  private review(hostId: number): void {
    const { order, placement } = this;
    for (const { cpu, memory, words, revision } of this.rooms.entries) {
      if (revision !== order.revision) continue;
      const place = order.placeOf(hostId);
      if (placement.columns.plainShortfalls(hostId, cpu, memory) === 0) words[place >> 5]! |= 1 << (place & 31);
      else words[place >> 5]! &= ~(1 << (place & 31));
    }
  }
}

/** The filters other than room. The verdict of the shape's rules is noted for the host's kind. */
function judge(shape: PodShape, host: Host, verdicts: (Refusal | undefined)[]): Refusal {
  const fixed = fixedRefusal(shape, host);
  return shape.filteredByRules ? (verdicts[host.kind.id] = fixed || shape.rules.refusal(host)) : fixed;
}
