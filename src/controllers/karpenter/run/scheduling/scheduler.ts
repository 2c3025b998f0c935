// Upstream: karpenter/pkg/controllers/provisioning/scheduling/{scheduler,queue}.go

import { addTo } from "../../../../engine/collections.js";
import { ScenarioProblem } from "../../../../model/diagnostics.js";
import { LIMITS } from "../../../../model/limits.js";
import { amountOf } from "../../../../model/resources.js";
import { clashingPort } from "../../../../state/placement/node-filters.js";
import type { PodShape } from "../../../../state/placement/pod-shape.js";
import type { Pod } from "../../../../state/pod.js";
import type { CostlyPreference, PoolRefusal } from "../../model/decisions.js";
import { unmetKey } from "../../model/requirements.js";
import type { KarpenterSettings } from "../../model/spec.js";
import { addAmounts, type Amounts, holds } from "../state/amounts.js";
import { limitedAmount, type NodeClaim, type NodePool, type StateNode } from "../state/state-node.js";
import { ClaimOptions } from "./claim-options.js";
import { shortfalls } from "./min-values.js";
import { type Attempt, type Limit, OpenClaim } from "./open-claim.js";
import { PassTopology } from "./pass-topology.js";
import type { PodCatalog, PodData } from "./pod-data.js";
import type { Snapshot } from "./snapshot.js";
import { toleratesAll } from "./topology-group.js";
import type { TopologyCounts } from "./topology.js";

export interface Results {
  claims: OpenClaim[];
  /** The existing nodes that were given pods. */
  placements: Map<StateNode, Pod[]>;
  unplaced: Pod[];
  /** Why no pool took a shape's pods. Filled only if the pass `explains`. */
  refusals: Map<PodShape, PoolRefusal[]>;
}

export interface PassContext {
  settings: KarpenterSettings;
  snapshot: Snapshot;
  topology: TopologyCounts;
  catalog: PodCatalog;
}

export interface PassOptions {
  without?: readonly NodeClaim[];
  /** Also work out the reasons, which decide nothing. */
  explains?: boolean;
  /** For a consolidation: stop at a second claim, or once a pod of those nodes lands on one that is not initialized. */
  givesUpEarly?: boolean;
}

export function largestFirst(a: Pod, b: Pod): number {
  return (
    b.shape.cpu - a.shape.cpu || b.shape.memory - a.shape.memory || a.createdAtMs - b.createdAtMs || a.serial - b.serial
  );
}

/** Fewest pods first. Among equals the order stays as it was, with a new claim last. */
function insertInOrder(claims: OpenClaim[], claim: OpenClaim): void {
  const least = Math.max(2, claim.pods.length);
  if ((claims.at(-1)?.pods.length ?? 0) < least) claims.push(claim);
  else
    claims.splice(
      claims.findIndex(({ pods }) => pods.length >= least),
      0,
      claim,
    );
}

/** One pass: first fit, on nodes, then on the claims that it has opened, then on a new claim. */
class Pass {
  private readonly results: Results = { claims: [], placements: new Map(), unplaced: [], refusals: new Map() };
  private readonly topology: PassTopology;
  private readonly limits = new Map<NodePool, readonly Limit[]>();
  private readonly unusedSteps: number;
  private readonly without: readonly NodeClaim[];
  private readonly explains: boolean;
  private readonly givesUpEarly: boolean;
  private hasGivenUp = false;
  /** The claims, in their order, that are not too full for a pod of the size last tried. */
  private roomy: { requests: Amounts | null; claims: OpenClaim[] } = { requests: null, claims: [] };

  constructor(
    private readonly context: PassContext,
    private readonly pods: readonly Pod[],
    { without = [], explains = false, givesUpEarly = false }: PassOptions,
  ) {
    const { snapshot, catalog, topology } = context;
    snapshot.refresh();
    for (const { shape } of pods) catalog.dataOf(shape);
    this.topology = new PassTopology(topology, snapshot, pods);
    const softensTaints = snapshot.templates.some(({ spec }) =>
      spec.template.taints.some(({ effect }) => effect === "PreferNoSchedule"),
    );
    this.unusedSteps = softensTaints ? 0 : 1;
    this.without = without;
    this.explains = explains;
    this.givesUpEarly = givesUpEarly;
  }

