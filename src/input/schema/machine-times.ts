import { defaulted } from "./structures.js";
import { once, duration } from "./values.js";

/** What every pool of machines says of their start and end. */
export const machineTimeFields = once(() => ({
  provisionTime: defaulted(duration(), "1m", "From the request to the Node registering."),
  startupTime: defaulted(duration(), "30s", "From registering to ready."),
  deletionTime: defaulted(duration(), "0s", "From the delete call to the Node vanishing."),
}));
