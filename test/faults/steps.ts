import { expect } from "vitest";
import { checkpoint, finalize, fold, forget, rescue, status } from "../../src/index.js";
import { DIR, sessionPath } from "../support/team.js";
import { branchOf, DEVELOP, lines, RELEASE, type World, workBranches } from "./world.js";

// What people and agents do. `pick` chooses among what there is; a step with nothing to act on does nothing.
// Each returns the clone that it changed.

const hasOwnCommit = (folder) => folder.git("rev-list", "-1", "HEAD", "^origin/main") !== "";
const withoutEntry = (text, entry) => text.replace(new RegExp(`^.*${entry.text}.*\n`, "m"), "");

async function addWorktree(world: World, pick) {
  const clone = pick(world.clones);
  const name = world.name("branch");
  const flags = pick([["-b", name], ["-b", name], ["-b", name], ["--detach"]]);
  clone.worktrees.push(await world.addWorktree(clone, name, flags, "origin/main"));
  return clone;
}

export const inWorktree = (act) => async (world: World, pick) => {
  if (world.liveWorktrees().length === 0) await addWorktree(world, pick);
  const { clone, folder } = pick(world.liveWorktrees());
  world.log.push(`  in ${folder.path.split("/").at(-1)} on ${branchOf(folder) || "a detached HEAD"}`);
  await act({ world, pick, clone, folder });
  return clone;
};

function removeFromDefault(world: World, pick) {
  const { forge } = world.team;
  const landed = world.entriesAt(forge, "HEAD");
  const entry = pick(
    world.promised.filter(({ text, removed, mayRemain }) => !removed && !mayRemain && landed.includes(text)),
  );
  if (!entry) return;
  world.log.push(`  ${entry.text}`);
  for (const path of [sessionPath(entry.session), `${DIR}/MEMORY.md`].filter((one) => forge.has(one))) {
    forge.edit(path, (text) => withoutEntry(text, entry));
  }
  forge.commitAll("Remove an entry");
  forge.git("push", "-q", "origin", "main");
  entry.removed = true;
}

async function forgetOne(world: World, pick) {
  const entry = pick(world.promised.filter(({ removed, mayRemain }) => !removed && !mayRemain));
  if (!entry) return undefined;
  const { root } = entry.clone;
  const { commits } = await forget(root.env, { id: entry.id });
  world.log.push(`  ${entry.text}, which ${commits.length} commits hold`);
  const { remote } = world.team;
  const isOnRemote = world.entriesAt(remote, "main", DEVELOP, ...workBranches(remote)).includes(entry.text);
  Object.assign(entry, commits.length > 0 || isOnRemote ? { mayRemain: true } : { removed: true });
  // It leaves shared memory changed and uncommitted, which would block the next pull.
  root.git("checkout", "-q", "--", ".");
  return entry.clone;
}

