import { existsSync } from "node:fs";
import { expect } from "vitest";
import { afterCheckout } from "../../src/delivery/git-hooks/after-checkout.js";
import { afterMerge } from "../../src/delivery/git-hooks/after-merge.js";
import { beforePush } from "../../src/delivery/git-hooks/before-push.js";
import { openRepository } from "../../src/git/repository.js";
import { finalize, merge } from "../../src/index.js";
import { scopeIn } from "../../src/project/open/repository.js";
import type { Folder } from "../support/sandbox.js";
import { DIR, record, setUp, Team } from "../support/team.js";
import { expectMemoryWithItsWork } from "./invariants.js";

export interface Clone {
  /** Is on the default branch between steps. */
  root: Folder;
  worktrees: Folder[];
}

/** What was acknowledged: the model that real git is held against. */
export interface Promised {
  id: string;
  /** The one word of its text that no other entry has. */
  text: string;
  session: string;
  clone: Clone;
  /** Taken off the default branch by a person, or forgotten before anyone else had it. */
  removed: boolean;
  /** Forgotten while commits held it: those may land or not. */
  mayRemain?: boolean;
}

export const DEVELOP = "develop";
export const RELEASE = "release/1";

export const lines = (text) => text.split("\n").filter(Boolean);
export const branchOf = (folder) => folder.git("branch", "--show-current");
export const workBranches = (folder) =>
  lines(folder.git("branch", "--format=%(refname:short)")).filter(
    (name) => /^[\w/-]+$/.test(name) && !["main", DEVELOP, RELEASE].includes(name),
  );

/**
 * Two clones, a remote with a develop and a release branch, and a forge. With `shims` git runs the installed hooks.
 * Without them, the hooks' code is called in this process, at the moments when git would run it, which is quicker.
 */
export class World {
  team: Team;
  clones: Clone[];
  promised: Promised[] = [];
  /** For each finalized session, the code files that its branch had added by then. */
  work = new Map<string, string[]>();
  /** The sessions whose branch was deleted and whose branch's name was used again. */
  orphans = new Set<string>();
  log: string[] = [];
  #shims: boolean;
  #count = 0;

  constructor({ shims }) {
    this.#shims = shims;
    this.team = new Team({ hooks: shims });
    const { remote, work, sandbox } = this.team;
    for (const branch of [DEVELOP, RELEASE]) {
      remote.git("branch", branch, remote.git("commit-tree", "-p", "main", "-m", `Begin ${branch}`, "main^{tree}"));
    }
    work.git("fetch", "-q");
    const mate = sandbox.clone(remote, "mate");
    if (shims) setUp(mate, "--clone");
    this.clones = [work, mate].map((root) => ({ root, worktrees: [] }));
  }

  name(prefix) {
    return `${prefix}${++this.#count}x`;
  }

