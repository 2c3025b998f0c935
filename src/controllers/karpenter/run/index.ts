import type { FiguresByScope } from "../../../model/run.js";
import type { ControllerRun, World } from "../../../world/world.js";
import { Launcher } from "./cloud/launcher.js";
import { buildContext } from "./context.js";
import { Candidates } from "./disruption/candidates.js";
import { DisruptionLoop } from "./disruption/disruption-loop.js";
import { ClaimLifecycle } from "./lifecycle/claim-lifecycle.js";
import { keepStaticPools } from "./lifecycle/static-pools.js";
import { Termination } from "./lifecycle/termination.js";
import { Provisioner } from "./provisioning/provisioner.js";
import { warnOfUnservedWorkloads } from "./provisioning/unserved.js";

function start(world: World): () => Partial<FiguresByScope> {
  if (world.scenario.nodePools.length === 0) return () => ({ nodePools: {} });
  const context = buildContext(world);
  const launcher = new Launcher(context);
  const provisioner = new Provisioner(context, launcher);
  const termination = new Termination(context, provisioner);
  const candidates = new Candidates(context);
  // A dump may catch a node in a command, which does not outlive Karpenter's start.
  for (const claim of new ClaimLifecycle(context, termination).adoptInitialNodes()) provisioner.untaint(claim);
  warnOfUnservedWorkloads(context);
  keepStaticPools(context, launcher, termination, candidates);
  const { verdicts } = new DisruptionLoop(context, candidates, { launcher, provisioner, termination });
  world.blockerFinders.push((node) => {
    const claim = context.state.claimOf(node);
    return claim ? verdicts.blockersOf(claim).map((gate) => ({ controller: "karpenter", ...gate })) : [];
  });
  return () => ({ nodePools: context.accounts.figures() });
}

export const KARPENTER_RUN: ControllerRun = { start };
