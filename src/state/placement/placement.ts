import { remembered } from "../../engine/collections.js";
import type { PodTemplate } from "../../model/pod-template.js";
import type { Pod, PodOwner } from "../pod.js";
import { Host, HostKinds, type HostKind, type HostSpec } from "./host.js";
import { HostList } from "./host-list.js";
import { fixedRefusal, hasPortClash } from "./node-filters.js";
import { NO_CLAIMS, PodShape } from "./pod-shape.js";
import { Refusal } from "./refusal.js";
import { ResourceColumns } from "./resource-columns.js";
import { TopologyIndex } from "./topology-index.js";
import { volumeRefusal, type VolumeClaim } from "./volume-claim.js";

const Step = { Place: 0, Unplace: 1, Evacuate: 2, AddHost: 3, RemoveHost: 4, ChangeKind: 5, Reserve: 6 } as const;
type Step = (typeof Step)[keyof typeof Step];

/**
 * Which pod is on which host, and the scheduler's filters over that. Between `beginTrial` and `rollBack` every
 * change is logged and then undone exactly, so "what if?" needs no copy of the cluster. Trials nest.
 */
export class Placement {
  /** A trial appends its new hosts, and leaves those that it removes in place but not `present`. */
  readonly list: HostList;
  readonly hosts: readonly Host[];
  readonly kinds = new HostKinds();
  /** By host id, the id of its kind; -1 while it is not present. For passes over all hosts that need not visit them. */
  readonly kindIds: number[] = [];
  readonly hostsById: Host[] = [];
  readonly columns: ResourceColumns;
  readonly topologies: TopologyIndex;
  /** By template, and by its content too: equal pods share a shape, however they were written. */
  private readonly shapes = new Map<PodOwner, Map<PodTemplate | string, PodShape>>();
  private readonly fixedRefusals = new Map<string, (Refusal | undefined)[]>();
  private shapeCount = 0;
  private readonly freeHostIds: number[] = [];
  private readonly feeds: { bit: number; hosts: Host[] }[] = [];
  private allFeeds = 0;

  private readonly trialStarts: number[] = [];
  private readonly steps: Step[] = [];
  private readonly stepHosts: Host[] = [];
  private readonly unplacedPods: Pod[] = [];
  private readonly unplacedIndexes: number[] = [];
  private readonly evacuatedPods: Pod[][] = [];
  private readonly reservedShapes: PodShape[] = [];
  private readonly formerKinds: HostKind[] = [];

  constructor(resourceNames: Iterable<string>) {
    this.columns = new ResourceColumns(resourceNames);
    this.list = new HostList(this.columns);
    this.hosts = this.list.hosts;
    this.topologies = new TopologyIndex(this.hosts);
  }

  shapeOf(owner: PodOwner, template: PodTemplate, claims = NO_CLAIMS): PodShape {
    const known = this.shapes.get(owner) ?? new Map<PodTemplate | string, PodShape>();
    const same = known.get(template);
    if (same?.claims.length === claims.length && same.claims.every((claim, index) => claim === claims[index]))
      return same;
    const content = JSON.stringify([template, claims.map(({ serial }) => serial)]);
    const shape = known.get(content) ?? this.newShape(owner, template, claims);
    this.shapes.set(owner, known.set(template, shape).set(content, shape));
    return shape;
  }

  /** Needs `shape.refreshRules`. Cheaper than `refusal`, because it may stop at any failing filter and, given the host's id, seldom visits the host. */
  fits(shape: PodShape, host: Host, hostId = host.id): boolean {
    return (
      this.columns.hasRoom(hostId, shape) &&
      (shape.fixedRefusals[this.kindIds[hostId]!] ?? fixedRefusal(shape, host)) === Refusal.None &&
      !(shape.usesHostPorts && hasPortClash(shape, host)) &&
      (!shape.hasClaims || volumeRefusal(shape, host) === Refusal.None) &&
      (!shape.filteredByRules || shape.rules.refusal(host) === Refusal.None)
    );
  }

