import type { Env } from "../../env.js";
import { MemnyxError, systemCode } from "../../errors.js";
import { openRepository } from "../repository.js";
import type { HistoryReader } from "./reader.js";
import { readerWithGit } from "./with-git.js";

/** git where there is one: it is faster, and reads every kind of repository. */
export async function openReader(env: Env): Promise<HistoryReader> {
  try {
    return readerWithGit(openRepository(env), env);
  } catch (error) {
    if (!isGitMissing(error)) throw error;
    return (await import("./without-git.js")).readerWithoutGit(env.cwd);
  }
}

function isGitMissing(error: unknown): boolean {
  return error instanceof MemnyxError && error.code === "git" && systemCode(error.cause) === "ENOENT";
}
