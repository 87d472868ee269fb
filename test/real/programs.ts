import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "memnyx");

/** Installs a program from conda-forge, once for each version. Returns its path. */
export function installProgram(name, version) {
  const prefix = join(CACHE, `${name}-${version}`);
  const program = join(prefix, "bin", name);
  if (existsSync(program)) return program;
  const args = ["create", "-y", "-q", "-p", prefix, "--override-channels", "-c", "conda-forge", `${name}=${version}`];
  const { status, error } = spawnSync("micromamba", args, { stdio: "inherit" });
  if (status !== 0) throw new Error(`Could not install ${name}. That needs \`micromamba\` on PATH.`, { cause: error });
  return program;
}