/** Name, weight, step. */
export const STEPS = [
  ["add a worktree", 2, addWorktree],
  ["commit code", 5, inWorktree(({ world, folder }) => world.commitCode(folder))],
  ["remember", 8, inWorktree(({ world, clone, folder }) => world.remember(clone, folder))],
  [
    "checkpoint and commit",
    1,
    inWorktree(({ world, folder }) => world.asGuest(folder, () => checkpoint(folder.env, { commit: true }))),
  ],
  ["finalize", 5, inWorktree(({ world, folder }) => world.asGuest(folder, () => world.finalize(folder)))],
  [
    "push",
    6,
    inWorktree(
      ({ world, folder }) => branchOf(folder) && world.asGuest(folder, () => world.push(folder, branchOf(folder))),
    ),
  ],
  [
    "switch",
    3,
    inWorktree(async ({ world, pick, folder }) => {
      const target = pick([
        ["-c", world.name("branch")],
        ["-c", world.name("branch"), "origin/main"],
        [pick(workBranches(folder)) ?? "main"],
      ]);
      await world.switch(folder, ...target);
    }),
  ],
  [
    "rebase",
    2,
    inWorktree(
      ({ folder }) => folder.tryGit("rebase", "origin/main").status !== 0 && folder.tryGit("rebase", "--abort"),
    ),
  ],
  [
    "amend",
    1,
    inWorktree(
      ({ world, folder }) =>
        hasOwnCommit(folder) && folder.git("commit", "-q", "--amend", "--allow-empty", "-m", world.name("Amended")),
    ),
  ],
  [
    "drop a commit",
    1,
    inWorktree(({ folder }) => hasOwnCommit(folder) && folder.git("reset", "-q", "--hard", "HEAD^")),
  ],
  [
    "cherry-pick another branch's code",
    2,
    inWorktree(({ world, pick, folder }) => {
      const source = pick(workBranches(folder));
      const commits = source
        ? lines(folder.git("rev-list", "--reverse", source, "^HEAD", "^origin/main", "--", "*.js"))
        : [];
      world.log.push(`  ${commits.length} from ${source}`);
      if (commits.length > 0 && folder.tryGit("cherry-pick", ...commits).status !== 0)
        folder.tryGit("cherry-pick", "--abort");
    }),
  ],
  [
    "rename the branch",
    1,
    inWorktree(({ world, folder }) => branchOf(folder) && folder.git("branch", "-m", world.name("renamed"))),
  ],
  [
    "remove the worktree",
    2,
    inWorktree(({ clone, folder }) => clone.root.git("worktree", "remove", "--force", folder.path)),
  ],
  [
    "delete a branch",
    2,
    (world: World, pick) => {
      const clone = pick(world.clones);
      world.log.push(`  ${clone.root.tryGit("branch", "-D", pick(workBranches(clone.root)) ?? "none").stdout.trim()}`);
      return clone;
    },
  ],
  [
    "land",
    5,
    (world: World, pick) => {
      const branch = pick(workBranches(world.team.remote));
      const how = [pick(["squash", "squash", "merge", "rebase"]), pick([true, false])];
      world.log.push(`  ${branch} ${how.join(" ")}`);
      if (branch) world.land(branch, ...how);
    },
  ],
  [
    "pull",
    4,
    async (world: World, pick) => {
      const clone = pick(world.clones);
      await world.pull(clone);
      return clone;
    },
  ],
  ["fold", 1, foldOnForge],
  ["forget", 1, forgetOne],
  ["remove a landed entry", 1, removeFromDefault],
  [
    "rescue",
    2,
    async (world: World, pick) => {
      const clone = pick(world.clones);
      const { failed, rescued } = await world.asGuest(clone.root, () => rescue(clone.root.env));
      world.log.push(...rescued.map(({ id, onto }) => `  ${id} onto ${onto}`));
      expect(failed).toEqual([]);
      expect(rescued.filter(({ onto }) => onto === DEVELOP || onto === RELEASE)).toEqual([]);
      return clone;
    },
  ],
];

export async function foldOnForge(world: World) {
  const { forge } = world.team;
  expect((await fold(forge.env)).warnings).toEqual([]);
  forge.git("push", "-q", "origin", "main");
}

/** Does what `status` says until nothing is left: finalize, rescue, push, merge. Then folds. */
export async function deliverEverything(world: World) {
  for (const clone of world.clones) {
    const { root } = clone;
    for (let round = 0; ; round++) {
      await world.pull(clone);
      const waiting = (await status(root.env)).sessions.filter(({ delivery }) => delivery !== "empty");
      if (waiting.length === 0) break;
      expect(round, JSON.stringify(waiting)).toBeLessThan(10);
      const toLand = new Set<string>();
      for (const { id, delivery, reason } of waiting) {
        world.log.push(`deliver ${id}: ${delivery}, ${reason}`);
        const carrier = reason.replace(/^it is on (origin\/)?/, "");
        if (delivery === "uncommitted") await finalizeAnywhere(root, id);
        else if (delivery === "stranded") await rescue(root.env, { session: id });
        else if (carrier === "a detached HEAD")
          await rescue(root.env, { session: id, onto: branchOffDefault(world, root) });
        else if (delivery === "committed") await world.push(root, carrier);
        else toLand.add(carrier);
      }
      for (const branch of toLand) world.land(branch, ...(branch === DEVELOP ? ["merge", false] : ["squash", true]));
    }
  }
  await foldOnForge(world);
}

/** A session that was begun on the default branch and has landed is committed there, and must then be pushed. */
async function finalizeAnywhere(root, session) {
  const { commit } = await finalize(root.env, { session });
  if (commit === root.git("rev-parse", "HEAD")) root.git("push", "-q", "origin", "main");
}

function branchOffDefault(world: World, root) {
  const name = world.name("branch");
  root.git("branch", name, "origin/main");
  return name;
}
