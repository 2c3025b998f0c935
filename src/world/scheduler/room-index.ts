import type { Cluster } from "../../state/cluster.js";
import type { Host } from "../../state/placement/host.js";
import { fixedRefusal } from "../../state/placement/node-filters.js";
import type { Placement } from "../../state/placement/placement.js";
import type { PodShape } from "../../state/placement/pod-shape.js";
import { Refusal } from "../../state/placement/refusal.js";
import { BySize } from "./by-size.js";
import type { ScanOrder } from "./scan-order.js";
import type { ScoreSheet } from "./score-sheet.js";

/** The hosts that have the cpu, the memory and a slot for one size of pod, a bit for each. */
interface Room {
  readonly cpu: number;
  readonly memory: number;
  byId: Int32Array;
  /** By place in the scan order. It is made again from `byId` for each revision of that. */
  byPlace: Int32Array;
  revision: number;
}

function setBit(words: Int32Array, index: number, value: boolean): void {
  if (value) words[index >> 5]! |= 1 << (index & 31);
  else words[index >> 5]! &= ~(1 << (index & 31));
}

function lowestBit(bits: number): number {
  return 31 - Math.clz32(bits & -bits);
}

/** Where each size of pod has room. In a cluster that is well used few hosts do, and a scan would spend its time on the rest. */
export class RoomIndex {
  private readonly rooms = new BySize<Room>(({ cpu, memory }) => ({
    cpu,
    memory,
    byId: new Int32Array(0),
    byPlace: new Int32Array(0),
    revision: -1,
  }));
  private readonly placement: Placement;

  constructor(
    cluster: Cluster,
    private readonly order: ScanOrder,
  ) {
    this.placement = cluster.placement;
    cluster.onPodChange(({ node }) => node && this.review(node.host.id), ["bound", "gone"]);
    cluster.onNodeChange(({ host }, change) => change !== "changed" && this.review(host.id));
  }

  /**
   * For a pod that only room and the kind of host can refuse, after `shape.refreshRules`: goes once round the scan order
   * from `start`, and puts up to `enough` hosts that take it on the sheet. Returns the place of the last if there are enough, or -1.
   */
  gather(shape: PodShape, start: number, sheet: ScoreSheet, enough: number): number {
    const { hosts, ids } = this.order.list;
    const { kindIds, columns } = this.placement;
    const words = this.placesFor(shape);
    const { hostIds } = sheet;
    const isExtended = shape.extended !== null;
    let size = 0;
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
        const place = 32 * word + lowestBit(bits);
        const id = ids[place]!;
        if (isExtended && !columns.hasRoom(id, shape)) continue;
        if ((verdicts[kindIds[id]!] ?? judge(shape, hosts[place]!, verdicts)) !== Refusal.None) continue;
        hostIds[size++] = id;
        if (size < enough) continue;
        sheet.size = size;
        return place;
      }
    }
    sheet.size = size;
    return -1;
  }

  private placesFor(shape: PodShape): Int32Array {
    const { order } = this;
    const room = this.rooms.of(shape);
    if (room.revision === order.revision) return room.byPlace;
    const { ids } = order.list;
    const hosts = this.placement.hostsById.length;
    if (32 * room.byId.length <= hosts) {
      room.byId = new Int32Array((hosts >> 4) + 1);
      for (const id of ids) setBit(room.byId, id, this.hasRoom(id, room));
    }
    const { byId } = room;
    const length = (ids.length >> 5) + 1;
    const byPlace = (room.byPlace = room.byPlace.length === length ? room.byPlace.fill(0) : new Int32Array(length));
    for (let word = 0; word < byId.length; word++) {
      for (let bits = byId[word]!; bits !== 0; bits &= bits - 1)
        setBit(byPlace, order.placeOf(32 * word + lowestBit(bits)), true);
    }
    room.revision = order.revision;
    return byPlace;
  }

  private hasRoom(hostId: number, { cpu, memory }: Room): boolean {
    const { kindIds, columns } = this.placement;
    return kindIds[hostId]! >= 0 && columns.plainShortfalls(hostId, cpu, memory) === 0;
  }

  private review(hostId: number): void {
    const { order } = this;
    for (const room of this.rooms.entries) {
      // A host beyond its end has the whole list made again.
      if (hostId >= 32 * room.byId.length) continue;
      const hasRoom = this.hasRoom(hostId, room);
      setBit(room.byId, hostId, hasRoom);
      if (room.revision === order.revision) setBit(room.byPlace, order.placeOf(hostId), hasRoom);
    }
  }
}

/** The filters other than room. The verdict of the shape's rules is noted for the host's kind. */
function judge(shape: PodShape, host: Host, verdicts: (Refusal | undefined)[]): Refusal {
  const fixed = fixedRefusal(shape, host);
  return shape.filteredByRules ? (verdicts[host.kind.id] = fixed || shape.rules.refusal(host)) : fixed;
}
