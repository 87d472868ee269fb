import { isDeepStrictEqual } from "node:util";
import type { Config } from "../../config/config.js";
import { configSources, isConfigPath } from "../../config/load.js";
import { MemnyxError } from "../../errors.js";
import type { Finding } from "../../model/finding.js";
import { decodeText } from "../../store/files.js";
import { type Judgement, report } from "./findings.js";
import type { CheckContext } from "./head-and-base.js";
import { readAll } from "./memory-files.js";
import type { PullRequestChanges } from "./pull-request.js";

/** What a pull request is held to. It brings its own config, and must not pass unnoticed by that alone. */
export interface CheckPolicy extends Judgement {
  /** The checkout's, with the base's settings where those count. */
  config: Config;
  /** Code that changes with no session is an error. */
  required: boolean;
  /** The fingerprints that only the checkout allows. */
  selfAllowed: string[];
  /** The base's memory folder, if the checkout names another. */
  formerDir: string | undefined;
}

export async function readPolicy(
  setting: CheckContext,
  pull: PullRequestChanges,
  byFlag: boolean,
): Promise<CheckPolicy> {
  const own = setting.config;
  const { name, commit } = pull.base;
  const base = await configAt(setting, commit);
  const isBinding = byFlag || base?.check.require === true;
  const required = isBinding || own.check.require;
  const unchanged = { config: own, required, selfAllowed: [], formerDir: undefined, findings: [], gaps: [] };
  if (!base) {
    const reason = `The config of ${name} cannot be read here, so the one that is checked out applies.`;
    const hint = "Review any change to it by eye.";
    return { ...unchanged, gaps: [{ rules: ["config-changed"], reason, hint, decisive: false }] };
  }
  if (isDeepStrictEqual(own, base)) return unchanged;

  const selfAllowed = own.secrets.allow.filter((fingerprint) => !base.secrets.allow.includes(fingerprint));
  const config = { ...own, secrets: base.secrets };
  // The pull request that brings memnyx in makes the first rules.
  const baseHasMemory = (await setting.reader.diff(undefined, commit, base.dir)).length > 0;
  if (!baseHasMemory) return { ...unchanged, config, selfAllowed };

  // A branch that is merely behind has changed nothing.
  const fork = (await configAt(setting, pull.mergeBase)) ?? base;
  const isChanged = (pick: (config: Config) => unknown) =>
    [base, fork].every((other) => !isDeepStrictEqual(pick(own), pick(other)));
  const findings: Finding[] = [];
  if (isBinding) {
    config.check = base.check;
    // Switching `require` on counts at once.
    const keys = (Object.keys(own.check) as (keyof Config["check"])[]).filter(
      (key) => isChanged(({ check }) => check[key]) && own.check[key] !== true,
    );
    if (keys.length > 0) findings.push(notInForce(keys, name));
  }
  if (isChanged(({ dir }) => dir)) findings.push(movedFolder(base.dir, own.dir));
  return { ...unchanged, config, selfAllowed, formerDir: base.dir === own.dir ? undefined : base.dir, findings };
}

/** Undefined for one that is invalid, which this pull request may be mending, or that a partial clone lacks. */
async function configAt(setting: CheckContext, commit: string): Promise<Config | undefined> {
  const listed = await setting.reader.filesIn(commit, ["", ".config"]);
  const files = new Map([...listed].filter(([path, { regular }]) => regular && isConfigPath(path)));
  try {
    const blobs = await readAll(
      setting,
      [...files.values()].map(({ blob }) => blob),
    );
    const read = (path: string) => decodeText(blobs.get(files.get(path)?.blob ?? "") ?? Buffer.alloc(0), path);
    return await (await import("../../config/parse.js")).parseConfig(configSources([...files.keys()], read));
  } catch (error) {
    if (error instanceof MemnyxError) return undefined;
    throw error;
  }
}

function notInForce(keys: readonly string[], base: string): Finding {
  return report("config-changed", {
    message: `This changes ${keys.map((key) => `\`check.${key}\``).join(", ")}, and is checked by the settings of ${base}.`,
    hint: "Where a session is required, a pull request cannot exempt itself. The change applies once it has landed.",
  });
}

function movedFolder(from: string, to: string): Finding {
  return report("config-changed", {
    message: `This moves the memory folder from ${from} to ${to}. The old one was checked only for secrets.`,
    hint: "Make sure that the move is meant, and that the sessions move along.",
  });
}
