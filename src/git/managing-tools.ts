import { existsSync } from "node:fs";
import { join } from "node:path";

/** A tool that owns HEAD and makes the commits. One made behind its back would be lost, or strand the user's change. */
export type ManagingTool = "jj" | "GitButler";

/** GitButler keeps one of these checked out. `integration` is the older name of `workspace`. */
const GITBUTLER_BRANCH = /^refs\/heads\/gitbutler\/(?:workspace|integration|edit)$/;

export function managingTool(root: string, ref: string | undefined): ManagingTool | undefined {
  if (GITBUTLER_BRANCH.test(ref ?? "")) return "GitButler";
  return existsSync(join(root, ".jj/working_copy")) ? "jj" : undefined;
}
