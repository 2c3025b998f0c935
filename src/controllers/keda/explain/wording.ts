import { formatDuration } from "../../../model/duration.js";
import { listed } from "../../../model/names.js";
import { counted, rounded } from "../../../model/numbers.js";
import type { JobPoll, KedaDecision, ObjectPoll, TriggerReport } from "../model/decisions.js";

export function describeTrigger({ name, value, activation, active, fallback }: TriggerReport): string {
  if (fallback) return `${name} is failing, and fallback stands in`;
  if (value === null) return `${name} failed`;
  if (activation < 0) return `${name} ${rounded(value, 3)}`;
  return `${name} ${rounded(value, 3)}, ${active ? "" : "not "}above activation ${rounded(activation, 3)}`;
}

/** The readings that decided a poll. */
function readings({ triggers, formula, forced, active }: ObjectPoll): string {
  if (forced) return "force-activation is set";
  if (formula)
    return describeTrigger({
      ...formula,
      name: formula.value === null ? "the formula" : `formula ${formula.name.trim().replace(/\s+/g, " ")} =`,
    });
  if (triggers.length === 0) return "cpu and memory triggers are always active";
  return listed(triggers.filter((each) => each.active === active).map(describeTrigger), 3, "; ");
}

function describeHold(poll: ObjectPoll): string {
  const { heldBy, lastActiveAtMs, cooldownMs } = poll;
  if (heldBy === null) return readings(poll);
  if (heldBy === "error") return `${readings(poll)}; a failing trigger keeps the count as it is`;
  if (heldBy !== "cooldown")
    return `${readings(poll)}; held by ${heldBy === "pausedScaleIn" ? "paused-scale-in" : "paused-scale-out"}`;
  const key = lastActiveAtMs === null ? "initialCooldownPeriod" : "cooldownPeriod";
  return `${readings(poll)}; the ${formatDuration(cooldownMs)} ${key} ends at ${formatDuration((lastActiveAtMs ?? 0) + cooldownMs)}`;
}

function strategyArithmetic({ strategy, wanted, unfinished, pending, minReplicas, room, deduction }: JobPoll): string {
  const running = unfinished - minReplicas;
  if (strategy === "default") return `${wanted} − ${running} unfinished`;
  if (strategy === "custom") return `${wanted} − ${deduction}`;
  if (strategy === "eager") return `room for ${room} − ${running} unfinished − ${pending} pending`;
  return wanted + running - pending > room
    ? `room for ${room} − ${running} unfinished`
    : `${wanted} − ${pending} pending`;
}

function describeJobPoll(poll: JobPoll, created: number): string {
  const { triggers, strategy, wanted, unfinished, minReplicas, room } = poll;
  const active = triggers.filter((each) => each.active);
  if (unfinished < minReplicas) return `${counted(unfinished, "unfinished job")}, below minReplicaCount ${minReplicas}`;
  if (active.length === 0) return listed(triggers.map(describeTrigger), 3, "; ") || "it has no trigger to poll";
  const values = listed(
    active.map(({ name, value, target }) => `${name} ${rounded(value ?? 0, 3)} ÷ ${rounded(target, 3)}`),
  );
  const limit = wanted === room ? ", the most that maxReplicaCount allows" : "";
  return `${values} wants ${wanted}${limit}; ${strategy} strategy: ${strategyArithmetic(poll)} → ${counted(created, "new job")}`;
}

export function describeKedaDecision(decision: KedaDecision): string {
  const { from, to } = decision;
  switch (decision.reason) {
    case "Activated":
      return `woken: ${readings(decision.details)}`;
    case "Deactivated": {
      const { lastActiveAtMs, cooldownMs } = decision.details;
      const since =
        lastActiveAtMs === null
          ? "no poll has been active"
          : `last active at ${formatDuration(lastActiveAtMs)}, and the ${formatDuration(cooldownMs)} cooldown is over`;
      return `${readings(decision.details)}; ${since}`;
    }
    case "BelowMinimum":
      return `below minReplicaCount ${to}`;
    case "PausedReplicas":
      return `paused at ${counted(to ?? 0, "replica")} by paused-replicas`;
    case "FallbackStarted": {
      const { trigger, failureThreshold, behavior, replicas } = decision.details;
      const asks = {
        static: `${replicas}`,
        currentReplicas: "the present count",
        currentReplicasIfHigher: `the present count, or ${replicas} if that is more`,
        currentReplicasIfLower: `the present count, or ${replicas} if that is less`,
      };
      const effect = behavior === "scalingModifiers" ? "is nil in the formula" : `asks for ${asks[behavior]}`;
      return `${trigger} failed more than ${counted(failureThreshold, "time")} in a row, and now ${effect}`;
    }
    case "FallbackEnded":
      return `fallback ends after ${formatDuration(decision.details.lastedMs)}`;
    case "JobsCreated":
      return describeJobPoll(decision.details, (to ?? 0) - (from ?? 0));
    case "JobsDeleted":
      return `the spec changed, and rollout.strategy is not gradual: ${counted(from ?? 0, "job")} deleted`;
    case "Polled":
      return "strategy" in decision.details ? describeJobPoll(decision.details, 0) : describeHold(decision.details);
  }
}
