import { formatDuration } from "../model/duration.js";
import { tolerationMatches } from "../model/taints.js";
import type { World } from "../world/world.js";

/** Only a failed node's taint deletes pods when their toleration ends. */
export function warnOfTimedTolerations({ cluster, warn }: World): void {
  cluster.onPodChange(
    ({ node, template, owner }) => {
      if (!node || template.tolerations.length === 0) return;
      for (const taint of node.machine.taints) {
        const toleration =
          taint.effect === "NoExecute" && template.tolerations.find((each) => tolerationMatches(each, taint));
        if (!toleration || toleration.forMs === null) continue;
        const message = `its pods tolerate the taint ${taint.key} for only ${formatDuration(toleration.forMs)}, and a real cluster then deletes them. Here they stay.`;
        warn(`${owner.subject}.tolerations`, message);
      }
    },
    ["bound"],
  );
}
