import type { Clock } from "../../engine/clock.js";
import { Gauge } from "../../engine/gauge.js";
import type { Scenario } from "../../model/scenario.js";
import { readSeries } from "../../model/series-reader.js";
import type { Series } from "../../model/series.js";
import { followSeries } from "../follow-series.js";

/** Machines that have one price. */
interface Meter {
  machines: number;
  pricePerHour: number;
}

/** The machines of one pool, or all those of none. */
class Account {
  readonly machines: Gauge;
  readonly unpricedMachines: Gauge;
  readonly rate: Gauge;
  readonly meters = new Map<Series, Meter>();

  constructor(clock: Clock, fromMs: number) {
    this.machines = new Gauge(clock, fromMs);
    this.unpricedMachines = new Gauge(clock, fromMs);
    this.rate = new Gauge(clock, fromMs);
  }

  /** Adds up afresh, because a running sum of prices would drift. */
  updateRate(): void {
    let rate = 0;
    for (const { machines, pricePerHour } of this.meters.values()) rate += machines * pricePerHour;
    this.rate.set(rate);
  }
}

/** What machines cost. An unknown price makes the cost unknown, never lower; only nodes of no pool are left out. */
export class Billing {
  private readonly accounts = new Map<string | null, Account>();
  private readonly listeners: (() => void)[] = [];
  private readonly hasPrices: boolean;

  constructor(
    private readonly clock: Clock,
    private readonly scenario: Scenario,
  ) {
    this.hasPrices =
      scenario.machinePools.some((pool) => pool.hasPrices) || scenario.nodes.some((node) => node.pricePerHour !== null);
  }

  onChange(listener: () => void): void {
    this.listeners.push(listener);
  }

  /** Starts billing a machine, and returns the way to stop. */
  bill(pool: string | null, price: Series | null): () => void {
    const account = this.accountOf(pool);
    const meter = price && this.meterOf(account, price);
    const count = (change: number): void => {
      account.machines.add(change);
      if (meter) meter.machines += change;
      else if (pool !== null) account.unpricedMachines.add(change);
      this.update(account);
    };
    count(1);
    return () => count(-1);
  }

  costPerHour(): number | null {
    return this.total(({ unpricedMachines, rate }) => (unpricedMachines.value > 0 ? NaN : rate.value));
  }

  poolCostPerHour(pool: string | null): number | null {
    const { unpricedMachines, rate } = this.accountOf(pool);
    return unpricedMachines.value > 0 ? null : rate.value;
  }

  cost(): number | null {
    return this.total(({ unpricedMachines, rate }) => (unpricedMachines.peak() > 0 ? NaN : rate.hours()));
  }

  machineHours(): number {
    return [...this.accounts.values()].reduce((sum, { machines }) => sum + machines.hours(), 0);
  }

  poolFigures(pool: string | null): { cost: number | null; nodeHours: number } {
    const { unpricedMachines, rate, machines } = this.accountOf(pool);
    return { cost: this.hasPrices && unpricedMachines.peak() === 0 ? rate.hours() : null, nodeHours: machines.hours() };
  }

  private total(amount: (account: Account) => number): number | null {
    let sum = 0;
    for (const account of this.accounts.values()) sum += amount(account);
    return this.hasPrices && !Number.isNaN(sum) ? sum : null;
  }

  private accountOf(pool: string | null): Account {
    const account = this.accounts.get(pool) ?? new Account(this.clock, this.scenario.measureFromMs);
    this.accounts.set(pool, account);
    return account;
  }

  private meterOf(account: Account, price: Series): Meter {
    const known = account.meters.get(price);
    if (known) return known;
    const series = readSeries(price, this.scenario.seed, { rounded: false });
    const meter = { machines: 0, pricePerHour: series.heldValueAt(this.clock.nowMs) };
    account.meters.set(price, meter);
    followSeries(this.clock, series, (pricePerHour) => {
      meter.pricePerHour = pricePerHour;
      this.update(account);
    });
    return meter;
  }

  private update(account: Account): void {
    account.updateRate();
    for (const listener of this.listeners) listener();
  }
}
