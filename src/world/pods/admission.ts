// Upstream: kubernetes/pkg/quota/v1/evaluator/core/pods.go, and the resourcequota admission plugin
import { groupedBy } from "../../engine/collections.js";
import type { AdmissionSpec, LimitRangeItem, QuotaLimit } from "../../model/admission.js";
import type { PodTemplate } from "../../model/pod-template.js";
import { amountOf, inUnits } from "../../model/resources.js";
import type { AdmissionRefusal } from "../../model/workload-decisions.js";
import { effectiveLimits, effectiveRequests } from "../../state/placement/pod-requests.js";
import { limitRangeBreach } from "./limit-ranger.js";

/** Every container must state these if a quota names them. */
const REQUIRED_RESOURCES = ["cpu", "memory"];

interface Account extends QuotaLimit {
  used: number;
}

/** What admission makes of all pods of one template. */
interface Assessment {
  /** A refusal that no change in the namespace can lift. */
  lasting: AdmissionRefusal | null;
  charges: { account: Account; amount: number }[];
}

function unstatedAmount(template: PodTemplate, quotas: readonly QuotaLimit[]): AdmissionRefusal | null {
  if (Object.keys(template.podRequests).length > 0) return null;
  const containers = [...template.containers, ...template.initContainers];
  for (const { name: quota, key, of, resource } of quotas) {
    const silent =
      REQUIRED_RESOURCES.includes(resource) && containers.find((each) => !Object.hasOwn(each[of], resource));
    if (silent) return { reason: "QuotaNeedsAmount", details: { quota, key, container: silent.name } };
  }
  return null;
}

/** A namespace's LimitRanges and ResourceQuotas, which every new pod must pass. */
export class Admission {
  private readonly ranges: ReadonlyMap<string, LimitRangeItem[]>;
  private readonly accounts: ReadonlyMap<string, Account[]>;
  private readonly assessments = new WeakMap<PodTemplate, Assessment>();
  private readonly hasRules: boolean;

  constructor({ limitRanges, quotas }: AdmissionSpec) {
    const accounts = quotas.map((quota) => ({ ...quota, used: 0 }));
    this.ranges = groupedBy(limitRanges, ({ namespace }) => namespace);
    this.accounts = groupedBy(accounts, ({ namespace }) => namespace);
    this.hasRules = limitRanges.length + quotas.length > 0;
  }

  /** Why a pod of this template would be refused now; null if it would be made. */
  refusal(template: PodTemplate): AdmissionRefusal | null {
    if (!this.hasRules) return null;
    const { lasting, charges } = this.assess(template);
    const full = lasting ? undefined : charges.find(({ account, amount }) => account.used + amount > account.hard);
    if (!full) return lasting;
    const { name: quota, key, resource, used, hard } = full.account;
    const shown = (amount: number): number => inUnits(resource, amount);
    const details = { quota, key, resource, requested: shown(full.amount), used: shown(used), hard: shown(hard) };
    return { reason: "QuotaExceeded", details };
  }

  /** A pod uses quota from its creation until it is gone. */
  charge(template: PodTemplate, pods: 1 | -1): void {
    if (!this.hasRules) return;
    for (const { account, amount } of this.assess(template).charges) account.used += pods * amount;
  }

  private assess(template: PodTemplate): Assessment {
    const known = this.assessments.get(template);
    if (known) return known;
    const accounts = this.accounts.get(template.namespace) ?? [];
    const breach = limitRangeBreach(template, this.ranges.get(template.namespace) ?? []);
    const amounts = { requests: { ...effectiveRequests(template), pods: 1 }, limits: effectiveLimits(template) };
    const assessment: Assessment = {
      lasting: breach ? { reason: "OutsideLimitRange", details: breach } : unstatedAmount(template, accounts),
      charges: accounts
        .map((account) => ({ account, amount: amountOf(amounts[account.of], account.resource) }))
        .filter(({ amount }) => amount > 0),
    };
    this.assessments.set(template, assessment);
    return assessment;
  }
}
