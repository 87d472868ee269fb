import { appendFileSync, existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";

// The build turns this file into dist/cli.cjs and dist/hook.cjs. It loads the bundle's files itself and keeps V8's
// compiled code beside them, because compiling them would otherwise be most of a short command's time.

/** The module to run. dist/base.cjs finds it by this name. */
declare const MEMNYX_ENTRY: string;
/** V8 checks only the length of the source, so compiled code is kept under the build that it is of. */
declare const MEMNYX_BUILD: string;

type Exports = object;
type Wrapper = (
  exports: Exports,
  load: (name: string) => Exports,
  module: { exports: Exports },
  folder: string,
) => void;

// V8 saves the functions that have run, and those differ from one command to the next.
const command = process.argv
  .slice(2)
  .find(
    (word, index, words) => /^[a-z][a-z-]{2,12}$/.test(word) && !["-C", "--workspace"].includes(words[index - 1] ?? ""),
  );
const cacheRoot = join(__dirname, ".compiled");
const cacheFolder = join(cacheRoot, `${MEMNYX_BUILD}-${process.version}-${command ?? "help"}`);
const modules = new Map<string, { exports: Exports }>();
const unsaved = new Map<string, Script>();

/** A command's first run is seldom a usual one, so the next few add what they have compiled. Each adds a byte to this file. */
const tally = join(cacheFolder, "runs");
const RUNS_SAVED = 3;
const isStillLearning = (readCompiled("runs")?.length ?? 0) < RUNS_SAVED;

function load(name: string): Exports {
  if (!name.startsWith("./")) return require(name);
  const loaded = modules.get(name);
  if (loaded) return loaded.exports;
  const module = { exports: {} };
  modules.set(name, module);
  compile(name)(module.exports, load, module, __dirname);
  return module.exports;
}

function compile(name: string): Wrapper {
  const filename = `${__dirname}/${name.slice(2)}`;
  const cachedData = readCompiled(name);
  const source = `(function (exports, require, module, __dirname) {${readFileSync(filename, "latin1")}\n})`;
  const script = new Script(source, { filename, cachedData });
  if (isStillLearning || !cachedData || script.cachedDataRejected) unsaved.set(name, script);
  return script.runInThisContext();
}

function readCompiled(name: string): Buffer | undefined {
  try {
    return readFileSync(`${cacheFolder}/${name}`);
  } catch {
    return undefined;
  }
}

function saveCompiled(exitCode: number): void {
  // Exit code 2 is a mistyped command, and `uninstall` removes the very folder that it runs from.
  if (unsaved.size === 0 || exitCode === 2 || !existsSync(__dirname)) return;
  // These promise to leave the repository as it is, and a clone's copy of memnyx is in it.
  const changesNothing = command === "check" || process.argv.includes("--dry-run");
  if (changesNothing && __dirname.endsWith(join("memnyx", "runtime", "dist"))) return;
  try {
    mkdirSync(cacheFolder, { recursive: true });
    writeFileSync(join(cacheRoot, ".gitignore"), "*\n");
    for (const [name, script] of unsaved) {
      const temporary = join(cacheFolder, `${name}.${process.pid}`);
      writeFileSync(temporary, script.createCachedData());
      renameSync(temporary, join(cacheFolder, name));
    }
    appendFileSync(tally, ".");
  } catch {
    // A copy of memnyx that cannot be written to only starts more slowly.
  }
}

process.once("exit", saveCompiled);
(load("./base.cjs") as (name: string) => void)(MEMNYX_ENTRY);
