// Upstream: karpenter/pkg/controllers/disruption/controller.go

import { Phase } from "../../../../engine/clock.js";
import { DISRUPTION_PERIOD_MS } from "../../model/spec.js";
import type { KarpenterContext } from "../context.js";
import { Budgets } from "./budgets.js";
import type { Candidates, Survey } from "./candidates.js";
import { Methods } from "./methods.js";
import { type Actuators, CommandQueue } from "./queue.js";
import type { Command } from "./simulation.js";
import { validate, VALIDATION_MS } from "./validation.js";
import { Verdicts } from "./verdicts.js";

const BUSY_MS = 1000;

/** Tries the methods in turn, until one starts a command. */
export class DisruptionLoop {
  readonly verdicts: Verdicts;
  private readonly budgets: Budgets;
  private readonly methods: Methods;
  private readonly queue: CommandQueue;

  constructor(
    private readonly context: KarpenterContext,
    private readonly candidates: Candidates,
    actuators: Actuators,
  ) {
    this.budgets = new Budgets(context);
    this.verdicts = new Verdicts(context, candidates, this.budgets);
    this.methods = new Methods(context, candidates, this.budgets, this.verdicts);
    this.queue = new CommandQueue(context, actuators, this.budgets);
    this.passAfter(0);
  }

  private passAfter(delayMs: number): void {
    const { world, state } = this.context;
    world.clock.after(delayMs, Phase.Provisioning, () =>
      state.synced ? this.tryFrom(0, this.candidates.survey()) : this.passAfter(BUSY_MS),
    );
  }

  private tryFrom(first: number, survey: Survey): void {
    const { all } = this.methods;
    for (let index = first; index < all.length; index++) {
      const commands = all[index]!(survey);
      const [command] = commands;
      if (!command) continue;
      this.verdicts.publish(
        survey,
        commands.flatMap(({ nodes }) => nodes),
      );
      if (command.reason === "Drifted") this.start(commands);
      else this.context.world.clock.after(VALIDATION_MS, Phase.Provisioning, () => this.resume(index, command));
      return;
    }
    this.verdicts.publish(survey);
    this.passAfter(DISRUPTION_PERIOD_MS);
  }

  private resume(index: number, command: Command): void {
    const survey = this.candidates.survey();
    const outcome = validate(this.budgets, command, survey);
    if (typeof outcome !== "string") return this.start([outcome]);
    const details = { nodes: command.nodes.map(({ name }) => name), cause: outcome };
    this.context.record({
      subject: command.nodes[0]!.pool.subject,
      action: "none",
      reason: "ConsolidationRejected",
      details,
    });
    this.tryFrom(index + 1, survey);
  }

  private start(commands: readonly Command[]): void {
    const started = commands.filter((command) => this.queue.start(command));
    this.passAfter(started.length > 0 ? BUSY_MS : DISRUPTION_PERIOD_MS);
  }
}
