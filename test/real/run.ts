// `npm run test:real`: fetches and builds what the tests need, then runs them cut off from the network.
// `-- agents`, `-- forge` or `-- gh` runs one part, and further arguments are vitest's: `-- agents -t Codex`.
// With RECORD_PAYLOADS=1, the agents' part writes what their hooks were sent to test/fixtures/agents.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { AGENTS } from "./agent-programs.js";
import { runIsolated } from "./isolation.js";
import { installPackage, installProgram } from "./programs.js";

function packAndInstall(folder) {
  const npm = (...args) => execFileSync("npm", ["--silent", ...args], { stdio: ["ignore", "ignore", "inherit"] });
  npm("run", "build");
  npm("pack", "--ignore-scripts", "--pack-destination", folder);
  const [tarball] = readdirSync(folder);
  npm("install", "--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund", join(folder, tarball));
  return join(folder, "node_modules/memnyx");
}

/** For each part, the variables that name its programs. */
const PARTS = {
  forge: () => ({ GITEA: installProgram("gitea", "1.25.5") }),
  gh: () => ({ GH: installProgram("gh", "2.102.0") }),
  agents: () => ({
    ...Object.fromEntries(Object.entries(AGENTS).map(([id, { spec }]) => [`AGENT_${id}`, installPackage(spec, id)])),
    // Claude Code's sandbox needs these two.
    BWRAP: installProgram("bubblewrap", "0.11.1", "bwrap"),
    SOCAT: installProgram("socat", "1.8.1.3"),
    RECORD_PAYLOADS: process.env.RECORD_PAYLOADS ?? "",
  }),
};
const named = Object.keys(PARTS).filter((part) => process.argv.includes(part));
const parts = named.length > 0 ? named : Object.keys(PARTS);
const rest = process.argv.slice(2).filter((word) => !named.includes(word));

const scratch = mkdtempSync(join(tmpdir(), "memnyx-package-"));
try {
  const vitest = [process.execPath, "node_modules/vitest/vitest.mjs", "run", "--config", "test/real/vitest.config.ts"];
  process.exitCode = runIsolated([...vitest, ...parts.map((part) => `${part}.real.ts`), ...rest], {
    ...Object.fromEntries(parts.flatMap((part) => Object.entries(PARTS[part]()))),
    INSTALLED_PACKAGE: resolve(process.env.INSTALLED_PACKAGE || packAndInstall(scratch)),
  });
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
