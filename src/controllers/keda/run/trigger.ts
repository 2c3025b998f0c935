import type { Clock } from "../../../engine/clock.js";
import { cronSchedule } from "../../../model/cron.js";
import { poolCanRun } from "../../../model/github.js";
import { selects } from "../../../model/labels.js";
import { openingValue } from "../../../model/metrics.js";
import { toMilli, type MetricSource } from "../../../model/metrics-api.js";
import { readSeries } from "../../../model/series-reader.js";
import { SeriesCursor } from "../../../world/demand/series-cursor.js";
import type { StepTimer } from "../../../world/demand/step-timer.js";
import type { World } from "../../../world/world.js";
import type { HpaApi } from "../../hpa/model/api.js";
import type { TriggerReport } from "../model/decisions.js";
import type { PartitionCap, TriggerSource, TriggerSpec } from "../model/spec.js";
import type { PodCensus } from "./pod-census.js";

// Upstream: keda/pkg/scalers/ (kafka_scaler.go, cron_scaler.go, github_runner_scaler.go and the rest)

export interface KedaContext {
  world: World;
  hpas: HpaApi;
  polls: StepTimer;
  /** Null when no trigger counts pods. */
  census: PodCensus | null;
}

interface Reader {
  /** NaN is a failure. */
  now(): number;
  /** Set if it may be read ahead of the clock. Its times are those of the samples. */
  ahead?: MetricSource;
  /** What it will be at 0s, asked before any pod exists. */
  opening(): number;
  /** When it turned active, given that it was not at `sinceMs`. Without this, that is not known. */
  activeFromMs?(sinceMs: number): number;
}

type Source<Kind extends TriggerSource["kind"]> = Extract<TriggerSource, { kind: Kind }>;

/** The scaler reads one page of queued runs and one of running ones. */
const RUNS_PER_PAGE = 100;

function entryReader(
  { metricId, mostValue, countsHeldFrom }: Source<"entry">,
  activation: number,
  world: World,
): Reader {
  const { clock, demand, scenario } = world;
  const source = metricId === null ? undefined : demand.valueSource(metricId);
  if (!source) return { now: () => NaN, opening: () => NaN };
  const { spec } = source;
  const [delayMs, most, heldFrom] = [
    scenario.hpaController.metricsDelayMs,
    mostValue ?? Infinity,
    countsHeldFrom ?? Infinity,
  ];
  const valueAt = (timeMs: number): number => {
    const sampleMs = Math.max(0, timeMs);
    const value = source.valueAt(sampleMs);
    return Math.min(most, value >= heldFrom && source.heldAt ? value + source.heldAt(sampleMs) : value);
  };
  const bounded: MetricSource = { foreseeable: true, valueAt, watch: (watcher) => source.watch?.(watcher) };
  return {
    now: () => valueAt(clock.nowMs - delayMs),
    ahead: source.foreseeable ? (mostValue === null ? source : bounded) : undefined,
    opening: () => Math.min(most, openingValue(spec, scenario.seed)),
    activeFromMs(sinceMs) {
      if (spec.kind === "queue") return Math.max(sinceMs, clock.nowMs - (source.shownWaitMs?.() ?? 0));
      const series = new SeriesCursor(spec.value, scenario.seed);
      let timeMs = sinceMs;
      while (timeMs < clock.nowMs && !(series.valueAt(timeMs) > activation)) timeMs = series.nextStepAfter(timeMs);
      return timeMs;
    },
  };
}

function cronReader(
  { start, end, timeZone, desiredReplicas }: Source<"cron">,
  { clock, scenario: { startEpochMs } }: World,
): Reader {
  const [opens, closes] = [cronSchedule(start, { timeZone }), cronSchedule(end, { timeZone })];
  const now = (): number => {
    const epochMs = startEpochMs + clock.nowMs;
    return closes.nextAfter(epochMs) <= opens.nextAfter(epochMs) ? desiredReplicas : 0;
  };
  return { now, opening: now, activeFromMs: (sinceMs) => opens.nextAfter(startEpochMs + sinceMs) - startEpochMs };
}