  /** Needs `shape.refreshRules`. */
  refusal(shape: PodShape, host: Host): Refusal {
    if (shape.hasClaims && shape.missingClaim) return Refusal.MissingClaim;
    const fixed = fixedRefusal(shape, host);
    if (fixed !== Refusal.None) return fixed;
    if (shape.usesHostPorts && hasPortClash(shape, host)) return Refusal.Ports;
    if (!this.columns.hasRoom(host.id, shape)) return Refusal.Resources;
    return (shape.hasClaims && volumeRefusal(shape, host)) || shape.rules.refusal(host);
  }

  fitsNow(shape: PodShape, host: Host): boolean {
    shape.refreshRules();
    return this.fits(shape, host);
  }

  addHost(spec: HostSpec): Host {
    // With no id free, the ids in use are exactly those below the number of hosts.
    const host = new Host(this.freeHostIds.pop() ?? this.hosts.length, spec);
    this.list.push(host);
    this.hostsById[host.id] = host;
    this.columns.open(host.id, spec.allocatable);
    this.countHost(host, 1);
    this.log(Step.AddHost, host);
    return host;
  }

  /** Outside a trial it must have no pods. */
  removeHost(host: Host): void {
    if (host.pods.length > 0) this.evacuate(host);
    this.countHost(host, -1);
    host.present = false;
    if (this.log(Step.RemoveHost, host)) return;
    this.list.remove(host);
    this.freeHostIds.push(host.id);
  }

  /** The new kind must have the same labels. */
  changeKind(host: Host, kind: HostKind): void {
    if (this.log(Step.ChangeKind, host)) this.formerKinds.push(host.kind);
    this.setKind(host, kind);
  }

  /** Does not check that it fits. In a trial one pod may stand on several hosts. */
  place(pod: Pod, host: Host): void {
    host.pods.push(pod);
    this.countPod(pod, host, 1);
    this.log(Step.Place, host);
  }

  unplace(pod: Pod, host: Host): void {
    const index = host.pods.indexOf(pod);
    host.pods.splice(index, 1);
    this.countPod(pod, host, -1);
    if (!this.log(Step.Unplace, host)) return;
    this.unplacedPods.push(pod);
    this.unplacedIndexes.push(index);
  }

  /**
   * In a trial: like `place`, but cheaper where it can leave the pod off the host's list. For a host whose pods the trial
   * will not look at again.
   */
  reserve(pod: Pod, host: Host): void {
    const { shape } = pod;
    if (shape.usesHostPorts || pod.phase === "terminating") return this.place(pod, host);
    this.countReserved(shape, host, 1);
    this.log(Step.Reserve, host);
    this.reservedShapes.push(shape);
  }

  /** In a trial: takes the pods off a host that is to get no others, so its room is not freed. */
  evacuate(host: Host): void {
    const tallied: Pod[] = [];
    for (const pod of host.pods) if (pod.shape.tallies.length > 0) tallied.push(pod);
    for (const pod of tallied) this.tallyPod(pod, host, -1);
    this.log(Step.Evacuate, host);
    this.evacuatedPods.push(host.pods, tallied);
    host.pods = [];
  }

  /** Terminating pods keep their room but leave the spread counts. Never inside a trial. */
  markTerminating(pod: Pod, host: Host): void {
    this.countPod(pod, host, -1);
    pod.phase = "terminating";
    this.countPod(pod, host, 1);
  }

  /** Returns a reader of the hosts that have changed since its last call, even if only in a trial. At first all have. */
  watchHosts(): () => Host[] {
    const feed = { bit: 1 << this.feeds.length, hosts: [] as Host[] };
    this.feeds.push(feed);
    this.allFeeds |= feed.bit;
    for (const host of this.hosts) this.touch(host);
    return () => {
      const { hosts } = feed;
      if (hosts.length > 0) feed.hosts = [];
      for (const host of hosts) host.listedInFeeds &= ~feed.bit;
      return hosts;
    };
  }

