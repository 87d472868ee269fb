import { isDeepStrictEqual } from "node:util";
import type { Config } from "../../config/config.js";
import { configSources, isConfigPath } from "../../config/load.js";
import { MemnyxError } from "../../errors.js";
import { decodeText } from "../../store/files.js";
import type { CheckedClone } from "./clone.js";
import { readAll } from "./memory-files.js";

/** The settings that a pull request is checked by. It brings its own config, and must not pass by changing that. */
export interface CheckPolicy {
  /** The checked-out config, with the base's settings where those count. */
  config: Config;
  /** Code that changes with no session is an error. */
  required: boolean;
  baseConfigUnreadable?: boolean;
  /** The fingerprints of secrets that only the checked-out config allows. */
  selfAllowed?: string[];
  /** The `check` keys that the pull request changes, and for which the base's values apply. */
  overruledKeys?: string[];
  /** The base's memory folder, if the checked-out config names another. */
  formerDir?: string | undefined;
  /** It is the pull request that changed the folder, and not the base. */
  movesDir?: boolean;
}

export async function readPolicy(
  clone: CheckedClone,
  commits: { base: string; mergeBase: string },
  requireFlag: boolean,
): Promise<CheckPolicy> {
  const own = clone.config;
  const base = await configAt(clone, commits.base);
  const baseDecides = requireFlag || base?.check.require === true;
  const required = baseDecides || own.check.require;
  if (!base || isDeepStrictEqual(own, base)) return { config: own, required, baseConfigUnreadable: !base };

  const selfAllowed = own.secrets.allow.filter((fingerprint) => !base.secrets.allow.includes(fingerprint));
  const config = { ...own, secrets: base.secrets };
  // The pull request that adds memnyx to a repository chooses the first settings.
  const baseHasMemory = (await clone.reader.diff(undefined, commits.base, base.dir)).length > 0;
  if (!baseHasMemory) return { config, required, selfAllowed };

  // A branch that is merely behind has changed nothing.
  const fork = (await configAt(clone, commits.mergeBase)) ?? base;
  const isChanged = (pick: (config: Config) => unknown) =>
    [base, fork].every((other) => !isDeepStrictEqual(pick(own), pick(other)));
  const keys = baseDecides ? (Object.keys(own.check) as (keyof Config["check"])[]) : [];
  return {
    config: baseDecides ? { ...config, check: base.check } : config,
    required,
    selfAllowed,
    // Switching `require` on counts at once.
    overruledKeys: keys.filter((key) => isChanged(({ check }) => check[key]) && own.check[key] !== true),
    formerDir: base.dir === own.dir ? undefined : base.dir,
    movesDir: isChanged(({ dir }) => dir),
  };
}

/** Undefined if the config is invalid, which this pull request may be mending, or if a partial clone lacks it. */
async function configAt(clone: CheckedClone, commit: string): Promise<Config | undefined> {
  const listed = await clone.reader.filesIn(commit, ["", ".config"]);
  const files = new Map([...listed].filter(([path, { regular }]) => regular && isConfigPath(path)));
  try {
    const blobs = await readAll(
      clone,
      [...files.values()].map(({ blob }) => blob),
    );
    const read = (path: string) => decodeText(blobs.get(files.get(path)?.blob ?? "") ?? Buffer.alloc(0), path);
    return await (await import("../../config/parse.js")).parseConfig(configSources([...files.keys()], read));
  } catch (error) {
    if (error instanceof MemnyxError) return undefined;
    throw error;
  }
}