function podsReader(source: Source<"pods">, { world: { scenario }, census }: KedaContext): Reader {
  const opening = (): number =>
    scenario.workloads
      .filter(({ template }) => template.namespace === source.namespace && selects(source.selector, template.labels))
      .reduce(
        (sum, { replicas }) => sum + (replicas ? Math.ceil(readSeries(replicas, scenario.seed).heldValueAt(0)) : 1),
        0,
      );
  return { now: census?.counter(source) ?? opening, opening };
}

function githubReader({ pool, repositories }: Source<"github">, world: World): Reader {
  const now = (): number => {
    const routes = world.apis.github?.listJobs(repositories)?.filter(({ route }) => poolCanRun(pool, route));
    if (routes?.some(({ all }) => Math.max(all.queued, all.inProgress) > RUNS_PER_PAGE)) {
      const message = `github-runner reads only ${RUNS_PER_PAGE} queued and ${RUNS_PER_PAGE} running runs of a repository. This run counts every job, and may scale further.`;
      world.warn(`workloads.${pool.id}.keda`, message);
    }
    return routes?.reduce((sum, { all }) => sum + all.queued + all.inProgress, 0) ?? NaN;
  };
  return { now, opening: () => 0 };
}

function cappedLag(lag: number, target: number, { partitions, evenly }: PartitionCap): number {
  if (!evenly) return Math.floor(lag / target) > partitions ? partitions * target : lag;
  let pods = Math.min(partitions, Math.max(1, Math.ceil(lag / target)));
  while (partitions % pods !== 0) pods++;
  return pods * target;
}

function readerOf({ source, activation }: TriggerSpec, context: KedaContext): Reader {
  if (source.kind === "entry") return entryReader(source, activation, context.world);
  if (source.kind === "cron") return cronReader(source, context.world);
  return source.kind === "pods" ? podsReader(source, context) : githubReader(source, context.world);
}

/** One trigger, with what its last read gave. */
export class Trigger implements MetricSource {
  /** NaN after a failure. */
  value = NaN;
  active = false;
  /** The value is made up. */
  fallback = false;
  readonly foreseeable: boolean;
  private readonly reader: Reader;
  private readonly activation: number;
  private readonly clock: Clock;
  private readonly delayMs: number;
  private readonly cap: PartitionCap | null;
  private readonly ahead: MetricSource | null;

  constructor(
    readonly spec: TriggerSpec,
    context: KedaContext,
  ) {
    this.reader = readerOf(spec, context);
    this.activation = spec.activation;
    this.clock = context.world.clock;
    this.delayMs = context.world.scenario.hpaController.metricsDelayMs;
    this.cap = spec.source.kind === "entry" ? spec.source.cap : null;
    this.ahead = this.reader.ahead ?? null;
    this.foreseeable = this.ahead !== null;
  }

  /** Reads a foreseeable trigger's sample of that time. */
  valueAt(timeMs: number): number {
    return this.take(this.ahead?.valueAt(Math.max(0, timeMs)) ?? NaN);
  }

  watch(watcher: () => void): void {
    this.ahead?.watch?.(watcher);
  }

  read(): void {
    if (this.ahead) this.valueAt(this.clock.nowMs - this.delayMs);
    else this.take(this.reader.now());
  }

  readOpening(): void {
    this.take(this.reader.opening());
  }

  activeFromMs(sinceMs: number): number {
    return (this.active && !this.fallback ? this.reader.activeFromMs?.(sinceMs) : undefined) ?? Infinity;
  }

  report(): TriggerReport {
    const {
      value,
      active,
      fallback,
      spec: { key: name, target, activation },
    } = this;
    return { name, value: Number.isNaN(value) ? null : value, target, activation, active, fallback };
  }

  private take(reading: number): number {
    const { cap } = this;
    const whole = reading < 0 || reading === Infinity ? 0 : reading;
    const value = cap && !Number.isNaN(whole) ? cappedLag(whole, this.spec.target, cap) : whole;
    this.active = (cap?.boundsActivity ? value : whole) > this.activation;
    this.fallback = false;
    return (this.value = toMilli(value) / 1000);
  }
}
