import { watchForFindings } from "../../src/analysis/findings/diagnosis.js";
import { simulate } from "../../src/simulation/simulate.js";
import { scenarioFrom } from "./scenario.js";

export async function findingsOf(input) {
  const scenario = await scenarioFrom(input);
  const watch = watchForFindings(scenario);
  return watch.finish(simulate(scenario, watch.plan));
}

export async function kindsOf(input) {
  return (await findingsOf(input)).map(({ kind }) => kind);
}
