import { Phase, type Clock } from "../engine/clock.js";
import type { EventKind, ScenarioEvent } from "../model/events.js";

function isOfKind<Kind extends EventKind>(
  event: ScenarioEvent,
  kind: Kind,
): event is ScenarioEvent & ScenarioEvent<Kind> {
  return event.kind === kind;
}

/** Hands the scenario's events, each at its time, to those who act on its kind. */
export class EventFeed {
  private readonly handlers: ((event: ScenarioEvent) => void)[] = [];

  constructor(
    private readonly clock: Clock,
    private readonly events: readonly ScenarioEvent[],
  ) {
    this.awaitEvent(0);
  }

  on<Kind extends EventKind>(kind: Kind, handle: (event: ScenarioEvent<Kind>) => void): void {
    this.handlers.push((event) => {
      if (isOfKind(event, kind)) handle(event);
    });
  }

  private awaitEvent(index: number): void {
    const event = this.events[index];
    if (!event) return;
    this.clock.at(event.atMs, Phase.Scenario, () => {
      for (const handle of this.handlers) handle(event);
      this.awaitEvent(index + 1);
    });
  }
}
