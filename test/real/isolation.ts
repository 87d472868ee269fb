import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { networkInterfaces, tmpdir } from "node:os";
import { dirname, join } from "node:path";

const SYSTEM_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

/**
 * Runs a command where a real server or agent can reach nothing of the user's: loopback is the only network, HOME is
 * new, and the environment has only `variables`. It has process ids of its own, so whatever it starts ends with it.
 * Returns its exit code.
 */
export function runIsolated(command, variables) {
  const home = mkdtempSync(join(tmpdir(), "memnyx-home-"));
  const env = { HOME: home, PATH: `${dirname(process.execPath)}:${SYSTEM_PATH}`, LANG: "C.UTF-8", ...variables };
  const withoutRoot = process.getuid() === 0 ? [] : ["--map-current-user", "--keep-caps"];
  const namespaces = [...withoutRoot, "--net", "--pid", "--mount-proc", "--kill-child"];
  // The shell stays, as the first process, to collect those whose parent has ended.
  const shell = ["sh", "-c", 'ip link set lo up && "$@"; exit $?', "sh"];
  try {
    const { status, error } = spawnSync("unshare", [...namespaces, ...shell, ...command], { env, stdio: "inherit" });
    if (error) throw new Error("These tests need Linux, with `unshare` and `ip`.", { cause: error });
    return status ?? 1;
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

/** Call this before starting a real program. */
export function requireIsolation() {
  if (Object.keys(networkInterfaces()).join() === "lo") return;
  throw new Error("This would run with a network. Start it with `npm run test:real`.");
}