  run(): Results {
    for (const node of this.without) node.excluded = true;
    this.results.unplaced = this.serve(this.pods);
    this.dropClaimsCutTooShort();
    for (const node of this.without) node.excluded = false;
    for (const node of this.results.placements.keys()) node.room = node.roomBeforePass;
    this.topology.undo();
    return this.results;
  }

  /** A pod that failed is tried again as long as others have been placed since. */
  private serve(pods: readonly Pod[]): Pod[] {
    const left: Pod[] = [];
    let lastFailed: PodShape | null = null;
    for (const pod of pods) {
      if (this.hasGivenUp) return [];
      lastFailed = pod.shape === lastFailed || !this.place(pod) ? pod.shape : null;
      if (lastFailed) left.push(pod);
    }
    return left.length > 0 && left.length < pods.length ? this.serve(left) : left;
  }

  private place(pod: Pod): boolean {
    const data = this.context.catalog.dataOf(pod.shape);
    for (let step = 0; step < data.steps.length - this.unusedSteps; step++) {
      const attempt = this.attempt(data, step);
      const node = this.findNode(attempt);
      if (node) return this.placeOnNode(pod, data, node);
      const found = this.findClaim(attempt) ?? this.openClaim(attempt);
      if (found) return this.placeOnClaim(pod, data, step, ...found);
    }
    return false;
  }

  private attempt(data: PodData, step: number): Attempt {
    const demands = data.steps[step]!;
    const volumes = data.shape.hasClaims ? this.context.catalog.volumesOf(data.shape) : [];
    return { data, demands, volumes, tests: this.topology.testsFor(data.shape, demands) };
  }

  private findNode(attempt: Attempt): StateNode | undefined {
    const { requests } = attempt.data;
    for (const node of this.context.snapshot.nodesWithRoom(requests)) {
      if (!node.excluded && holds(node.room, requests) && this.nodeTakes(node, attempt)) return node;
    }
    return undefined;
  }

  private nodeTakes(node: StateNode, { data: { shape }, demands, volumes, tests }: Attempt): boolean {
    const { id, labels, taints } = node.kind;
    demands.admittedKinds[id] ??=
      toleratesAll(demands.tolerations, taints) && unmetKey(demands.requirements, labels) === undefined;
    if (!demands.admittedKinds[id] || demands.hostname?.has(node.hostname) === false) return false;
    for (const { constraint, allows } of tests) {
      const domain = node.label(constraint.group.key);
      if (domain === undefined || !allows(domain)) return false;
    }
    if (shape.usesHostPorts) {
      const others = [...node.pods, ...(this.results.placements.get(node) ?? [])];
      if (others.some((other) => clashingPort(shape, other.shape))) return false;
    }
    return volumes.every((terms) => terms.some((term) => unmetKey(term, labels) === undefined));
  }

  private placeOnNode(pod: Pod, { requests }: PodData, node: StateNode): true {
    if (node.room === node.roomBeforePass) node.room = [...node.room];
    addAmounts(node.room, requests, -1);
    addTo(this.results.placements, node, pod);
    this.topology.placeOnNode(pod.shape, node);
    if (this.givesUpEarly && !node.initialized) this.hasGivenUp ||= this.without.some((each) => each.node === pod.node);
    return true;
  }

  private findClaim(attempt: Attempt, except?: OpenClaim): [OpenClaim, ClaimOptions] | undefined {
    for (const claim of this.claimsWithRoom(attempt.data)) {
      if (claim === except) continue;
      const options = claim.check(attempt);
      if (options instanceof ClaimOptions) return [claim, options];
    }
    return undefined;
  }

  private claimsWithRoom(data: PodData): OpenClaim[] {
    const { requests } = data;
    if (this.roomy.requests !== requests)
      this.roomy = { requests, claims: this.results.claims.filter((claim) => !claim.isTooFullFor(data)) };
    return this.roomy.claims;
  }

