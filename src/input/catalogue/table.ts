// The tables beside this file hold facts about each provider's machines. docs/instance-types.md credits their sources.
import TABLES from "./tables.json" with { type: "json" };
import type { Labels } from "../../model/labels.js";
import type { Resources } from "../../model/resources.js";

export const PROVIDERS = ["aws", "gcp", "azure"] as const;
export type Provider = (typeof PROVIDERS)[number];

/** A machine as its provider sells it. Prices are list prices, in US dollars an hour. */
export interface CatalogueEntry {
  name: string;
  provider: Provider;
  architecture: string;
  vCpus: number;
  memoryMiB: number;
  /** How many pods its network interfaces can address. Only AWS has such a limit. */
  addressablePods: number | null;
  /** GPUs, accelerators and network devices. */
  extendedResources: Resources;
  /** The share of its cpu that a burstable type can sustain; null for any other type. */
  baselineCpu: number | null;
  /** Null where the provider lists none. */
  pricePerHour: number | null;
  spotPricePerHour: number | null;
  /** What Karpenter's labels say of it, without their prefix: `family`, `generation`, `gpu-name` and so on. */
  traits: Labels;
}

/** The median of AWS's table. It stands in where a table has no figure, as Azure's never does. */
const MEDIAN_SPOT_SAVING_PERCENT = 66;
/** This column and those after it are the traits. */
const FIRST_TRAIT = "cpu";

/** Arithmetic on prices leaves a tail of digits that would decide ties and show in the output. */
export function roundPrice(price: number): number {
  return Number(price.toPrecision(10));
}

function parseEntry(provider: Provider, columns: readonly string[], line: string): CatalogueEntry {
  const cells = line.split(",");
  const text = (column: string): string => cells[columns.indexOf(column)] ?? "";
  const number = (column: string): number | null => (text(column) === "" ? null : Number(text(column)));
  const [price, baselinePercent] = [number("price"), number("baselinePercent")];
  const spotShare = 1 - (number("spotSavingPercent") ?? MEDIAN_SPOT_SAVING_PERCENT) / 100;
  const traits: Record<string, string> = {};
  for (let index = columns.indexOf(FIRST_TRAIT); index < columns.length; index++) {
    const [column = "", value = ""] = [columns[index], cells[index]];
    // A metal machine has the hypervisor label, with nothing in it.
    if (value !== "" || column === "hypervisor") traits[column] = value;
  }
  const amounts = text("resources")
    .split(" ")
    .filter(Boolean)
    .map((pair) => pair.split("="));
  return {
    name: text("name"),
    provider,
    architecture: text("arch"),
    vCpus: Number(text("cpu")),
    memoryMiB: Number(text("memory")),
    addressablePods: number("pods"),
    extendedResources: Object.fromEntries(amounts.map(([name, count]) => [name, Number(count)])),
    baselineCpu: baselinePercent === null ? null : baselinePercent / 100,
    pricePerHour: price,
    spotPricePerHour: number("spotPrice") ?? (price === null ? null : roundPrice(price * spotShare)),
    traits,
  };
}

/** One provider's file. A line is parsed only when it is asked for. */
class Table {
  private readonly columns: string[];
  private readonly rows = new Map<string, string | CatalogueEntry>();

  constructor(private readonly provider: Provider) {
    const text = TABLES[provider];
    const [header = "", ...lines] = text.trimEnd().split(/\r?\n/);
    this.columns = header.split(",");
    for (const line of lines) this.rows.set(line.slice(0, line.indexOf(",")).toLowerCase(), line);
  }

  find(key: string): CatalogueEntry | undefined {
    const row = this.rows.get(key);
    if (typeof row !== "string") return row;
    const entry = parseEntry(this.provider, this.columns, row);
    this.rows.set(key, entry);
    return entry;
  }

  all(): CatalogueEntry[] {
    return [...this.rows.keys()].flatMap((key) => this.find(key) ?? []);
  }
}

const tables: Partial<Record<Provider, Table>> = {};

function tableOf(provider: Provider): Table {
  return (tables[provider] ??= new Table(provider));
}

/** The provider whose style of name this is, whether or not it has such a type. */
export function providerOfName(name: string): Provider {
  if (/^standard_/i.test(name)) return "azure";
  return name.includes(".") ? "aws" : "gcp";
}

/** Case is ignored, since AKS writes its names both ways. */
export function findEntry(name: string): CatalogueEntry | null {
  return tableOf(providerOfName(name)).find(name.toLowerCase()) ?? null;
}

/** Family by family, from the smallest size. */
export function entriesOfProvider(provider: Provider): CatalogueEntry[] {
  return tableOf(provider).all();
}
