import { Phase } from "../engine/clock.js";
import type { World } from "./world.js";

export function wireClusterAutoscaler({ clock }: World): void {
  clock.after(0, Phase.ClusterAutoscaler, () => undefined);
}
