import { readdirSync } from "node:fs";
import js from "@eslint/js";
import globals from "globals";
import tseslint from "typescript-eslint";

/** Top to bottom. A folder imports only from the rows after its own. */
const LAYERS = [
  ["cli"],
  ["library"],
  ["output"],
  ["experiments"],
  ["analysis"],
  ["scenario", "simulation"],
  ["controllers"],
  ["world"],
  ["state", "input", "wording"],
  ["model"],
  ["engine"],
];
const SIMULATED = ["simulation", "world", "state", "model", "engine"];
const CONTROLLERS = readdirSync("src/controllers").filter((name) => !name.endsWith(".ts"));
/** What each part of a controller may not import, of its own folder and of the core. */
const PARTS = {
  model: "input|run|explain|world|state|wording",
  input: "run|explain|world|state|wording",
  run: "input|explain|wording",
  explain: "input",
};

const NO_FILES = { regex: "^node:|^(\\.\\./)+input/", message: "A simulation sees only its Scenario." };
const THROUGH_TABLES = {
  regex: "/controllers/[^/]+/(input|run|explain)/",
  message: "Reach a controller through controllers/{inputs,runs,explainers}.ts.",
};

function forbiddenImports(layer) {
  const row = LAYERS.findIndex((folders) => folders.includes(layer));
  const others = LAYERS.slice(0, row + 1)
    .flat()
    .filter((folder) => folder !== layer);
  return [
    { regex: `^(\\.\\./)+(${others.join("|")})/`, message: `${layer}/ imports only from the layers below it.` },
    ...(SIMULATED.includes(layer) ? [NO_FILES] : []),
    ...(layer === "library" ? [] : [THROUGH_TABLES]),
  ];
}

function restrictImports(folder, patterns) {
  return { files: [`src/${folder}/**`], rules: { "no-restricted-imports": ["error", { patterns }] } };
}

function keepApart(controller) {
  const others = CONTROLLERS.filter((name) => name !== controller).join("|");
  return Object.entries(PARTS).map(([part, forbidden]) =>
    restrictImports(`controllers/${controller}/${part}`, [
      ...forbiddenImports("controllers"),
      ...(part === "run" || part === "model" ? [NO_FILES] : []),
      { regex: `^(\\.\\./)+(${forbidden})/`, message: `A controller's ${part}/ does not import this.` },
      { regex: `^(\\.\\./)+(${others})/(?!model/)`, message: "Of another controller, import only its model/." },
      { regex: "^(\\.\\./){2,}(inputs|runs|explainers)\\.js$", message: "The tables stand above the controllers." },
    ]),
  );
}

export default tseslint.config(
  { ignores: ["dist"] },
  js.configs.recommended,
  tseslint.configs.strict,
  { languageOptions: { globals: globals.node } },
  {
    files: ["src/**"],
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "no-console": "error",
      eqeqeq: "error",
    },
  },
  {
    files: ["src/**"],
    ignores: ["src/cli/**"],
    rules: {
      "no-restricted-properties": [
        "error",
        ...["argv", "stdout", "stderr", "exit", "exitCode"].map((property) => ({
          object: "process",
          property,
          message: "Only cli/ talks to the terminal.",
        })),
        { object: "Math", property: "random", message: "Use a seeded stream." },
        { object: "Date", property: "now", message: "Results never depend on the wall clock." },
        { property: "localeCompare", message: "Results never depend on the locale." },
        { property: "toLocaleString", message: "Results never depend on the locale." },
      ],
    },
  },
  LAYERS.slice(1)
    .flat()
    .map((layer) => restrictImports(layer, forbiddenImports(layer))),
  CONTROLLERS.flatMap(keepApart),
  {
    // Dense ids index these typed arrays, and a check on each read would cost more than the read.
    files: [
      "src/state/placement/**",
      "src/world/scheduler/{score-sheet,scores,spread-score,resource-scores,room-index,sibling-counts}.ts",
      "src/world/demand/{series-cursor,flow-course,wait-histogram}.ts",
      "src/controllers/hpa/run/{forecast,index}.ts",
      "src/controllers/karpenter/run/**",
      "test/**",
    ],
    rules: { "@typescript-eslint/no-non-null-assertion": "off" },
  },
);
