import { resolve } from "node:path";
import { defineConfig } from "vitest/config";
import usual from "../../vitest.config.js";

// These files do not end in .test.ts, so `npm test` never finds them. `npm run test:real` isolates and runs them.
export default defineConfig({
  root: resolve(import.meta.dirname, "../.."),
  resolve: usual.resolve,
  test: {
    include: ["test/real/*.real.ts"],
    fileParallelism: false,
    reporters: "verbose",
    testTimeout: 600_000,
    hookTimeout: 180_000,
  },
});
