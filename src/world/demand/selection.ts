import { inNamespace, SelectorIndex, withNamespace } from "../../model/label-index.js";
import type { Selector } from "../../model/labels.js";
import type { PodTemplate } from "../../model/pod-template.js";
import type { PodCohorts } from "./pod-cohorts.js";
import type { PodLoad } from "./pod-load.js";
import type { ThrottleLog } from "./throttle-log.js";

/** One owner's pods and the load on them. */
export interface OwnedPods {
  cohorts: PodCohorts;
  loads: readonly PodLoad[];
  throttles: ThrottleLog;
}

/** The pods that an HPA reads: all in its namespace that match its target's selector, whoever owns them. */
export class Selection {
  /** Every owner that has had such a pod, the target first. The list only grows. */
  readonly owners: OwnedPods[] = [];
  /** Rises whenever a pod of any of them changes. */
  revision = 0;
  onChange: (() => void) | null = null;
  /** For each template that it matches, the other selections that do too. */
  private readonly templates = new WeakMap<PodTemplate, readonly Selection[]>();
  private everShared = false;
  /** Most pods are of the template that was admitted last, and a WeakMap is slow to ask. */
  private lastTemplate: PodTemplate | null = null;

  constructor(
    readonly target: string,
    readonly selector: Selector,
    own: OwnedPods,
  ) {
    this.watch(own);
  }

  includes(template: PodTemplate): boolean {
    return template === this.lastTemplate || this.templates.has(template);
  }

  admit(owner: OwnedPods, template: PodTemplate, matching: readonly Selection[]): void {
    if (!this.owners.includes(owner)) this.watch(owner);
    if (matching.length > 1) this.everShared = true;
    this.templates.set(template, matching);
    this.lastTemplate = template;
  }

  /** The targets of the other HPAs that select any of its pods; null if there is none. */
  rivals(): string[] | null {
    if (!this.everShared) return null;
    const listed = this.owners.flatMap(({ cohorts }) => cohorts.all.filter(({ phase }) => phase !== "gone"));
    const others = new Set(listed.flatMap(({ template }) => this.templates.get(template) ?? []));
    others.delete(this);
    return others.size === 0 ? null : [...others].map(({ target }) => target);
  }

  podsChanged(): void {
    this.revision++;
    this.onChange?.();
  }

  private watch(owner: OwnedPods): void {
    this.owners.push(owner);
    owner.cohorts.watchers.push(this);
  }
}

/** Matches each template against the selections of its namespace once. All are added before the first pod. */
export class Selections {
  private readonly index = new SelectorIndex<Selection>();
  private readonly lastTemplates = new Map<OwnedPods, PodTemplate>();
  private readonly matches = new WeakMap<PodTemplate, readonly Selection[]>();

  add(namespace: string, selection: Selection): void {
    this.index.add(selection, inNamespace(namespace, selection.selector));
  }

  podCreated(owner: OwnedPods, template: PodTemplate): void {
    if (this.lastTemplates.get(owner) === template) return;
    this.lastTemplates.set(owner, template);
    let matching = this.matches.get(template);
    if (!matching) {
      matching = this.index.selecting(withNamespace(template));
      this.matches.set(template, matching);
    }
    for (const selection of matching) selection.admit(owner, template, matching);
  }
}
