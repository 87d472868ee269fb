import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "memnyx");

/** Installs a program from npm, once for each version. Returns its path. */
export function installPackage(spec, command) {
  const prefix = join(CACHE, spec.replace(/^@/, "").replaceAll(/[/@]/g, "-"));
  const program = join(prefix, "node_modules/.bin", command);
  if (existsSync(program)) return program;
  const args = ["install", "--prefix", prefix, "--no-audit", "--no-fund", spec];
  const { status, error } = spawnSync("npm", args, { stdio: "inherit" });
  if (status !== 0) throw new Error(`Could not install ${spec}.`, { cause: error });
  return program;
}

/** Installs a program from conda-forge, once for each version. Returns its path. */
export function installProgram(name, version, command = name) {
  const prefix = join(CACHE, `${name}-${version}`);
  const program = join(prefix, "bin", command);
  if (existsSync(program)) return program;
  const args = ["create", "-y", "-q", "-p", prefix, "--override-channels", "-c", "conda-forge", `${name}=${version}`];
  const { status, error } = spawnSync("micromamba", args, { stdio: "inherit" });
  if (status !== 0) throw new Error(`Could not install ${name}. That needs \`micromamba\` on PATH.`, { cause: error });
  return program;
}
