// `npm run test:real`: fetches and builds what the tests need, then runs them cut off from the network.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { runIsolated } from "./isolation.js";
import { installProgram } from "./programs.js";

function packAndInstall(folder) {
  const npm = (...args) => execFileSync("npm", ["--silent", ...args], { stdio: ["ignore", "ignore", "inherit"] });
  npm("run", "build");
  npm("pack", "--ignore-scripts", "--pack-destination", folder);
  const [tarball] = readdirSync(folder);
  npm("install", "--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund", join(folder, tarball));
  return join(folder, "node_modules/memnyx");
}

const scratch = mkdtempSync(join(tmpdir(), "memnyx-package-"));
try {
  const vitest = [process.execPath, "node_modules/vitest/vitest.mjs", "run", "--config", "test/real/vitest.config.ts"];
  process.exitCode = runIsolated([...vitest, ...process.argv.slice(2)], {
    GITEA: installProgram("gitea", "1.25.5"),
    INSTALLED_PACKAGE: resolve(process.env.INSTALLED_PACKAGE || packAndInstall(scratch)),
  });
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
