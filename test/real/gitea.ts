import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, vi } from "vitest";
import { requireIsolation } from "./isolation.js";

/** The network is the run's own, so the port is free. */
export const FORGE_URL = "http://127.0.0.1:3000";
export const OWNER = "dev";
/** Gitea does much of its work in queues, some time after it has answered. */
export const PATIENCE = { timeout: 60_000, interval: 300 };

const NOBODY = 65534;

/** Starts a Gitea with one user, whose token it returns along with a function that stops it. */
export async function startGitea() {
  requireIsolation();
  const folder = mkdtempSync(join(tmpdir(), "memnyx-gitea-"));
  // Gitea refuses to run as root, and another user may not be able to read root's cache.
  const user = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  const [program, config] = [join(folder, "gitea"), join(folder, "app.ini")];
  copyFileSync(process.env.GITEA, program);
  writeFileSync(config, settings(folder));
  if (user.uid) for (const path of [folder, config]) chownSync(path, user.uid, user.gid);

  const options = { ...user, cwd: folder, env: { HOME: folder, PATH: process.env.PATH } };
  const gitea = (...args) => execFileSync(program, ["-c", config, ...args], { ...options, encoding: "utf8" });
  gitea("migrate");
  const account = ["--username", OWNER, "--email", "dev@example.test", "--must-change-password=false"];
  gitea("admin", "user", "create", ...account, "--random-password");
  const token = gitea("admin", "user", "generate-access-token", "-u", OWNER, "--scopes", "all", "--raw").trim();

  const server = spawn(program, ["-c", config, "web"], { ...options, stdio: ["ignore", "ignore", "inherit"] });
  const ended = once(server, "exit");
  const stop = async () => {
    server.kill("SIGKILL");
    await ended;
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  };
  try {
    await waitUntilHealthy();
  } catch (error) {
    await stop();
    throw error;
  }
  return { token, stop };
}

function waitUntilHealthy() {
  return vi.waitFor(async () => expect((await fetch(`${FORGE_URL}/api/healthz`)).status).toBe(200), PATIENCE);
}

function settings(folder) {
  return `WORK_PATH = ${folder}
[server]
HTTP_ADDR = 127.0.0.1
ROOT_URL = ${FORGE_URL}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[log]
LEVEL = error
`;
}

/** Calls Gitea's API. A request with a body is a POST. */
export async function request(token, path, body = undefined) {
  const response = await fetch(`${FORGE_URL}/api/v1${path}`, {
    method: body ? "POST" : "GET",
    headers: { authorization: `token ${token}`, "content-type": "application/json", connection: "close" },
    body: body && JSON.stringify(body),
  });
  const text = await response.text();
  if (!response.ok) throw new Error(`${path}: ${response.status} ${text}`);
  return text ? JSON.parse(text) : undefined;
}
