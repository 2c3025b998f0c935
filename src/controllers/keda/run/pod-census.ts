import { selects } from "../../../model/labels.js";
import type { PodTemplate } from "../../../model/pod-template.js";
import type { Cluster } from "../../../state/cluster.js";
import type { Pod } from "../../../state/pod.js";
import type { TriggerSource } from "../model/spec.js";

/** Every pod that has not ended, for kubernetes-workload triggers to count. */
export class PodCensus {
  private readonly byTemplate = new Map<PodTemplate, Set<Pod>>();

  constructor(cluster: Cluster) {
    cluster.onPodChange((pod, change) => {
      if (change === "created")
        this.byTemplate.set(pod.template, (this.byTemplate.get(pod.template) ?? new Set<Pod>()).add(pod));
      else if (change === "gone") this.byTemplate.get(pod.template)?.delete(pod);
    });
  }

  counter({ namespace, selector, groupByNode }: Extract<TriggerSource, { kind: "pods" }>): () => number {
    let [seen, matching]: [number, Set<Pod>[]] = [0, []];
    return () => {
      if (seen < this.byTemplate.size) {
        seen = this.byTemplate.size;
        matching = [...this.byTemplate]
          .filter(([template]) => template.namespace === namespace && selects(selector, template.labels))
          .map(([, pods]) => pods);
      }
      if (!groupByNode) return matching.reduce((sum, { size }) => sum + size, 0);
      return new Set(matching.flatMap((pods) => [...pods].flatMap(({ node }) => node ?? []))).size;
    };
  }
}
