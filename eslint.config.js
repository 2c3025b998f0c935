import js from "@eslint/js";
import globals from "globals";
import tseslint from "typescript-eslint";

/** Top to bottom. A folder imports only from those after it. */
const LAYERS = [
  "cli",
  "library",
  "output",
  "experiments",
  "analysis",
  "simulation",
  "autoscalers",
  "world",
  "state",
  "input",
  "model",
  "engine",
];
const AUTOSCALERS = ["hpa", "cluster", "runners"];
const SIMULATED = ["simulation", "autoscalers", "world", "state", "model", "engine"];

function forbiddenImports(layer) {
  const above = LAYERS.slice(0, LAYERS.indexOf(layer));
  const patterns = above.map((folder) => ({
    regex: `^(\\.\\./)+${folder}/`,
    message: `${layer}/ is below ${folder}/ and cannot import it.`,
  }));
  if (SIMULATED.includes(layer)) {
    patterns.push({ regex: "^node:|^(\\.\\./)+input/", message: "A simulation sees only its Scenario." });
  }
  return patterns;
}

function restrictImports(folder, patterns) {
  return { files: [`src/${folder}/**`], rules: { "no-restricted-imports": ["error", { patterns }] } };
}

function keepApart(autoscaler) {
  const others = AUTOSCALERS.filter((name) => name !== autoscaler).join("|");
  return restrictImports(`autoscalers/${autoscaler}`, [
    ...forbiddenImports("autoscalers"),
    { regex: `^(\\.\\./)+(autoscalers/)?(${others})/`, message: "Autoscalers meet only in the world." },
  ]);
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
  LAYERS.slice(1).map((layer) => restrictImports(layer, forbiddenImports(layer))),
  AUTOSCALERS.map(keepApart),
  {
    // Dense ids index these typed arrays, and a check on each read would cost more than the read.
    files: ["src/state/placement/**", "src/world/scheduler/score-sheet.ts", "test/**"],
    rules: { "@typescript-eslint/no-non-null-assertion": "off" },
  },
);
