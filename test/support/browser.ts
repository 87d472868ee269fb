import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import { join } from "node:path";

/** Loads one of the packages that test/tools installs. */
export const requireTool = createRequire(join(import.meta.dirname, "../tools/package.json"));

/** Debian's Chromium. No host name resolves in it, so even a faulty page can send nothing. */
export function launchChromium() {
  const executablePath = spawnSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).stdout.trim();
  const args = ["--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server", "--disable-gpu"];
  return requireTool("playwright-core").chromium.launch({ executablePath, args });
}