  beginTrial(): void {
    this.trialStarts.push(this.steps.length);
  }

  /** Ends a nested trial and leaves its changes to the one around it. */
  keepTrial(): void {
    this.trialStarts.pop();
  }

  rollBack(): void {
    const start = this.trialStarts.pop()!;
    while (this.steps.length > start) this.undo(this.steps.pop()!, this.stepHosts.pop()!);
  }

  trial<Result>(attempt: () => Result): Result {
    this.beginTrial();
    const result = attempt();
    this.rollBack();
    return result;
  }

  private newShape(owner: PodOwner, template: PodTemplate, claims: readonly VolumeClaim[]): PodShape {
    const shape = new PodShape(this.shapeCount++, owner, template, claims, {
      columnOf: (name) => this.columns.columnOf(name),
      refusalsFor: (demands) => remembered(this.fixedRefusals, demands, () => []),
    });
    this.topologies.register(shape);
    return shape;
  }

  /** Returns whether a trial is open. */
  private log(step: Step, host: Host): boolean {
    if (this.trialStarts.length === 0) return false;
    this.steps.push(step);
    this.stepHosts.push(host);
    return true;
  }

  private undo(step: Step, host: Host): void {
    switch (step) {
      case Step.Place:
        return this.countPod(host.pods.pop()!, host, -1);
      case Step.Unplace: {
        const pod = this.unplacedPods.pop()!;
        host.pods.splice(this.unplacedIndexes.pop()!, 0, pod);
        return this.countPod(pod, host, 1);
      }
      case Step.Evacuate:
        for (const pod of this.evacuatedPods.pop()!) this.tallyPod(pod, host, 1);
        host.pods = this.evacuatedPods.pop()!;
        return;
      case Step.Reserve:
        return this.countReserved(this.reservedShapes.pop()!, host, -1);
      case Step.AddHost:
        host.present = false;
        this.list.remove(host);
        this.freeHostIds.push(host.id);
        return this.countHost(host, -1);
      case Step.RemoveHost:
        host.present = true;
        return this.countHost(host, 1);
      case Step.ChangeKind:
        return this.setKind(host, this.formerKinds.pop()!);
    }
  }

  private touch(host: Host): void {
    if (host.listedInFeeds === this.allFeeds) return;
    for (const { bit, hosts } of this.feeds) if ((host.listedInFeeds & bit) === 0) hosts.push(host);
    host.listedInFeeds = this.allFeeds;
  }

  private setKind(host: Host, kind: HostKind): void {
    this.touch(host);
    if (!this.topologies.readsTaints) {
      host.kind = kind;
      this.kindIds[host.id] = kind.id;
      return;
    }
    for (const pod of host.pods) this.tallyPod(pod, host, -1);
    this.countHost(host, -1);
    host.kind = kind;
    this.countHost(host, 1);
    for (const pod of host.pods) this.tallyPod(pod, host, 1);
  }

  private countHost(host: Host, sign: number): void {
    this.kindIds[host.id] = sign > 0 ? host.kind.id : -1;
    this.touch(host);
    for (const domains of this.topologies.domainSets) domains.count(host, sign);
  }

  private countPod(pod: Pod, host: Host, sign: number): void {
    this.touch(host);
    pod.shape.placedPods += sign;
    if (pod.phase === "terminating") host.terminatingPods += sign;
    this.columns.charge(host.id, pod.shape, sign);
    this.tallyPod(pod, host, sign);
  }

  private countReserved(shape: PodShape, host: Host, sign: number): void {
    const { tallies } = shape;
    this.columns.charge(host.id, shape, sign);
    for (let index = 0; index < tallies.length; index++) tallies[index]!.count(host, false, sign);
  }

  private tallyPod({ shape: { tallies }, phase }: Pod, host: Host, sign: number): void {
    for (let index = 0; index < tallies.length; index++) tallies[index]!.count(host, phase === "terminating", sign);
  }
}