  async #hook(hook, folder, ...args) {
    return this.#shims ? {} : hook(await scopeIn(openRepository(folder.env), folder.env), ...args);
  }

  async addWorktree(clone: Clone, name, flags, start) {
    clone.root.git("worktree", "add", "-q", ...flags, `../${name}`, start);
    const folder = this.team.sandbox.folder(name);
    await this.#hook(afterCheckout, folder, "0".repeat(40), "");
    return folder;
  }

  /** Whether git allowed it. */
  async switch(folder, ...target) {
    this.log.push(`  switch ${target.join(" ")}`);
    const previous = folder.git("rev-parse", "HEAD");
    if (folder.tryGit("switch", ...target).status !== 0) return false;
    await this.#hook(afterCheckout, folder, previous, folder.git("log", "-g", "-1", "--format=%gs"));
    return true;
  }

  commitCode(folder) {
    return folder.commit({ [`${this.name("code")}.js`]: "code\n" });
  }

  async remember(clone: Clone, folder, text = this.name("entry")) {
    const { id, session } = await record(folder, `Run \`tool -${text}\``);
    this.log.push(`  ${text} in ${session}`);
    expect(this.orphans, "a new branch does not continue the session of its namesake").not.toContain(session);
    this.promised.push({ id, text, session, clone, removed: false });
    return session;
  }

  /** Undefined when no session is open. */
  async finalize(folder) {
    const result = await finalize(folder.env).catch((error) => void expect(error.code, error.stack).toBe("no-session"));
    if (!result?.commit) return result;
    const bases = ["^origin/main", `^origin/${DEVELOP}`];
    this.work.set(result.session, lines(folder.git("log", "--format=", "--name-only", "HEAD", ...bases, "--", "*.js")));
    return result;
  }

  /** Runs one of our commands beside a half-staged file, which it must leave as it is. */
  async asGuest(folder, command) {
    folder.write("user.txt", "staged\n");
    folder.git("add", "user.txt");
    folder.write("user.txt", "unstaged\n");
    try {
      return await command();
    } finally {
      expect(folder.git("status", "--porcelain", "--", ".", `:!${DIR}`)).toBe("AM user.txt");
      expect(folder.read("user.txt")).toBe("unstaged\n");
      folder.git("rm", "-qf", "user.txt");
    }
  }

  async push(folder, branch) {
    const ref = `refs/heads/${branch}`;
    const attempt = async () => {
      const tip = folder.git("rev-parse", ref);
      const { stop } = await this.#hook(beforePush, folder, "origin", `${ref} ${tip} ${ref} ${"0".repeat(40)}\n`);
      const isPushed = !stop && folder.tryGit("push", "-qfu", "origin", branch).status === 0;
      if (!isPushed) expectMemoryWithItsWork(this, folder, branch, tip);
      return isPushed;
    };
    expect((await attempt()) || (await attempt()), "a push is stopped at most once").toBe(true);
  }

  async pull({ root }: Clone) {
    root.git("pull", "-q", "--prune", "--ff-only");
    await this.#hook(afterMerge, root);
  }

  /** Merges a pushed branch into the one that it was cut from. Only a shared session may conflict, and never over entries. */
  land(branch, how, deleteBranch) {
    const { forge } = this.team;
    const theirs = `origin/${branch}`;
    const beyond = (...bases) => forge.git("rev-list", "--count", theirs, ...bases);
    const isForDevelop = branch !== DEVELOP && beyond("^HEAD") !== beyond("^HEAD", `^origin/${DEVELOP}`);
    if (isForDevelop) forge.git("switch", "-q", "--detach", `origin/${DEVELOP}`);
    const canReplay =
      how === "rebase" &&
      forge.tryGit("-c", "committer.name=Forge", "cherry-pick", "--keep-redundant-commits", `HEAD..${theirs}`)
        .status === 0;
    if (how === "rebase" && !canReplay) forge.tryGit("cherry-pick", "--abort");
    if (!canReplay) {
      forge.tryGit("merge", ...(how === "merge" ? ["--no-ff", "--no-commit"] : ["--squash"]), theirs);
      for (const path of lines(forge.git("diff", "--name-only", "--diff-filter=U"))) settleConflict(forge, path);
      forge.git("commit", "-q", "--allow-empty", "-m", `Land ${branch}`);
    }
    forge.git(
      "push",
      "-q",
      "origin",
      `HEAD:${isForDevelop ? DEVELOP : "main"}`,
      ...(deleteBranch ? [`:${branch}`] : []),
    );
  }

  /** The lines of memory that a commit has for entries: `commit:path:text`. */
  entriesAt(folder, ...commits) {
    return folder.tryGit("grep", "-o", "[Ee]ntry[0-9]*x", ...commits, "--", DIR).stdout;
  }

  liveWorktrees() {
    return this.clones.flatMap((clone) =>
      clone.worktrees.filter(({ path }) => existsSync(path)).map((folder) => ({ clone, folder })),
    );
  }
}

function settleConflict(forge, path) {
  expect(path, "shared memory never conflicts").toMatch(/\/memory\.md$/);
  const [base, ours, other] = [1, 2, 3].map((stage) => forge.tryGit("show", `:${stage}:${path}`).stdout);
  const { text, conflicts } = merge(base, ours, other, { favor: "theirs" });
  // Two checkpoints with the same entries leave no way to tell which anchor is the later.
  const aboutEntries = conflicts.filter((conflict) =>
    /[Ee]ntry\d|entries:|state:/.test(conflict.ours + conflict.theirs),
  );
  expect(aboutEntries, `${path}\n${text}`).toEqual([]);
  forge.write(path, text);
  forge.git("add", path);
}
