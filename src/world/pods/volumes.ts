// Upstream: kubernetes/pkg/scheduler/framework/plugins/volumebinding/, and pkg/controller/statefulset for claims' names
import { labelValue, ZONE_LABEL } from "../../model/labels.js";
import type { PodTemplate } from "../../model/pod-template.js";
import {
  classOf,
  inZones,
  isZonal,
  type ClaimRequest,
  type StorageSpec,
  type VolumeRule,
} from "../../model/storage.js";
import type { Node } from "../../state/node.js";
import { NO_CLAIMS } from "../../state/placement/pod-shape.js";
import { VolumeClaim } from "../../state/placement/volume-claim.js";
import type { Pod, PodOwner } from "../../state/pod.js";

/** Stands in for the volume controller and the provisioner: claims are made, get their zone and are deleted here. */
export class Volumes {
  /** By `namespace/name`. */
  private readonly claims = new Map<string, VolumeClaim>();
  private readonly ephemeral = new Map<ClaimRequest, VolumeClaim>();
  private readonly listeners: (() => void)[] = [];
  private serial = 0;

  constructor(private readonly storage: StorageSpec) {
    for (const spec of storage.claims) {
      const claim = this.named(spec.namespace, spec.name);
      if (spec.rules) claim.change("settled", spec.rules);
      else this.make(claim, spec);
    }
  }

  /** Hears when a claim is made that a pod had asked for in vain. */
  onMissingClaimMade(listener: () => void): void {
    this.listeners.push(listener);
  }

  /** The claims of a new pod. Those of its owner's `volumeClaimTemplates` are made unless they exist. */
  claimsFor({ claimTemplates = [] }: PodOwner, template: PodTemplate, podName: string): readonly VolumeClaim[] {
    const { namespace, claimNames, ephemeralClaims } = template;
    if (claimTemplates.length + claimNames.length + ephemeralClaims.length === 0) return NO_CLAIMS;
    const own = claimTemplates.map((request) => {
      const name = `${request.name}-${podName}`;
      const wasAskedFor = this.claims.has(`${namespace}/${name}`);
      const claim = this.named(namespace, name);
      if (claim.state !== "missing") return claim;
      this.make(claim, request);
      if (wasAskedFor) for (const listener of this.listeners) listener();
      return claim;
    });
    // Manifests without any claim say nothing about which claims exist.
    const named = this.storage.claims.length === 0 ? [] : claimNames.map((name) => this.named(namespace, name));
    return [...new Set([...own, ...named, ...ephemeralClaims.map((request) => this.ephemeralClaim(request))])];
  }

  /** Gives each of a bound pod's unbound claims a volume in its node's zone. */
  provision({ shape }: Pod, node: Node): void {
    for (const claim of shape.claims) {
      if (claim.state !== "awaiting") continue;
      const zone = labelValue(node.machine.labels, ZONE_LABEL);
      claim.change("settled", zone === undefined ? [] : [{ source: "affinity", terms: [inZones([zone])] }]);
    }
  }

  /** Deletes the claims that its owner's `volumeClaimTemplates` gave a pod. */
  deleteClaimsOf({ owner, template, name }: Pod): void {
    for (const request of owner.claimTemplates ?? [])
      this.claims.delete(`${template.namespace}/${request.name}-${name}`);
  }

  private named(namespace: string, name: string): VolumeClaim {
    const claim = this.claims.get(`${namespace}/${name}`) ?? new VolumeClaim(this.serial++, name);
    this.claims.set(`${namespace}/${name}`, claim);
    return claim;
  }

  private make(claim: VolumeClaim, request: ClaimRequest): void {
    claim.change(isZonal(request, this.storage) ? "awaiting" : "settled", this.classRules(request));
  }

  /** An ephemeral volume ends with its pod, so only its class holds the next pod back. */
  private ephemeralClaim(request: ClaimRequest): VolumeClaim {
    const claim = this.ephemeral.get(request) ?? new VolumeClaim(this.serial++, "ephemeral");
    if (claim.state === "missing") claim.change("settled", this.classRules(request));
    this.ephemeral.set(request, claim);
    return claim;
  }

  private classRules(request: ClaimRequest): VolumeRule[] {
    const terms = classOf(request, this.storage)?.allowedTopologies ?? [];
    return terms.length === 0 ? [] : [{ source: "class", terms }];
  }
}
