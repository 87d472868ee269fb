import { existsSync } from "node:fs";
import { expect } from "vitest";
import { afterCheckout } from "../../src/delivery/git-hooks/after-checkout.js";
import { afterMerge } from "../../src/delivery/git-hooks/after-merge.js";
import { beforePush } from "../../src/delivery/git-hooks/before-push.js";
import { openRepository } from "../../src/git/repository.js";
import { merge, status } from "../../src/index.js";
import { scopeIn } from "../../src/project/open/repository.js";
import type { Folder } from "../support/sandbox.js";
import { DIR, sessionPath, Team } from "../support/team.js";

export interface Clone {
  /** Stays on the default branch. */
  root: Folder;
  worktrees: Folder[];
}

/** What was acknowledged: the model that real git is held against. */
export interface Promised {
  id: string;
  text: string;
  session: string;
  clone: Clone;
  /** Taken off the default branch by a person, or forgotten before anyone else had it. */
  removed: boolean;
  /** Forgotten while commits held it: those may land or not. */
  mayRemain?: boolean;
}

/** Two clones, a remote and a forge. The hooks are called in this process, at the moments when git would run them. */
export class World {
  team = new Team();
  clones: Clone[] = [this.team.work, this.team.sandbox.clone(this.team.remote, "mate")].map((root) => ({
    root,
    worktrees: [],
  }));
  promised: Promised[] = [];
  log: string[] = [];
  #count = 0;

  name(prefix) {
    return `${prefix}${++this.#count}x`;
  }

  async hook(name, folder, ...args) {
    const project = await scopeIn(openRepository(folder.env), folder.env);
    return { afterCheckout, afterMerge, beforePush }[name](project, ...args);
  }

  /** `previous` is the commit that was checked out. A new worktree has none. */
  checkedOut(folder, previous = "0".repeat(40)) {
    return this.hook("afterCheckout", folder, previous, folder.git("log", "-g", "-1", "--format=%gs"));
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
    for (const attempt of [1, 2]) {
      const ref = `refs/heads/${branch}`;
      const { stop } = await this.hook(
        "beforePush",
        folder,
        "origin",
        `${ref} ${folder.git("rev-parse", ref)} ${ref} ${"0".repeat(40)}\n`,
      );
      if (!stop) return folder.git("push", "-qfu", "origin", branch);
      expect(attempt, "a push is stopped once").toBe(1);
    }
  }

  async pull({ root }: Clone) {
    root.git("pull", "-q", "--prune", "--ff-only");
    await this.hook("afterMerge", root);
  }

  /** Merges a pushed branch. Only a session that two branches share may conflict, and never over its entries. */
  land(branch, how, deleteBranch) {
    const { forge } = this.team;
    const theirs = `origin/${branch}`;
    const canReplay =
      how === "rebase" &&
      forge.tryGit("-c", "committer.name=Forge", "cherry-pick", "--keep-redundant-commits", `HEAD..${theirs}`)
        .status === 0;
    if (how === "rebase" && !canReplay) forge.tryGit("cherry-pick", "--abort");
    if (!canReplay) {
      forge.tryGit("merge", ...(how === "merge" ? ["--no-ff", "--no-commit"] : ["--squash"]), theirs);
      for (const path of forge.git("diff", "--name-only", "--diff-filter=U").split("\n").filter(Boolean)) {
        expect(path).toMatch(/\/memory\.md$/);
        const [base, ours, other] = [1, 2, 3].map((stage) => forge.tryGit("show", `:${stage}:${path}`).stdout);
        const { text, conflicts } = merge(base, ours, other, { favor: "theirs" });
        // Two checkpoints with the same entries leave no way to tell which anchor is the later.
        const aboutEntries = conflicts.filter((conflict) =>
          /entry\d|entries:|state:/.test(conflict.ours + conflict.theirs),
        );
        expect(aboutEntries, `${path}\n${text}`).toEqual([]);
        forge.write(path, text);
        forge.git("add", path);
      }
      forge.git("commit", "-q", "--allow-empty", "-m", `Land ${branch}`);
    }
    forge.git("push", "-q", "origin", "main", ...(deleteBranch ? [`:${branch}`] : []));
  }

  /** The lines of memory that a commit has for entries: `path:text`. */
  entriesAt(folder, ...commits) {
    return folder.tryGit("grep", "-o", "entry[0-9]*x", ...commits, "--", DIR).stdout;
  }

  async checkPromises(clone: Clone) {
    const { root } = clone;
    const mine = this.promised.filter((entry) => entry.clone === clone && !entry.mayRemain);
    if (mine.length === 0) return;
    const { sessions, warnings } = await status(root.env, { all: true });
    expect(warnings).toEqual([]);
    const landed = this.entriesAt(root, "origin/main");
    const heads = root.git("worktree", "list", "--porcelain").match(/(?<=^HEAD )\w+/gm);
    const committed = this.entriesAt(
      root,
      ...new Set([
        ...root.git("for-each-ref", "--format=%(objectname)", "refs/heads", "refs/remotes").split("\n"),
        ...heads,
      ]),
    );

    for (const { text, session } of mine.filter(({ removed }) => !removed)) {
      const { delivery, reason, state } = sessions.find(({ id }) => id === session) ?? {};
      const why = `${text} of ${session} is ${delivery}: ${reason}`;
      const path = sessionPath(session);
      expect(["uncommitted", "committed", "pushed", "landed", "stranded"], why).toContain(delivery);
      if (delivery === "landed") expect(landed, why).toContain(`${path}:${text}`);
      if (delivery === "committed" || delivery === "pushed") expect(committed, why).toContain(`${path}:${text}`);
      if (delivery === "uncommitted") expect(root.read(`.git/memnyx/journal/${session}.json`), why).toContain(text);
      if (delivery !== "stranded") continue;
      const isWhole = mine.every((entry) => entry.session !== session || entry.removed || landed.includes(entry.text));
      expect(isWhole && root.tryGit("show", `origin/main:${path}`).stdout.includes(`state: ${state}`), why).toBe(false);
    }
  }

  checkNothingReturned() {
    const removed = this.promised.filter((entry) => entry.removed);
    const landed = removed.length > 0 ? this.entriesAt(this.team.remote, "main") : "";
    expect(removed.filter(({ text }) => landed.includes(text)).map(({ text }) => text)).toEqual([]);
  }

  liveWorktrees() {
    return this.clones.flatMap((clone) =>
      clone.worktrees.filter(({ path }) => existsSync(path)).map((folder) => ({ clone, folder })),
    );
  }
}
