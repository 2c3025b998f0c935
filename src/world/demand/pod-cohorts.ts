import TinyQueue from "tinyqueue";
import type { SamplingRules } from "../../model/metrics-api.js";
import type { PodTemplate } from "../../model/pod-template.js";
import type { Pod, PodChange } from "../../state/pod.js";

/** All that a metric can tell about a pod. The sample shows it as it was `metricsDelay` ago. */
interface SampleState {
  template: PodTemplate;
  phase: Pod["phase"];
  ready: boolean;
  /** Whether it was running when sampled. */
  sampled: boolean;
  sampledReady: boolean;
  /** Its time on a node when sampled, rounded down to the end of a warm-up. */
  sampledAgeMs: number;
  /** Whether its cpu sample is free of start-up, by the HPA's rules. */
  cpuTrusted: boolean;
}

export interface Cohort extends SampleState {
  count: number;
}

interface Member {
  pod: Pod;
  cohort: Cohort | null;
  /** When it turned ready or unready since the sample. */
  unsampledFlipsMs: number[];
  reviewAtMs: number;
}

function sameState(a: SampleState, b: SampleState): boolean {
  return (
    a.template === b.template &&
    a.phase === b.phase &&
    a.ready === b.ready &&
    a.sampled === b.sampled &&
    a.sampledReady === b.sampledReady &&
    a.sampledAgeMs === b.sampledAgeMs &&
    a.cpuTrusted === b.cpuTrusted
  );
}

/** A turn that has passed does not count. */
function sooner(nextMs: number, turnMs: number, nowMs: number): number {
  return turnMs > nowMs && turnMs < nextMs ? turnMs : nextMs;
}

function isNewer({ pod: a }: Member, { pod: b }: Member): boolean {
  return ((a.boundAtMs ?? 0) - (b.boundAtMs ?? 0) || a.serial - b.serial) > 0;
}

/** One owner's pods, counted by state, so that reading a metric costs the same for ten pods as for a thousand. */
export class PodCohorts {
  private readonly cohorts: Cohort[] = [];
  /** The pods that were ready when sampled, oldest first. */
  private readonly readyWhenSampled: Member[] = [];
  private ranks: Map<Pod, number> | null = null;
  private readonly members = new Map<Pod, Member>();
  /** Some may be gone; they are swept out once they are half. */
  private unsortedPods: Pod[] = [];
  private unsortedGone = 0;
  private changedAtMs = 0;
  private readonly reviews = new TinyQueue<{ atMs: number; member: Member }>([], (a, b) => a.atMs - b.atMs);
  /** Until then the cohorts change only if a pod does. */
  nextReviewMs = Infinity;
  readonly watchers: { podsChanged(): void }[] = [];

  constructor(
    private readonly rules: SamplingRules,
    /** Ascending. */
    private readonly warmupsMs: readonly number[],
    /** For pods without a load, whose past no metric shows: they are sorted only once someone asks. */
    private unsorted = false,
  ) {}

  /** None is empty. A pod that is gone stays for as long as the sample shows it ready. */
  get all(): readonly Cohort[] {
    if (this.unsorted) this.sort();
    return this.cohorts;
  }

  /** How many pods shared the demand when sampled. */
  get sharingPods(): number {
    return this.readyWhenSampled.length;
  }

  podChanged(pod: Pod, change: PodChange, nowMs: number): void {
    this.changedAtMs = nowMs;
    if (!this.unsorted) this.follow(pod, change, nowMs);
    else if (change === "created") this.unsortedPods.push(pod);
    else if (change === "gone" && ++this.unsortedGone > this.unsortedPods.length / 2) this.sweep();
    for (const watcher of this.watchers) watcher.podsChanged();
  }

  /** Call before reading: time alone moves pods between cohorts. */
  advanceTo(nowMs: number): void {
    if (this.unsorted) this.sort();
    while (this.nextReviewMs <= nowMs) {
      const due = this.reviews.pop();
      this.nextReviewMs = this.reviews.peek()?.atMs ?? Infinity;
      if (due && due.atMs === due.member.reviewAtMs) this.review(due.member, nowMs);
    }
  }

  living(): Iterable<Pod> {
    return this.members.keys();
  }

  cohortOf(pod: Pod): Cohort | null {
    return this.members.get(pod)?.cohort ?? null;
  }

  /** Of the pods that were ready when sampled. */
  oldestReady(count: number): Pod[] {
    return this.readyWhenSampled.slice(0, count).map(({ pod }) => pod);
  }

  /** Its place among the pods that were ready when sampled, oldest first. */
  rankOf(pod: Pod): number {
    this.ranks ??= new Map(this.readyWhenSampled.map((member, rank) => [member.pod, rank]));
    return this.ranks.get(pod) ?? Infinity;
  }

  /** The cohorts of the newest `count` pods that were ready when sampled, and how many are in each. */
  newestReady(count: number): Map<Cohort | null, number> {
    const found = new Map<Cohort | null, number>();
    for (const { cohort } of this.readyWhenSampled.slice(Math.max(0, this.readyWhenSampled.length - count))) {
      found.set(cohort, (found.get(cohort) ?? 0) + 1);
    }
    return found;
  }

