import type { SpawnSyncOptionsWithBufferEncoding, SpawnSyncReturns } from "node:child_process";
import { closeSync, openSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { randomHex } from "../env.js";
import { systemCode } from "../errors.js";
import { deleteFile } from "./retry.js";
import { ifPossible } from "./writes.js";

// Codex's sandbox forbids the call with which `spawnSync` ends a piped input, so a program that reads to the end would
// wait for ever. Input therefore comes from a file.

type Options = Omit<SpawnSyncOptionsWithBufferEncoding, "input" | "stdio">;

/** `spawnSync`, in a way that also works in a sandbox. A program that leaves some of its input unread is no error. */
export function runWithInput(
  program: string,
  args: readonly string[],
  input: string | Buffer,
  options: Options,
): SpawnSyncReturns<Buffer> {
  // Loaded on first use: a hook that starts no program begins some milliseconds sooner.
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const source = input.length === 0 ? "ignore" : namelessFileWith(input);
  if (source !== undefined) {
    try {
      return spawnSync(program, args, { ...options, stdio: [source, "pipe", "pipe"] });
    } finally {
      if (source !== "ignore") closeSync(source);
    }
  }
  // Where no file can be written, `head` ends the input by counting it.
  const counted = ["-c", `head -c ${Buffer.byteLength(input)} | "$@"`, "sh", program, ...args];
  const [starter, ...rest] = process.platform === "win32" ? [program, ...args] : ["/bin/sh", ...counted];
  const result = spawnSync(starter ?? program, rest, { ...options, input });
  const isOnlyThePipe = result.status !== null && ["EPIPE", "EPERM"].includes(systemCode(result.error) ?? "");
  return isOnlyThePipe ? { ...result, error: undefined } : result;
}

/** A descriptor to read the content from. Its file is deleted already, so nothing is left behind. */
function namelessFileWith(content: string | Buffer): number | undefined {
  const path = join(process.getBuiltinModule("node:os").tmpdir(), `memnyx-input-${process.pid}-${randomHex(12)}`);
  try {
    return ifPossible(() => {
      writeFileSync(path, content, { flag: "wx", mode: 0o600 });
      return openSync(path, "r");
    });
  } finally {
    ifPossible(() => deleteFile(path));
  }
}