  private openClaim(attempt: Attempt): [OpenClaim, ClaimOptions] | undefined {
    const { snapshot, settings } = this.context;
    // No real hostname has a space.
    const hostname = `claim ${this.results.claims.length}`;
    const refusals: PoolRefusal[] = [];
    for (const template of snapshot.templates) {
      const claim = new OpenClaim(
        template,
        hostname,
        this.limitsOf(template.pool),
        settings.minValuesPolicy === "BestEffort",
      );
      const outcome = claim.check(attempt);
      if (outcome instanceof ClaimOptions) return [claim, outcome];
      if (this.explains) refusals.push({ pool: template.pool.name, ...outcome() });
    }
    if (this.explains) this.results.refusals.set(attempt.data.shape, refusals);
    return undefined;
  }

  private placeOnClaim(pod: Pod, data: PodData, step: number, claim: OpenClaim, options: ClaimOptions): true {
    const { claims } = this.results;
    const isNew = claim.pods.length === 0;
    const roomy = this.claimsWithRoom(data);
    if (this.explains && (isNew || claim.preference)) claim.preference = this.costlyPreference(data, step, claim);
    claim.add(pod, data, options);
    this.topology.placeOnClaim(pod.shape, options, claim.hostname);
    if (isNew && claims.length >= LIMITS.nodes)
      throw new ScenarioProblem(
        data.shape.owner.subject,
        `its pods take the run past the limit of ${LIMITS.nodes} nodes. Lower its replicas, or give the pools limits.`,
      );
    if (isNew) this.chargeLimits(claim);
    else for (const list of [claims, roomy]) list.splice(list.indexOf(claim), 1);
    insertInOrder(claims, claim);
    if (!claim.isTooFullFor(data)) insertInOrder(roomy, claim);
    // One with minValues may yet be dropped.
    if (this.givesUpEarly && isNew)
      this.hasGivenUp ||= claims.filter(({ minValues }) => minValues.size === 0).length > 1;
    return true;
  }

  private costlyPreference(data: PodData, from: number, claim: OpenClaim): CostlyPreference | null {
    for (let step = from + 1; step < data.steps.length - this.unusedSteps; step++) {
      const attempt = this.attempt(data, step);
      const { dropped } = attempt.demands;
      const node = this.findNode(attempt);
      if (!node && !this.findClaim(attempt, claim)) continue;
      return dropped && { subject: data.shape.owner.subject, ...dropped, wouldFitOn: node?.name ?? null };
    }
    return null;
  }

  private limitsOf(pool: NodePool): readonly Limit[] {
    const limits =
      this.limits.get(pool) ??
      Object.entries(pool.spec.limits).map(([resource, limit]) => {
        let used = this.context.snapshot.usage(pool, resource);
        for (const node of this.without) if (node.pool === pool) used -= limitedAmount(node.machine.capacity, resource);
        return { resource, limit, used };
      });
    this.limits.set(pool, limits);
    return limits;
  }

  /** A claim is taken to become its largest type. The count of nodes does not move within a pass. */
  private chargeLimits(claim: OpenClaim): void {
    const { pool } = claim.template;
    const limits = this.limitsOf(pool);
    if (limits.length === 0) return;
    const types = claim.types();
    const largest = (resource: string): number =>
      Math.max(...types.map(({ spec }) => amountOf(spec.capacity, resource)));
    this.limits.set(
      pool,
      limits.map((limit) => ({ ...limit, used: limit.used + largest(limit.resource) })),
    );
  }

  /** A claim lists only its cheapest types, which may be too few for `minValues`. */
  private dropClaimsCutTooShort(): void {
    const { results } = this;
    if (this.context.settings.minValuesPolicy === "BestEffort") return;
    results.claims = results.claims.filter((claim) => {
      const [shortfall] = claim.minValues.size > 0 ? shortfalls(claim.minValues, claim.finalTypes()) : [];
      if (!shortfall) return true;
      results.unplaced.push(...claim.pods);
      for (const { shape } of claim.pods)
        results.refusals.set(shape, [{ pool: claim.template.pool.name, cause: "min-values", ...shortfall }]);
      return false;
    });
  }
}

/** Plans a place for each pod, and changes nothing. The pods come `largestFirst`. */
export function solve(context: PassContext, pods: readonly Pod[], options: PassOptions = {}): Results {
  return new Pass(context, pods, options).run();
}
