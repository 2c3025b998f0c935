import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // Nothing is timed: this only ends a hang, even on a busy machine.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    isolate: false,
  },
});
