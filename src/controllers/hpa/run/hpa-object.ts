import { Phase } from "../../../engine/clock.js";
import type { SignalSource } from "../../../engine/signal-recorder.js";
import type { MetricsAdapter } from "../../../model/metrics-api.js";
import { hasScale } from "../../../model/workloads.js";
import type { Workload } from "../../../world/workloads/workload.js";
import type { World } from "../../../world/world.js";
import type { OwnedHpa } from "../model/api.js";
import type { HpaSpec } from "../model/spec.js";
import { listConditions } from "./conditions.js";
import { HpaController, type HpaContext } from "./controller.js";
import { Forecast } from "./forecast.js";
import { HEALTH_RULES } from "./health.js";
import { ScaleApi } from "./scale-api.js";

/** The HPA of one target over a whole run, with its signals. Those are null while it does not exist. */
export class HpaObject implements OwnedHpa {
  private controller: HpaController | null = null;
  private forecast: Forecast | null = null;
  private readonly context: HpaContext;
  private readonly scalable: Workload | null;
  private readonly ableToScale: SignalSource;
  private readonly otherSignals: SignalSource;
  private readonly health: SignalSource;
  private readonly readsAhead: boolean;

  constructor(
    private readonly world: World,
    targetId: string,
    adapter: MetricsAdapter | null,
    /** The passes before that time may be left out. */
    private readonly skipUntil: (timeMs: number) => void,
  ) {
    const { scenario, clock, workloads, signals, recorder, demand } = world;
    const target = workloads.get(targetId);
    const scalable = target && hasScale(target.spec) ? target : null;
    const metricsApi =
      scalable && scalable.spec.selector.length > 0 ? demand.metricsApiFor(scalable.spec, adapter) : null;
    this.scalable = scalable;
    this.context = {
      clock,
      recorder,
      settings: scenario.hpaController,
      scaleApi: new ScaleApi(clock, target),
      metricsApi,
    };

    const subject = `workloads.${targetId}`;
    this.ableToScale = signals.offer(subject, { ableToScale: () => this.controller?.conditions.ableToScale ?? null });
    this.otherSignals = signals.offer(subject, {
      scalingActive: () => this.controller?.conditions.scalingActive ?? null,
      scalingLimited: () => this.controller?.conditions.scalingLimited ?? null,
    });
    this.health = signals.offer(subject, {
      health: () =>
        this.controller && HEALTH_RULES[scenario.rules].judge(listConditions(this.controller.conditions)).status,
    });
    // A traced HPA makes every pass in full.
    this.readsAhead = !recorder.traces(subject);
    const passInFull = (): void => skipUntil(0);
    scalable?.onScale(passInFull);
    metricsApi?.onChange(passInFull);
    clock.after(0, Phase.Scenario, () => this.noteMaximum());
  }

  apply(spec: HpaSpec): void {
    if (this.controller) {
      this.forecast?.catchUp();
      this.controller.setSpec(spec);
    } else {
      this.controller = new HpaController(spec, this.context);
      this.forecast = this.readsAhead ? new Forecast(this.controller, this.ableToScale.recorded) : null;
      this.touchSignals();
    }
    this.skipUntil(0);
    this.noteMaximum();
  }

  delete(): void {
    this.controller = this.forecast = null;
    this.noteMaximum();
    this.touchSignals();
  }

  pass(nowMs: number): void {
    const { controller, forecast } = this;
    if (!controller) return;
    const { conditions } = controller;
    const { ableToScale, scalingActive, scalingLimited } = conditions;
    if (forecast) this.skipUntil(forecast.pass(nowMs));
    else controller.reconcile();
    if (conditions.scalingActive !== scalingActive || conditions.scalingLimited !== scalingLimited) this.touchSignals();
    else if (conditions.ableToScale !== ableToScale) {
      this.ableToScale.touch();
      this.health.touch();
    }
  }

  failScaleApi(verb: "get" | "update", forMs: number): void {
    this.context.scaleApi.failFor(verb, forMs);
    this.skipUntil(0);
  }

  private touchSignals(): void {
    this.ableToScale.touch();
    this.otherSignals.touch();
    this.health.touch();
  }

  private noteMaximum(): void {
    const { scalable, controller } = this;
    if (scalable) this.world.podAccounts.setMaxReplicas(scalable, controller?.spec.maxReplicas ?? Infinity);
  }
}
