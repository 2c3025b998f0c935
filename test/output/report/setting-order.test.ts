import { expect, it } from "vitest";
import { settingRanks } from "../../../src/output/report/setting-order.js";

it.each([
  [["0", "30s", "2m", "10m", "1h30m"]],
  [["250m", "1", "1500m", "2"]],
  [["512Mi", "1Gi", "10Gi"]],
  [["-1", "0.25", "0.3", "12"]],
  [["m5.2xlarge", "m5.12xlarge", "m6i.large"]],
])("orders %j", (values) => {
  expect([...settingRanks(values.toReversed()).keys()]).toEqual(values);
});
