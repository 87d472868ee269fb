import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { bundleDeclarations } from "./declarations.js";
import { readCommands } from "./release/commands.js";
import { readConfigKeys } from "./release/config-keys.js";
import { readHookCommands } from "./release/hook-commands.js";
import { takeStep } from "./release/json-shapes.js";
import { readExports, typesEntryOf } from "./release/library.js";
import { readMcpTools } from "./release/mcp-tools.js";
import { createSite, writeFiles } from "./release/place.js";
import { captureStored, restoreStored } from "./release/stored.js";
import { playStory } from "./release/story.js";
import { tourOf } from "./release/tour.js";

// Records what a released commit stores and offers, for test/releases to hold every later build to.

const FIXTURES = "test/fixtures/releases";

function buildPackage(commit: string, folder: string): void {
  mkdirSync(folder);
  const sources = execFileSync("git", ["archive", commit], { maxBuffer: 2 ** 30 });
  execFileSync("tar", ["-x"], { cwd: folder, input: sources });
  execFileSync("npm", ["ci", "--ignore-scripts", "--no-audit", "--no-fund"], { cwd: folder, stdio: "inherit" });
  execFileSync("npm", ["run", "--silent", "build"], { cwd: folder, stdio: "inherit" });
}

/** The fixture's files, by name. */
async function recordRelease(packageFolder: string, scratch: string): Promise<Record<string, string>> {
  const newSite = (name: string) => createSite(join(scratch, name), join(packageFolder, "dist/cli.cjs"));
  const story = newSite("story");
  const stored = playStory(story);
  const storedFiles = captureStored(story);

  // The tour runs on a restored copy, as it will in the tests.
  const restored = newSite("restored");
  writeFiles(join(scratch, "captured"), storedFiles);
  restoreStored(join(scratch, "captured"), restored);
  const tour = tourOf(stored).map((step) => ({ ...step, ...takeStep(restored, step) }));

  const empty = newSite("empty");
  const records = {
    memory: stored,
    commands: readCommands(empty),
    "json-output": tour,
    "mcp-tools": await readMcpTools(empty),
    exports: readExports(empty, packageFolder),
    "config-keys": readConfigKeys(readFileSync(join(packageFolder, ".memnyxrc.example"), "utf8")),
    "hook-commands": readHookCommands(empty),
  };
  return Object.fromEntries([
    ...Object.entries(storedFiles).map(([name, text]) => [`stored/${name}`, text]),
    ...Object.entries(records).map(([name, record]) => [`${name}.json`, `${JSON.stringify(record, null, 2)}\n`]),
    ["index.d.ts", bundleDeclarations(typesEntryOf(packageFolder), packageFolder)],
  ]);
}

async function addRelease(revision: string): Promise<void> {
  const verify = ["rev-parse", "--verify", "--short=7", "--end-of-options", `${revision}^{commit}`];
  const commit = execFileSync("git", verify, { encoding: "utf8" }).trim();
  const fixture = join(FIXTURES, commit);
  if (existsSync(fixture)) throw new Error(`${fixture} exists. Delete it first to record that release anew.`);
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "memnyx-release-")));
  try {
    buildPackage(commit, join(scratch, "package"));
    const files = await recordRelease(join(scratch, "package"), scratch);
    for (const [name, text] of Object.entries(files)) {
      if (text.includes(scratch)) throw new Error(`${name} holds a path of this machine.`);
      if (text.includes("\uFFFD")) throw new Error(`${name} holds bytes that are not UTF-8, which it cannot keep.`);
    }
    writeFiles(fixture, files);
    console.log(`Wrote ${fixture}.`);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

const [revision, ...extra] = process.argv.slice(2);
if (revision && extra.length === 0) await addRelease(revision);
else {
  console.error("Usage: npm run release:fixture -- COMMIT");
  process.exitCode = 2;
}