  private sort(): void {
    this.unsorted = false;
    this.sweep();
    for (const pod of this.unsortedPods) this.follow(pod, "created", this.changedAtMs);
    this.unsortedPods = [];
  }

  private sweep(): void {
    this.unsortedPods = this.unsortedPods.filter(({ phase }) => phase !== "gone");
    this.unsortedGone = 0;
  }

  private follow(pod: Pod, change: PodChange, nowMs: number): void {
    const member = this.members.get(pod) ?? { pod, cohort: null, unsampledFlipsMs: [], reviewAtMs: Infinity };
    if (change === "gone") this.members.delete(pod);
    else if (member.cohort === null) this.members.set(pod, member);
    if (change === "ready" || change === "unready") member.unsampledFlipsMs.push(pod.readyChangedAtMs);
    this.review(member, nowMs);
    this.advanceTo(nowMs);
  }

  private review(member: Member, nowMs: number): void {
    const sampleMs = nowMs - this.rules.metricsDelayMs;
    while ((member.unsampledFlipsMs[0] ?? Infinity) <= sampleMs) member.unsampledFlipsMs.shift();
    this.move(member, this.stateOf(member, nowMs));
    const atMs = this.nextTurnOf(member, nowMs);
    if (atMs === member.reviewAtMs) return;
    member.reviewAtMs = atMs;
    if (atMs === Infinity) return;
    this.reviews.push({ atMs, member });
    this.nextReviewMs = Math.min(this.nextReviewMs, atMs);
  }

  private stateOf({ pod, unsampledFlipsMs }: Member, nowMs: number): SampleState {
    const ageMs = nowMs - this.rules.metricsDelayMs - (pod.boundAtMs ?? Infinity);
    return {
      template: pod.template,
      phase: pod.phase,
      ready: pod.ready,
      sampled: ageMs >= 0,
      sampledReady: pod.ready !== (unsampledFlipsMs.length % 2 === 1),
      sampledAgeMs: this.warmupsMs.length === 0 ? 0 : (this.warmupsMs.findLast((warmupMs) => warmupMs <= ageMs) ?? 0),
      cpuTrusted: this.trustsCpuOf(pod, nowMs),
    };
  }

  private trustsCpuOf({ boundAtMs, ready, readyChangedAtMs }: Pod, nowMs: number): boolean {
    if (boundAtMs === null) return false;
    const { cpuInitializationPeriodMs, initialReadinessDelayMs, metricsDelayMs, metricsWindowMs } = this.rules;
    if (nowMs < boundAtMs + cpuInitializationPeriodMs) {
      return ready && nowMs - metricsDelayMs >= readyChangedAtMs + metricsWindowMs;
    }
    return ready || readyChangedAtMs >= boundAtMs + initialReadinessDelayMs;
  }

  /** The next time at which its state can change though the pod does not. */
  private nextTurnOf({ pod, unsampledFlipsMs }: Member, nowMs: number): number {
    const { cpuInitializationPeriodMs, metricsDelayMs, metricsWindowMs } = this.rules;
    let nextMs = (unsampledFlipsMs[0] ?? Infinity) + metricsDelayMs;
    if (pod.boundAtMs === null || pod.phase === "gone") return nextMs;
    nextMs = sooner(nextMs, pod.boundAtMs + metricsDelayMs, nowMs);
    const initializedAtMs = pod.boundAtMs + cpuInitializationPeriodMs;
    if (this.trustsCpuOf(pod, initializedAtMs) !== this.trustsCpuOf(pod, nowMs))
      nextMs = sooner(nextMs, initializedAtMs, nowMs);
    if (pod.ready) nextMs = sooner(nextMs, pod.readyChangedAtMs + metricsWindowMs + metricsDelayMs, nowMs);
    for (const warmupMs of this.warmupsMs) nextMs = sooner(nextMs, pod.boundAtMs + warmupMs + metricsDelayMs, nowMs);
    return nextMs;
  }

  private move(member: Member, state: SampleState): void {
    const { cohort: old } = member;
    if (old && sameState(old, state)) return;
    if (old && --old.count === 0) this.cohorts.splice(this.cohorts.indexOf(old), 1);
    member.cohort = state.phase === "gone" && !state.sampledReady ? null : this.join(state);
    if (state.sampledReady === (old?.sampledReady ?? false)) return;
    this.ranks = null;
    if (!state.sampledReady) this.readyWhenSampled.splice(this.readyWhenSampled.lastIndexOf(member), 1);
    else
      this.readyWhenSampled.splice(
        this.readyWhenSampled.findLastIndex((other) => isNewer(member, other)) + 1,
        0,
        member,
      );
  }

  private join(state: SampleState): Cohort {
    for (const cohort of this.cohorts) {
      if (!sameState(cohort, state)) continue;
      cohort.count++;
      return cohort;
    }
    // Field by field, as spreading takes several times as long.
    const { template, phase, ready, sampled, sampledReady, sampledAgeMs, cpuTrusted } = state;
    const cohort = { count: 1, template, phase, ready, sampled, sampledReady, sampledAgeMs, cpuTrusted };
    this.cohorts.push(cohort);
    return cohort;
  }
}
