import type { RandomStream } from "../../engine/random.js";
import type { SchedulerSpec } from "../../model/scenario.js";
import type { Cluster } from "../../state/cluster.js";
import type { Host } from "../../state/placement/host.js";
import type { PodShape } from "../../state/placement/pod-shape.js";
import { Refusal } from "../../state/placement/refusal.js";
import type { Pod } from "../../state/pod.js";
import { NomineeFilter } from "./nominees.js";
import { ResourceScores } from "./resource-scores.js";
import { RoomIndex } from "./room-index.js";
import { nodesToFind, ScanOrder } from "./scan-order.js";
import { ScoreSheet } from "./score-sheet.js";
import { NodeScores, scorePodAffinity } from "./scores.js";
import { SiblingCounts } from "./sibling-counts.js";
import { scoreDefaultSpread, scoreOwnSpread } from "./spread-score.js";

// Upstream: kubernetes/pkg/scheduler/schedule_one.go

/** Up to this many, scoring them all is quicker than finding those that cannot win. */
const FEW_HOSTS = 8;

/** Whether no preference of its own, or of another pod's, tells alike hosts apart. */
function isScoredByKind({ rules, prefersNodes }: PodShape): boolean {
  return !prefersNodes && rules.preferences.length + rules.softSpread.length === 0;
}

/** The scheduler's choice of node for one pod: filter, sample, score, and break the tie at random. */
export class NodePicker {
  private readonly order: ScanOrder;
  private readonly rooms: RoomIndex;
  private cursor = 0;
  private readonly sheet: ScoreSheet;
  private readonly resourceScores: ResourceScores;
  private readonly nodeScores = new NodeScores();
  private readonly siblings: SiblingCounts;

  constructor(
    private readonly cluster: Cluster,
    readonly spec: SchedulerSpec,
    private readonly random: RandomStream,
  ) {
    this.siblings = new SiblingCounts(cluster);
    this.resourceScores = new ResourceScores(cluster, spec.scoringStrategy);
    this.sheet = new ScoreSheet(cluster.placement);
    this.order = new ScanOrder(cluster);
    this.rooms = new RoomIndex(cluster, this.order);
  }

  /** Finds the nodes among which `pickFeasible` will choose. Returns whether there are any. */
  findFeasible(pod: Pod): boolean {
    const { shape, pinnedNode, nominatedNode } = pod;
    const { placement, nominatedPods } = this.cluster;
    const nominees = nominatedPods.size > 0 ? new NomineeFilter(this.cluster, pod) : null;
    const fits = (host: Host, id: number): boolean =>
      placement.fits(shape, host, id) && (nominees === null || nominees.refusalBesideNominees(host) === Refusal.None);
    const { sheet } = this;
    sheet.clear(placement.hosts.length);
    shape.refreshRules();
    const favourite = pinnedNode ?? nominatedNode;
    if (favourite && !favourite.gone && fits(favourite.host, favourite.host.id)) sheet.push(favourite.host.id);
    if (pinnedNode || sheet.size > 0) return sheet.size > 0;

    const { list } = this.order;
    const enough = nodesToFind(list.hosts.length);
    if (this.cursor >= list.hosts.length) this.cursor = 0;
    const isPlain = nominees === null && shape.needsOnlyRoomAndKind();
    const last = isPlain
      ? this.rooms.gather(shape, this.cursor, sheet, enough)
      : list.circle(shape, 0, this.cursor, (host, id) => fits(host, id) && sheet.push(id) === enough);
    if (last >= 0) this.cursor = (last + 1) % list.hosts.length;
    return sheet.size > 0;
  }

  pickFeasible(pod: Pod): Host {
    const { sheet } = this;
    const { shape } = pod;
    if (sheet.size === 1) return sheet.hostAt(0);
    const feasible = sheet.size;
    const siblings = this.siblings.of(pod);
    this.resourceScores.score(sheet, shape);
    if (feasible > FEW_HOSTS && isScoredByKind(shape)) sheet.dropOutranked(siblings?.byHost);
    if (this.cluster.placement.kinds.hasSoftTaints) this.nodeScores.scoreTaints(sheet, shape);
    this.nodeScores.scoreNodeAffinity(sheet, shape);
    scorePodAffinity(sheet, shape);
    if (siblings) scoreDefaultSpread(sheet, siblings, this.siblings.zoneByHost, feasible);
    else if (shape.rules.softSpread.length > 0) scoreOwnSpread(sheet, shape.rules.softSpread);
    return sheet.best(this.random);
  }
}
